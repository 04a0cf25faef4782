package match

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// Report adds up one match, or its shards, and names what is missing. A folder
// of shards stands for them all, and a game in several folders counts once. It
// only reads, so the games may still be running.
func Report(dirs ...string) (Summary, error) {
	var parts []folder
	matches, warnings := withShards(dirs)
	for _, dir := range matches {
		m, err := readManifest(dir)
		// A shard's job may still be queued, and a wildcard may bring a log file.
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			warnings = append(warnings, fmt.Sprintf("%s holds no match", dir))
			continue
		} else if err != nil {
			return Summary{}, err
		}
		parts = append(parts, folder{dir, m})
	}
	if len(parts) == 0 {
		return Summary{}, fmt.Errorf("there is no %s in %s", manifestFile, strings.Join(dirs, ", "))
	}

	whole := parts[0].manifest
	for _, part := range parts[1:] {
		if list := whole.differences(part.manifest, "games", "shard.index"); list != nil {
			return Summary{}, fmt.Errorf("%s and %s are different matches: in the first, %s", parts[0].dir, part.dir, strings.Join(list, "; "))
		}
		whole.Games = max(whole.Games, part.manifest.Games)
	}
	t := newTally(whole, Shard{1, 1})
	present := map[int]bool{}
	for _, part := range parts {
		if present[part.manifest.Shard.Index] {
			warnings = append(warnings, fmt.Sprintf("%s is shard %v again: each game counts once", part.dir, part.manifest.Shard))
		}
		present[part.manifest.Shard.Index] = true
		if _, _, err := part.load(t); err != nil {
			return Summary{}, err
		}
	}

	s := t.summary()
	s.Warnings = append(s.Warnings, warnings...)
	s.MissingShards = spans(whole.Shard.Count, func(index int) bool { return !present[index] })
	if !t.decided() {
		s.MissingGames = spans(whole.Games, func(game int) bool { return !t.has(game) })
	}
	return s, nil
}

// withShards replaces each folder of matches by those matches.
func withShards(dirs []string) (all, warnings []string) {
	for _, dir := range dirs {
		inner, _ := fs.Glob(os.DirFS(dir), "*/"+manifestFile)
		for i, name := range inner {
			inner[i] = filepath.Join(dir, filepath.Dir(name))
		}
		switch _, err := os.Stat(filepath.Join(dir, manifestFile)); {
		case len(inner) == 0:
			all = append(all, dir)
		case err == nil:
			all = append(all, dir)
			warnings = append(warnings, fmt.Sprintf("%s is a match itself, so those inside it, such as %s, are left out: "+
				"name them to add them up", dir, inner[0]))
		default:
			all = append(all, inner...)
		}
	}
	return all, warnings
}

// spans lists the numbers from 1 to n that are wanted, as in "3, 7-9".
func spans(n int, wanted func(int) bool) string {
	var list []string
	for i := 1; i <= n; i++ {
		if !wanted(i) {
			continue
		}
		span := strconv.Itoa(i)
		if i < n && wanted(i+1) {
			for i < n && wanted(i+1) {
				i++
			}
			span += "-" + strconv.Itoa(i)
		}
		list = append(list, span)
	}
	return strings.Join(list, ", ")
}
