// Package randomnet writes small model files of KataGo's with random weights, so
// that tests have every version and every kind of layer.
package randomnet

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
)

// No width is a multiple of a vector's, so that all padding is put to the test.
const trunk, middle, pooled, head = 20, 12, 6, 10

// Model returns the same gzipped file for the same arguments.
func Model(version int, text bool) []byte {
	w := &writer{version: version, text: text, random: rand.NewPCG(uint64(version), 1)}
	w.header()
	w.trunk()
	w.heads(trunk, head)
	return Gzip(w.Bytes())
}

// Human returns a gzipped human-style model.
func Human() []byte {
	w := &writer{version: 15, metadata: 1, random: rand.NewPCG(15, 3)}
	w.header()
	w.trunk()
	w.heads(trunk, head)
	return Gzip(w.Bytes())
}

// Transformer returns a file, not gzipped, with the trunk of KataGo's
// b10c384h6nbttflrs. It is for measuring speed.
func Transformer() []byte {
	const blocks, outer, inner = 10, 384, 192
	w := &writer{version: 17, random: rand.NewPCG(17, 2)}
	w.header()
	w.layer(blocks, outer, inner, inner, 0, 0, 0, 0, 0, 0, 0, 0)
	w.convolution(3, 22, outer)
	w.matrix(19, outer)
	for range blocks {
		w.bottleneck(outer, inner, 4, func() {
			for range 2 {
				w.attention(inner, 6, 6, 32, 32)
				w.feedForward(inner, 512)
			}
		})
	}
	w.norm(outer)
	w.heads(outer, 32)
	return w.Bytes()
}

func (w *writer) header() {
	w.words(fmt.Sprint("random", w.version), w.version, 22, 19)
	if w.version >= 13 {
		w.words(20, 18, 15, 22, 40, 0.25, 150)
	}
	if w.version >= 15 {
		w.words(w.metadata, w.version/17, 0, 0, 0, 0, 0, 0)
	}
}

// Gzip compresses a file.
func Gzip(data []byte) []byte {
	var out bytes.Buffer
	zip := gzip.NewWriter(&out)
	_, _ = zip.Write(data) // a buffer does not fail
	_ = zip.Close()
	return out.Bytes()
}

type writer struct {
	bytes.Buffer
	version, layers int
	metadata        int // the version of its encoder
	text            bool
	random          *rand.PCG
}

func (w *writer) words(words ...any) {
	for _, word := range words {
		fmt.Fprintln(w, word)
	}
}

func (w *writer) layer(words ...any) {
	w.layers++
	w.words(fmt.Sprint("layer", w.layers))
	w.words(words...)
}

func (w *writer) floats(n int, mean, spread float64) {
	if !w.text {
		w.WriteString("@BIN@")
	}
	for range n {
		x := float32(mean + spread*(float64(w.random.Uint64()>>48)/(1<<15)-1))
		if w.text {
			fmt.Fprint(w, x, " ")
		} else {
			w.Write(binary.LittleEndian.AppendUint32(nil, math.Float32bits(x)))
		}
	}
	w.WriteByte('\n')
}

func (w *writer) convolution(side, in, out int) {
	w.layer(side, side, in, out, 1, 1)
	w.floats(side*side*in*out, 0, math.Sqrt(4/float64(side*side*in)))
}

func (w *writer) matrix(in, out int) {
	w.layer(in, out)
	w.floats(in*out, 0, math.Sqrt(3/float64(in)))
}

func (w *writer) bias(n int) {
	w.layer(n)
	w.floats(n, 0, 0.3)
}

func (w *writer) activation() {
	switch w.layer(); {
	case w.version >= 17:
		w.words("ACTIVATION_SILU")
	case w.version >= 11:
		w.words([]string{"ACTIVATION_MISH", "ACTIVATION_RELU", "ACTIVATION_MISH", "ACTIVATION_IDENTITY"}[w.random.Uint64()%4])
	}
}

func (w *writer) norm(n int) {
	scale, bias := w.random.Uint64()%2, w.random.Uint64()%2
	w.layer(n, 0.001, scale, bias)
	w.floats(n, 0, 0.3)
	w.floats(n, 1.2, 0.3)
	if scale == 1 {
		w.floats(n, 1, 0.3)
	}
	if bias == 1 {
		w.floats(n, 0, 0.3)
	}
	w.activation()
}

func (w *writer) trunk() {
	blocks := 2 + min(w.version/11, 1) + w.version/17*2
	w.layer(blocks, trunk, middle, middle, pooled, pooled)
	if w.version >= 15 {
		w.words(w.version/17, 0, 0, 0, 0, 0)
	}
	w.convolution(3+w.version%2*2, 22, trunk)
	w.matrix(19, trunk)
	if w.metadata > 0 {
		w.layer(192)
		for _, in := range []int{192, middle} {
			w.matrix(in, middle)
			w.bias(middle)
			w.activation()
		}
		w.matrix(middle, trunk)
	}
	w.residual(trunk, false)
	w.residual(trunk, true)
	if w.version >= 11 {
		w.bottleneck(trunk, middle, 2, func() {
			w.residual(middle, true)
			w.residual(middle, false)
		})
	}
	if w.version < 17 {
		w.norm(trunk)
		return
	}
	w.attention(trunk, 4, 2, 6, 5)
	w.feedForward(trunk, middle)
	w.layer(trunk, 1e-6, 1, 0)
	w.floats(trunk, 1, 0.3)
	w.floats(trunk, 0, 0.3)
	w.activation()
}

func (w *writer) residual(channels int, pools bool) {
	w.words(map[bool]string{false: "ordinary_block", true: "gpool_block"}[pools])
	w.layer()
	w.norm(channels)
	w.convolution(3, channels, middle)
	if pools {
		w.pooling(3, channels, middle)
	}
	w.norm(middle)
	w.convolution(3, middle, channels)
}

func (w *writer) pooling(side, in, out int) {
	w.convolution(side, in, pooled)
	w.norm(pooled)
	w.matrix(3*pooled, out)
}

func (w *writer) bottleneck(outer, inner, count int, blocks func()) {
	w.words("nested_bottleneck_block")
	w.layer(count)
	w.norm(outer)
	w.convolution(1, outer, inner)
	blocks()
	w.norm(inner)
	w.convolution(1, inner, outer)
}

func (w *writer) rmsNorm(channels int) {
	w.layer(channels, 1e-6)
	w.floats(channels, 1, 0.3)
}

func (w *writer) attention(channels, heads, keyHeads, keySize, valueSize int) {
	w.words("transformer_attention_block")
	w.layer(heads, keyHeads, keySize, valueSize, 1, 1)
	w.rmsNorm(channels)
	w.matrix(channels, heads*keySize)
	w.matrix(channels, keyHeads*keySize)
	w.matrix(channels, keyHeads*valueSize)
	w.matrix(heads*valueSize, channels)
	w.layer(keyHeads, keySize/2, 2)
	w.floats(keyHeads*keySize, 0, 1)
}

func (w *writer) feedForward(channels, hidden int) {
	w.words("transformer_ffn_block")
	w.layer(channels, hidden, 1)
	w.rmsNorm(channels)
	w.matrix(channels, hidden)
	w.matrix(channels, hidden)
	w.matrix(hidden, channels)
}

func (w *writer) heads(trunk, head int) {
	policies := 1 + min(w.version/12, 1)
	if w.layer(); w.version == 16 {
		policies = 4
	} else if w.version >= 17 {
		w.words(policies, 0, 0, 0)
	}
	w.convolution(1, trunk, head)
	w.pooling(1, trunk, head)
	w.norm(head)
	w.convolution(1, head, policies)
	if w.version >= 15 {
		w.matrix(3*pooled, head)
		w.bias(head)
		w.activation()
		w.matrix(head, policies)
	} else {
		w.matrix(3*pooled, policies)
	}

	if w.layer(); w.version >= 17 {
		w.words(0, 0, 0)
	}
	w.convolution(1, trunk, head)
	w.norm(head)
	w.matrix(3*head, middle)
	w.bias(middle)
	w.activation()
	for _, outputs := range []int{3, 4 + 2*min(w.version/9, 1)} {
		w.matrix(middle, outputs)
		w.bias(outputs)
	}
	w.convolution(1, head, 1)
}
