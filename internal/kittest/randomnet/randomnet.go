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
	w.words(fmt.Sprint("random", version), version, 22, 19)
	if version >= 13 {
		w.words(20, 18, 15, 22, 40, 0.25, 150)
	}
	if version >= 15 {
		w.words(0, version/17, 0, 0, 0, 0, 0, 0)
	}
	w.trunk()
	w.heads()
	return Gzip(w.Bytes())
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
	w.residual(trunk, false)
	w.residual(trunk, true)
	if w.version >= 11 {
		w.words("nested_bottleneck_block")
		w.layer(2)
		w.norm(trunk)
		w.convolution(1, trunk, middle)
		w.residual(middle, true)
		w.residual(middle, false)
		w.norm(middle)
		w.convolution(1, middle, trunk)
	}
	if w.version < 17 {
		w.norm(trunk)
		return
	}
	w.transformer()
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

func (w *writer) transformer() {
	const heads, keyHeads, keySize, valueSize = 4, 2, 6, 5
	rms := func() {
		w.layer(trunk, 1e-6)
		w.floats(trunk, 1, 0.3)
	}
	w.words("transformer_attention_block")
	w.layer(heads, keyHeads, keySize, valueSize, 1, 1)
	rms()
	w.matrix(trunk, heads*keySize)
	w.matrix(trunk, keyHeads*keySize)
	w.matrix(trunk, keyHeads*valueSize)
	w.matrix(heads*valueSize, trunk)
	w.layer(keyHeads, keySize/2, 2)
	w.floats(keyHeads*keySize, 0, 1)

	w.words("transformer_ffn_block")
	w.layer(trunk, middle, 1)
	rms()
	w.matrix(trunk, middle)
	w.matrix(trunk, middle)
	w.matrix(middle, trunk)
}

func (w *writer) heads() {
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
