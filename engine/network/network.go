// Package network runs KataGo's neural networks on the CPU.
//
//	net, err := network.Load("network.bin.gz")
//	game, err := board.NewGame(job.Position)
//	batch := []engine.Evaluation{{Game: game}}
//	err = net.NewEvaluator().Evaluate(ctx, batch)
//
// A route through the code: scanner.go and parse.go read a file into the layers
// of layers.go, convolution.go and transformer.go. For each batch, inputs.go describes the
// positions, evaluator.go runs the trunk, and heads.go makes the answers. The
// arithmetic is in internal/kernel.
package network

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"os"
	"slices"
	"sync"
	"weak"

	"github.com/gkekit/gkekit/engine/network/internal/kernel"
)

// The model versions that can be read.
const (
	MinVersion = 8
	MaxVersion = 17
)

// MaxBytes is the most memory that the weights of a network may take: 512 MiB
// in a 32-bit program, and 8 GiB in a 64-bit one.
const MaxBytes int64 = 512 << 20 << (bits.UintSize / 64 * 4)

// Accelerated reports whether this processor runs the kernels for AVX2 and FMA,
// those for NEON, or those for WebAssembly's SIMD.
// Without them a network is many times slower.
func Accelerated() bool { return kernel.Vector }

// A Network is a model's weights. It never changes, so threads may share it.
type Network struct {
	Name    string
	Version int
	Bytes   int64 // of memory
	// Human says that it imitates people, and needs an Evaluator's Profile.
	Human bool

	scales          outputScales
	suicideForAreas bool // its pass-alive inputs always assume suicide

	stem    stem
	encoder []dense // of a human-style network
	blocks  []block
	tip     norm
	heads   heads

	// What an evaluator needs room for.
	widest, depth int
	attentions    []*attention
}

// loaded lists the files whose networks may still be in use.
var loaded struct {
	sync.Mutex
	files []loadedFile
}

type loadedFile struct {
	info    os.FileInfo
	network weak.Pointer[Network]
}

// Load reads a model file. While a network is in use, loading the same
// unchanged file returns it again, so all instances of an engine share one.
func Load(path string) (*Network, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("network: %w", err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, fmt.Errorf("network: %w", err)
	}

	loaded.Lock()
	defer loaded.Unlock()
	loaded.files = slices.DeleteFunc(loaded.files, func(f loadedFile) bool { return f.network.Value() == nil })
	for _, f := range loaded.files {
		n := f.network.Value()
		if n != nil && os.SameFile(f.info, info) && f.info.Size() == info.Size() && f.info.ModTime().Equal(info.ModTime()) {
			return n, nil
		}
	}
	n, err := Read(file)
	if err != nil {
		return nil, fmt.Errorf("network %s: %w", path, err)
	}
	loaded.files = append(loaded.files, loadedFile{info, weak.Make(n)})
	return n, nil
}

// Read reads a model in KataGo's binary or text format, with or without gzip.
// Its memory comes from gkeabi.Allocate.
func Read(r io.Reader) (*Network, error) { return read(r, MaxBytes) }

func read(r io.Reader, limit int64) (n *Network, err error) {
	in := bufio.NewReaderSize(r, 1<<16)
	if start, _ := in.Peek(2); string(start) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(in)
		if err != nil {
			return nil, readError(err)
		}
		in = bufio.NewReaderSize(unzipped, 1<<16)
	}
	start, err := in.Peek(32)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, readError(err)
	case len(start) == 0:
		return nil, errors.New("the file is empty")
	}
	if kind := foreign(start); kind != "" {
		return nil, fmt.Errorf("this is %s, not a KataGo model (.bin.gz or .txt.gz)", kind)
	}

	defer func() {
		switch r := recover().(type) {
		case nil:
		case refusal:
			n, err = nil, r.error
		default:
			panic(r)
		}
	}()
	p := parser{scanner: scanner{in: in}, limit: limit, n: new(Network)}
	p.model()
	p.end()
	return p.n, nil
}

// foreign names the files that people take for a model.
func foreign(start []byte) string {
	for _, f := range [][2]string{
		{"1\n", "a Leela Zero network"}, {"1\r\n", "a Leela Zero network"},
		{"2\n", "a Leela Zero network"}, {"2\r\n", "a Leela Zero network"},
		{"\x08", "an ONNX or other protocol buffer file"},
		{"PK\x03\x04", "a zip archive or a PyTorch checkpoint"},
		{"version https://git-lfs", "a Git LFS pointer"},
		{"<", "a web page"},
	} {
		if bytes.HasPrefix(start, []byte(f[0])) {
			return f[1]
		}
	}
	return ""
}
