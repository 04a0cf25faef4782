package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gkekit/gkekit/internal/registry"
	"github.com/gkekit/gkekit/internal/release"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/internal/toolchain/gnugo"
)

// writeRelease packs each target's folder and the source.
func writeRelease(ctx context.Context, dist, version string) error {
	dir := filepath.Join(dist, "release")
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	archives, err := sourceArchives(ctx, version)
	if err != nil {
		return err
	}
	programs := append(registry.KitEngines(), "gke", toolchain.RunnerName)
	for _, target := range toolchain.Targets() {
		files, err := release.ReadFolder(filepath.Join(dist, target.String()))
		if err != nil {
			return err
		}
		for i, file := range files {
			files[i].Executable = slices.Contains(programs, path.Base(file.Name))
		}
		archive, err := release.Pack("gkekit", version, target, files, func(dir string) error { return tryRelease(ctx, dist, dir, target) })
		if err != nil {
			return err
		}
		archives = append(archives, archive)
	}
	for _, archive := range archives {
		log.Print(filepath.Join(dir, archive.Name))
	}
	return release.Write(dir, func(note string) { log.Print(note) }, archives...)
}

// tryRelease loads each library of an unpacked archive. The tests verify them in full.
func tryRelease(ctx context.Context, dist, dir string, target toolchain.Target) error {
	cmd := exec.CommandContext(ctx, nativeGKE(dist), "verify", "--run", "^file/(architecture|exports|imports|loads)$")
	for _, name := range registry.KitEngines() {
		cmd.Args = append(cmd.Args, filepath.Join(dir, target.Library(name)))
	}
	cmd.WaitDelay = time.Second
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return nil
}

// sourceArchives returns what the GPL asks to go with gnulink: GNU Go's source,
// and the kit's as it was built.
func sourceArchives(ctx context.Context, version string) ([]release.File, error) {
	theirs, err := gnugo.Archive(ctx)
	if err != nil {
		return nil, err
	}
	theirData, err := os.ReadFile(theirs)
	if err != nil {
		return nil, err
	}
	list, err := exec.CommandContext(ctx, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").Output()
	if err != nil {
		return nil, fmt.Errorf("a release is made from a git checkout: %w", err)
	}
	var files []release.File
	for name := range strings.SplitSeq(strings.TrimRight(string(list), "\x00"), "\x00") {
		if data, err := os.ReadFile(name); err == nil {
			files = append(files, release.File{Name: name, Data: data})
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	ours, err := release.Tar("gkekit-"+version+"-source", files)
	return []release.File{ours, {Name: filepath.Base(theirs), Data: theirData}}, err
}
