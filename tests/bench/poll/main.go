// Poll times gke_poll from a C host on each target, beside a plain cgo export
// and a GTP round trip to GNU Go. From the kit's root:
//
//	go run ./tests/bench/poll
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/gkekit/gkekit/internal/toolchain"
)

const testdata = "./tests/bench/poll/testdata/"

// A row is the time of one call under one load.
type row struct {
	target      toolchain.Target
	call, load  string
	median, p99 time.Duration
}

func main() {
	gnugo := flag.String("gnugo", "/usr/games/gnugo", "the GNU Go program")
	flag.Parse()
	if err := run(context.Background(), *gnugo); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, gnugo string) error {
	dir, err := os.MkdirTemp("", "gke-poll-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	var rows []row
	for _, target := range []toolchain.Target{toolchain.LinuxAMD64, toolchain.WindowsAMD64, toolchain.Windows386} {
		host, files, err := build(ctx, target, dir)
		if err != nil {
			return err
		}
		calls := []string{"gke", "plain"}
		if target == toolchain.LinuxAMD64 {
			calls, files["gtp"] = []string{"gtp", "gke", "plain"}, gnugo
		}
		for _, call := range calls {
			more, err := measure(ctx, target, host, call, files[call])
			if err != nil {
				return err
			}
			rows = append(rows, more...)
		}
	}

	names := map[string]string{"gtp": "GTP round trip", "gke": "gke_poll", "plain": "plain cgo export"}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "target\tcall\tload\tmedian\tp99\tspeed against idle GTP")
	for _, r := range rows {
		fmt.Fprintf(table, "%v\t%s\t%s\t%v\t%v\t%.4gx\n", r.target, names[r.call], r.load, r.median, r.p99, float64(rows[0].median)/float64(r.median))
	}
	return table.Flush()
}

// build returns the C host, and the library for each of its calls.
func build(ctx context.Context, target toolchain.Target, dir string) (host string, libraries map[string]string, err error) {
	libraries = map[string]string{}
	for call, pkg := range map[string]string{"gke": "./refengine/dll", "plain": testdata + "plain"} {
		libraries[call] = filepath.Join(dir, target.Library(call+"-"+target.Arch))
		if err := (toolchain.Build{Target: target, Package: pkg, Out: libraries[call]}).Library(ctx); err != nil {
			return "", nil, err
		}
	}
	host = filepath.Join(dir, target.Program("poll-"+target.Arch))
	cc := exec.CommandContext(ctx, target.CC(), "-O2", "-Wall", "-Wextra", "-Werror", "-Iinclude", "-Itests/chost/testdata", "-o", host, testdata+"poll.c")
	cc.Stderr = os.Stderr
	return host, libraries, cc.Run()
}

func measure(ctx context.Context, target toolchain.Target, host, call, file string) ([]row, error) {
	cmd, err := toolchain.Command(ctx, target, host, call, target.Path(file))
	if err != nil {
		return nil, err
	}
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("timing %s on %v: %w\n%s", call, target, err, output)
	}
	var rows []row
	for line := range strings.Lines(string(output)) {
		r := row{target: target, call: call}
		if _, err := fmt.Sscan(line, &r.load, &r.median, &r.p99); err != nil {
			return nil, fmt.Errorf("reading %q: %w", line, err)
		}
		rows = append(rows, r)
	}
	return rows, nil
}
