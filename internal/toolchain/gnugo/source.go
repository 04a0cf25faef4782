package gnugo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gkekit/gkekit/internal/pinned"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// sourceVariable names the environment variable that may hold the path of
// gnugo-3.8.tar.gz, for a machine that cannot download it.
const sourceVariable = "GKE_GNUGO_SOURCE"

const (
	archiveName   = "gnugo-3.8.tar.gz"
	archiveSHA256 = "da68d7a65f44dcf6ce6e4e630b6f6dd9897249d34425920bfdd4e07ff1866a72"
	archiveURL    = "https://ftp.gnu.org/gnu/gnugo/" + archiveName
)

// Source returns a folder that holds GNU Go 3.8 as it was released. It is
// shared, so do not change it.
func Source(ctx context.Context) (string, error) {
	return toolchain.Cached(ctx, "gnugo/source", func(dir string) error {
		archive, err := Archive(ctx)
		if err != nil {
			return err
		}
		return unpack(ctx, archive, dir)
	})
}

// Archive returns the path of GNU Go's release archive, checked against a
// pinned SHA-256. It looks in the cache, at the path in GKE_GNUGO_SOURCE, in
// Debian's source package and on GNU's server, in that order.
func Archive(ctx context.Context) (string, error) {
	dir, err := toolchain.CacheDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, archiveName)
	origins := []pinned.Origin{{Name: "Debian's source package", Read: fromDebian}, pinned.Server(archiveURL, nil)}
	if given := os.Getenv(sourceVariable); given != "" {
		// A wrong path is a mistake to tell of, not one to work around.
		origins = []pinned.Origin{pinned.File(given)}
	}
	if err = pinned.Obtain(ctx, path, archiveSHA256, origins); err != nil {
		err = fmt.Errorf("cannot get GNU Go's source; set %s to the path of a copy of %s\n%w", sourceVariable, archiveName, err)
	}
	return path, err
}

// fromDebian asks the machine's own apt mirror. Few machines list source
// packages, so it makes a list in a folder of its own, and needs no root.
func fromDebian(ctx context.Context) ([]byte, error) {
	dir, err := os.MkdirTemp("", "gnugo-apt")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	targets, err := run(ctx, dir, "apt-get", "indextargets", "--no-release-info",
		"--format", "$(REPO_URI) $(RELEASE) $(COMPONENT)", "Created-By: Packages")
	if err != nil {
		return nil, err
	}
	lists := filepath.Join(dir, "lists") // apt deletes what it does not know in there
	if err := os.Mkdir(lists, 0o755); err != nil {
		return nil, err
	}
	options := []string{
		"-o", "Dir::Etc::SourceList=" + filepath.Join(dir, "sources.list"), "-o", "Dir::Etc::SourceParts=-",
		"-o", "Dir::State::Lists=" + lists, "-o", "Dir::Cache=" + dir,
	}
	failure := errors.New("apt knows no mirror of Debian or Ubuntu")
	for _, line := range sourceLines(string(targets)) {
		if err := os.WriteFile(filepath.Join(dir, "sources.list"), []byte(line+"\n"), 0o644); err != nil {
			return nil, err
		}
		if _, failure = run(ctx, dir, "apt-get", append(options, "update")...); failure != nil {
			continue
		}
		// The hash is the judge: apt may also fail over a file that we do not need.
		_, failure = run(ctx, dir, "apt-get", append(options, "source", "--download-only", "--tar-only", "gnugo")...)
		data, err := pinned.ReadFile(filepath.Join(dir, "gnugo_3.8.orig.tar.gz"))
		if err == nil {
			return data, nil
		}
		failure = errors.Join(failure, err)
	}
	return nil, failure
}

// sourceLines turns apt's "URI suite component" lines into deb-src lines for
// the distribution's main archive. Suites of updates have a hyphen, and no gnugo.
func sourceLines(targets string) []string {
	var lines []string
	seen := map[string]bool{}
	for target := range strings.Lines(targets) {
		fields := strings.Fields(target)
		if len(fields) != 3 || strings.Contains(fields[1], "-") {
			continue
		}
		uri, component := strings.TrimSuffix(fields[0], "/"), fields[2]
		debian := component == "main" && (strings.HasSuffix(uri, "/debian") || strings.HasPrefix(uri, "mirror+file:"))
		if line := "deb-src " + strings.Join(fields, " "); (debian || component == "universe") && !seen[line] {
			seen[line] = true
			lines = append(lines, line)
		}
	}
	return lines
}

func unpack(ctx context.Context, archive, dir string) error {
	_, err := run(ctx, dir, "tar", "--extract", "--gzip", "--no-same-owner", "--strip-components=1", "--file", archive)
	return err
}
