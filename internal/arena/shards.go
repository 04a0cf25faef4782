package arena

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

// commands gives the gke command that writes each kind of manifest.
var commands = map[string]string{"match.json": "match", "tournament.json": "tournament", "tuning.json": "tune", "regress.json": "regress", "rows.json": "rows"}

const maxShards = 1_000_000

// A Shard is one of Count fixed parts of a run, counted from 1. The zero
// Shard is the whole.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// ParseShard reads a shard such as "2/8".
func ParseShard(text string) (Shard, error) {
	index, count, _ := strings.Cut(text, "/")
	i, errIndex := strconv.Atoi(index)
	n, errCount := strconv.Atoi(count)
	if errIndex != nil || errCount != nil {
		return Shard{}, fmt.Errorf("%.40q is not a shard: want I/N, such as 2/8", text)
	}
	return Shard{i, n}, Shard{i, n}.Validate()
}

// String returns the form that ParseShard reads.
func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Validate reports whether there is such a shard.
func (s Shard) Validate() error {
	if s.Index < 1 || s.Index > s.Count || s.Count > maxShards {
		return fmt.Errorf("there is no shard %v: I/N needs 1 <= I <= N <= %d", s, maxShards)
	}
	return nil
}

// Shards are the folders that a report adds up.
type Shards struct {
	Dirs     []string
	Warnings []string

	count   int
	present map[int]bool
}

// FindShards returns those of the folders that have a manifest of this name. A
// folder of such folders stands for them all. It is an error if there is none.
func FindShards(dirs []string, manifest, kind string) (*Shards, error) {
	var found, warnings []string
	for _, dir := range dirs {
		inner, _ := fs.Glob(os.DirFS(dir), "*/"+manifest)
		for i, name := range inner {
			inner[i] = filepath.Join(dir, filepath.Dir(name))
		}
		switch _, err := os.Stat(filepath.Join(dir, manifest)); {
		case err != nil && commandOf(dir) != "":
			return nil, fmt.Errorf("%s holds no %s: its report is gke %s report", dir, kind, commandOf(dir))
		case len(inner) > 0 && err != nil:
			found = append(found, inner...)
		case len(inner) > 0:
			found = append(found, dir)
			warnings = append(warnings, fmt.Sprintf("%s is a %s itself, so those inside it, such as %s, are left out: "+
				"name them to add them up", dir, kind, inner[0]))
		// A shard's job may still be queued, and a wildcard may bring a log file.
		case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
			warnings = append(warnings, fmt.Sprintf("%s holds no %s", dir, kind))
		default:
			found = append(found, dir)
		}
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("there is no %s in %s", manifest, strings.Join(dirs, ", "))
	}
	return &Shards{Dirs: found, Warnings: warnings, present: map[int]bool{}}, nil
}

func commandOf(dir string) string {
	for manifest, command := range commands {
		if _, err := os.Stat(filepath.Join(dir, manifest)); err == nil {
			return command
		}
	}
	return ""
}

// Add notes which shard a folder holds. The unit, such as "game", is for a warning.
func (s *Shards) Add(dir string, index, count int, unit string) {
	if s.present[index] {
		s.Warnings = append(s.Warnings, fmt.Sprintf("%s is shard %d/%d again: each %s counts once", dir, index, count, unit))
	}
	s.present[index], s.count = true, count
}

// Missing lists the shards that were not added, as Spans does.
func (s *Shards) Missing() string {
	return Spans(s.count, func(index int) bool { return !s.present[index] })
}

// Spans lists the numbers from 1 to n that are wanted, as in "3, 7-9".
func Spans(n int, wanted func(int) bool) string {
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
