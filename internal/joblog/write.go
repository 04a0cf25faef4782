// Package joblog writes an engine's jobs into its log, and reads them back. The
// lines are those of slog's text handler.
package joblog

import (
	"encoding/binary"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/internal/wire"
)

// format is the version of the lines below.
const format = 1

// A Writer logs the jobs of one instance.
type Writer struct {
	log      *slog.Logger
	instance string // tells apart all who share a file
}

// Begin starts an instance's log.
func Begin(log *slog.Logger, h wire.Handle, d gkeabi.Descriptor, options gkeabi.Options) *Writer {
	w := &Writer{log, fmt.Sprintf("%d.%d", os.Getpid(), h)}
	log.Info("engine", "name", d.Name, "version", d.Version, "target", runtime.GOOS+"-"+runtime.GOARCH,
		"go", runtime.Version(), "cpus", runtime.NumCPU(), "instance", w.instance, group(options))
	return w
}

func group(options gkeabi.Options) slog.Attr {
	var pairs []any
	for _, name := range slices.Sorted(maps.Keys(options)) {
		pairs = append(pairs, name, options[name])
	}
	return slog.Group("option", pairs...)
}

// Request logs a job before it runs. The line holds the arguments of gke_start as
// 32-bit words, so it grows with the ABI, and the same rules keep it readable.
func (w *Writer) Request(r gkeabi.Request, options gkeabi.Options) {
	request, items := wire.EncodeRequest(r)
	w.log.Info("request", "format", format, "instance", w.instance, "kind", KindName(r.Kind), "size", r.Position.Size.String(),
		"moves", len(r.Position.Moves), group(options), "words", words(request), "items", words(items), "count", len(items))
}

func words(value any) string {
	data, _ := binary.Append(nil, binary.LittleEndian, value) // the ABI's structs have fixed sizes
	var text []byte
	for word := range slices.Chunk(data, 4) {
		text = append(strconv.AppendInt(text, int64(int32(binary.LittleEndian.Uint32(word))), 10), ',')
	}
	return strings.TrimSuffix(string(text), ",")
}

// Result logs that the job's code has returned.
func (w *Writer) Result(move string, nodes int64, stopped bool, elapsed time.Duration) {
	w.log.Info("result", "instance", w.instance, "move", move, "nodes", nodes, "stopped", stopped, "ms", elapsed.Milliseconds())
}

// KindName returns "prepare", "move", "analyze" or "score".
func KindName(kind gkeabi.Kind) string {
	return map[gkeabi.Kind]string{
		gkeabi.KindPrepare: "prepare", gkeabi.KindMove: "move", gkeabi.KindAnalyze: "analyze", gkeabi.KindScore: "score",
	}[kind]
}
