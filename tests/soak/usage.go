package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A usage is what a process holds at one moment.
type usage struct{ residentKiB, threads, files int }

func (u usage) String() string {
	return fmt.Sprintf("%.1f MiB, %d threads, %d files", float64(u.residentKiB)/1024, u.threads, u.files)
}

// processOf returns the folder in /proc of the process that has this second argument.
// Under Wine, the process that was started may be only a launcher.
func processOf(argument string) string {
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range files {
		line, _ := os.ReadFile(file)
		if args := strings.Split(string(line), "\x00"); len(args) > 2 && args[2] == argument {
			return filepath.Dir(file) + "/"
		}
	}
	return ""
}

// measure gives zeros for what cannot be read.
func measure(dir string) usage {
	var mapped, resident int
	if pages, err := os.ReadFile(dir + "statm"); err == nil {
		_, _ = fmt.Sscan(string(pages), &mapped, &resident)
	}
	threads, _ := os.ReadDir(dir + "task")
	files, _ := os.ReadDir(dir + "fd")
	return usage{resident * os.Getpagesize() / 1024, len(threads), len(files)}
}

// checkFlat compares the last quarter of a run with the second. The first is
// for warming up, and medians leave out the swing of garbage collection.
func checkFlat(samples []usage) error {
	quarter := len(samples) / 4
	early, late := median(samples[quarter:2*quarter]), median(samples[3*quarter:])
	if early.residentKiB == 0 || late.residentKiB == 0 {
		return errors.New("the worker could not be measured")
	}
	if late.residentKiB > early.residentKiB*11/10 || late.threads > early.threads*5/4 || late.files > early.files*5/4+2 {
		return fmt.Errorf("the process grew from %v to %v", early, late)
	}
	fmt.Printf("flat: from %v to %v\n", early, late)
	return nil
}

func median(samples []usage) usage {
	of := func(field func(usage) int) int {
		var values []int
		for _, sample := range samples {
			values = append(values, field(sample))
		}
		slices.Sort(values)
		return values[len(values)/2]
	}
	return usage{of(func(u usage) int { return u.residentKiB }), of(func(u usage) int { return u.threads }), of(func(u usage) int { return u.files })}
}
