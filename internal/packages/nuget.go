package packages

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/gkekit/gkekit/internal/release"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// NuGet has the .NET SDK make the package for all targets. It downloads nothing.
func (k Kit) NuGet(ctx context.Context, dotnet string) (release.File, error) {
	files, err := k.sources("bindings/csharp", "", "*.csproj", "*.props", "*.targets", "README.md", "src/*.cs")
	shared, errShared := k.read(toolchain.LinuxAMD64, "kit/any", network...)
	files, err = append(files, shared...), errors.Join(err, errShared)
	for _, target := range toolchain.Targets() {
		kit, errKit := k.read(target, "kit/"+target.String(), slices.Concat(programs(target), licenses)...)
		files, err = append(files, kit...), errors.Join(err, errKit)
	}
	if err != nil {
		return release.File{}, err
	}
	dir, err := os.MkdirTemp("", "gke-nuget")
	if err != nil {
		return release.File{}, err
	}
	defer os.RemoveAll(dir)
	for _, file := range files {
		path := filepath.Join(dir, file.Name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, file.Data, 0o666)); err != nil {
			return release.File{}, err
		}
	}
	cmd := exec.CommandContext(ctx, dotnet, "pack", "Gkekit.csproj", "-c", "Release", "-p:Kit=kit", "-p:PathMap="+dir+"=gkekit",
		"-o", "out", "--source", dir, "--disable-build-servers")
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1")
	output, err := cmd.CombinedOutput()
	made, _ := fs.Glob(os.DirFS(dir), "out/*.nupkg")
	if err != nil || len(made) != 1 {
		return release.File{}, errors.Join(fmt.Errorf("dotnet pack made no package:\n%s", output), err)
	}
	data, err := os.ReadFile(filepath.Join(dir, made[0]))
	return release.File{Name: filepath.Base(made[0]), Data: data}, err
}

// FindSDK returns the dotnet command, or "" if there is none that can build.
func FindSDK(ctx context.Context) string {
	dotnet, _ := exec.LookPath("dotnet")
	if sdks, _ := exec.CommandContext(ctx, dotnet, "--list-sdks").Output(); len(sdks) == 0 {
		return ""
	}
	return dotnet
}
