package network_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/packages"
	"github.com/gkekit/gkekit/toolchain/networks"
)

var (
	runtimes = flag.String("runtimes", "node,chromium", "where the npm package runs; firefox-esr is another")
	visits   = flag.Int("visits", 200, "of each search of BenchmarkWasm; a limit of time would depend on the machine's load")
)

// searcher asks its server for turns, and tells the visits of each.
const searcher = `
const { open, Game } = await import(globalThis.process ? "./package/src/node.js" : "./package/src/web.js");
const server = globalThis.process?.argv[2] ?? "";
const engine = await open("neural", { reuse_tree: false });
for (let nodes = 0; ; ) {
  const { size, moves, visits } = await (await fetch(server + "/turn?nodes=" + nodes)).json();
  const game = new Game({ size, rules: "chinese", komi: 7 });
  for (const move of moves) game.play(move);
  ({ nodes } = await engine.analyze(game, { nodes: visits }));
}`

// inWasm searches with the npm package in dir, and counts the CPU time of the whole browser.
func inWasm(b *testing.B, runtime, dir string, p goban.Position) contestant {
	order := map[string]any{"size": p.Size.Width, "visits": *visits}
	var moves []string
	for _, m := range p.Moves {
		moves = append(moves, p.Size.MoveName(m))
	}
	order["moves"] = moves
	made, turns, mux := make(chan float64), make(chan struct{}), http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(dir)))
	mux.HandleFunc("/turn", func(w http.ResponseWriter, r *http.Request) {
		nodes, _ := strconv.ParseFloat(r.FormValue("nodes"), 64)
		made <- nodes
		select {
		case <-turns:
			_ = json.NewEncoder(w).Encode(order) // or no visits come
		case <-r.Context().Done():
		}
	})
	server := httptest.NewServer(mux)
	b.Cleanup(server.Close)

	args := map[string][]string{
		"node":        {filepath.Join(dir, "searcher.mjs")},
		"firefox-esr": {"--headless", "--no-remote", "--profile", b.TempDir()},
		"chromium": append(strings.Fields("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "+
			"--disable-component-update --disable-sync --remote-debugging-port=0"), "--user-data-dir="+b.TempDir()),
	}[runtime]
	if runtime == "chromium" && os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	cmd := exec.Command(runtime, append(args, server.URL)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	require.NoError(b, cmd.Start())
	b.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
	})
	<-made
	search := func() float64 {
		ours := func(_, group int) bool { return group == cmd.Process.Pid }
		before := cpuSeconds(ours)
		turns <- struct{}{}
		return <-made / (cpuSeconds(ours) - before)
	}
	search() // for the compiler's second tier
	return search
}

// BenchmarkWasm is BenchmarkAgainstKataGo for whole searches of the npm package, in visits.
func BenchmarkWasm(b *testing.B) {
	model, dir := kittest.Network(b, networks.B10), b.TempDir()
	packed, err := packages.Kit{Root: kittest.Root()}.NPM(b.Context())
	require.NoError(b, err)
	for name, text := range map[string]string{
		packed.Name: string(packed.Data), "searcher.mjs": searcher, "index.html": `<script type="module" src="searcher.mjs"></script>`,
	} {
		require.NoError(b, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	require.NoError(b, exec.Command("tar", "xf", filepath.Join(dir, packed.Name), "-C", dir).Run())
	for _, side := range []int{9, 19} {
		b.Run(fmt.Sprintf("%dx%[1]d", side), func(b *testing.B) {
			p, contestants := middleGame(b, side), map[string]contestant{}
			for runtime := range strings.SplitSeq(*runtimes, ",") {
				contestants[runtime] = inWasm(b, runtime, dir, p)
			}
			race(b, contestants, model, p, *visits, strings.Split(*runtimes, ",")...)
		})
	}
}
