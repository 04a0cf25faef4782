package network

import (
	"math"
	"strings"

	"github.com/gkekit/gkekit/engine/network/internal/kernel"
)

// The largest shapes that a file may have. Real ones stay far below.
const (
	maxChannels = 4096 // within kernel.MaxRounded
	maxBlocks   = 1024 // in all
	maxNesting  = 3
	maxFilter   = 9
)

// A parser reads a model in the order of the file, and checks that each layer
// fits the one before.
type parser struct {
	scanner
	n      *Network
	limit  int64
	blocks int
	room   []float32 // for kernel.SetFilters
}

func (p *parser) model() {
	n := p.n
	n.Name = strings.TrimPrefix(string(p.word()), "\ufeff") // an editor may have added that mark
	switch n.Version = p.integer("its version", 0, math.MaxInt32); {
	case n.Version < MinVersion:
		refuse("model version %d is too old: versions %d to %d can be read", n.Version, MinVersion, MaxVersion)
	case n.Version > MaxVersion:
		refuse("model version %d is too new: versions %d to %d can be read", n.Version, MinVersion, MaxVersion)
	}
	p.expect("the number of input planes", planes)
	p.expect("the number of global inputs", globals)
	p.layer = "header"
	n.scales = outputScales{20, 20, 20, 0.25, 30}
	if n.Version >= 13 {
		var m [7]float32
		for i := range m {
			m[i] = p.positive("an output's scale")
		}
		n.scales = outputScales{finalScore: m[1], deviation: m[2], lead: m[3], valueError: m[5], scoreError: m[6]}
	}
	if n.Version >= 15 {
		metadata := p.integer("the metadata version", 0, math.MaxInt32)
		if n.Human = metadata > 0; metadata > 1 {
			refuse("this human-style model has metadata of version %d, and only 1 can be read", metadata)
		}
		n.suicideForAreas = p.flag("the pass-alive option")
		p.reserved(6)
	}
	channels := p.trunk()
	p.heads(channels)
}

func (p *parser) channels() int { return p.integer("the number of channels", 1, maxChannels) }

func (p *parser) trunk() (channels int) {
	p.name()
	count := p.integer("the number of blocks", 1, maxBlocks)
	channels = p.channels()
	for range 4 { // each layer repeats these
		p.integer("the number of channels", 0, maxChannels)
	}
	rms := false
	if p.n.Version >= 15 {
		rms = p.flag("the kind of norm")
		p.reserved(5)
	}
	p.n.stem = p.packStem(p.convolution(planes, channels), p.matrix(globals, channels))
	if p.n.Human {
		p.n.encoder = p.encoder(channels)
	}
	p.n.blocks = p.stack(count, channels, 0)
	if !rms {
		p.n.tip = p.batchNorm(channels)
		return channels
	}
	p.name()
	p.expect("the number of channels", channels)
	tip := norm{channels: channels, epsilon: p.positive("epsilon"), wholeBoard: p.flag("the spatial option")}
	p.reserved(1)
	tip.scale, tip.bias, tip.activation = p.vector(channels), p.vector(channels), p.activation()
	p.n.tip = tip
	return channels
}

func (p *parser) stack(count, channels, depth int) []block {
	if p.blocks += count; p.blocks > maxBlocks || depth > maxNesting {
		p.damaged("more than %d blocks, or more than %d inside one another", maxBlocks, maxNesting)
	}
	p.n.depth = max(p.n.depth, depth)
	blocks := make([]block, count)
	for i := range blocks {
		kind := string(p.word())
		switch p.name(); kind {
		case "ordinary_block", "gpool_block":
			blocks[i] = p.residual(channels, kind == "gpool_block")
		case "nested_bottleneck_block":
			blocks[i] = p.bottleneck(channels, depth+1)
		case "transformer_attention_block":
			blocks[i] = p.attention(channels)
		case "transformer_ffn_block":
			blocks[i] = p.feedForward(channels)
		default:
			p.damaged("unknown kind of block %.40q", kind)
		}
	}
	return blocks
}

func (p *parser) residual(channels int, pools bool) *residual {
	r := &residual{before: p.batchNorm(channels)}
	regular := p.convolution(channels, anyCount)
	if pools {
		pooled := p.convolution(channels, anyCount)
		r.first, r.pooling = p.pack(regular, pooled), p.pooling(pooled.out, regular.out)
	} else {
		r.first = p.pack(regular)
	}
	r.between = p.batchNorm(regular.out)
	r.second = p.pack(p.convolution(regular.out, channels))
	return r
}

func (p *parser) pooling(channels, out int) *pooling {
	return &pooling{p.batchNorm(channels), p.arrange(p.matrix(3*channels, out).inputsIn(3))}
}

func (p *parser) bottleneck(channels, depth int) *bottleneck {
	count := p.integer("the number of blocks", 1, maxBlocks)
	b := &bottleneck{depth: depth, before: p.batchNorm(channels)}
	down := p.convolution(channels, anyCount)
	b.down, b.blocks = p.pack(down), p.stack(count, down.out, depth)
	b.after, b.up = p.batchNorm(down.out), p.pack(p.convolution(down.out, channels))
	return b
}

func (p *parser) rmsNorm(channels int) norm {
	p.name()
	p.expect("the number of channels", channels)
	return norm{channels: channels, epsilon: p.positive("epsilon"), scale: p.vector(channels), bias: claim[float32](p, int64(kernel.Pad(channels)))}
}

func (p *parser) attention(channels int) *attention {
	a := &attention{index: len(p.n.attentions), heads: p.channels(), keyHeads: p.channels()}
	keySize, valueSize := p.channels(), p.channels()
	rotary, learned := p.flag("the rotary option"), p.flag("the learned rotary option")
	a.keySize, a.valueSize = kernel.Pad(keySize), kernel.Pad(valueSize)
	if a.heads%a.keyHeads != 0 || rotary && keySize%2 != 0 || a.heads*max(a.keySize, a.valueSize) > maxChannels {
		p.damaged("%d heads of size %d do not fit %d heads of keys", a.heads, keySize, a.keyHeads)
	}
	a.before = p.rmsNorm(channels)
	queries := p.matrix(channels, a.heads*keySize).outputsIn(a.heads)
	for i := range queries.data {
		queries.data[i] /= float32(math.Sqrt(float64(keySize)))
	}
	keys := p.matrix(channels, a.keyHeads*keySize).outputsIn(a.keyHeads)
	queries.planar, keys.planar = true, true
	a.in = p.pack(queries, keys, p.matrix(channels, a.keyHeads*valueSize).outputsIn(a.keyHeads))
	a.out = p.pack(p.matrix(a.heads*valueSize, channels).inputsIn(a.heads))
	switch pairs := keySize / 2; {
	case rotary && learned:
		p.name()
		p.expect("the number of heads", a.keyHeads)
		p.expect("the number of pairs", pairs)
		p.expect("the number of axes", 2)
		a.frequencies = p.floats(a.keyHeads * pairs * 2)
	case rotary:
		p.name()
		a.frequencies = fixedFrequencies(float64(p.positive("theta")), a.keyHeads, pairs)
	}
	p.n.attentions = append(p.n.attentions, a)
	return a
}

func (p *parser) feedForward(channels int) *feedForward {
	p.expect("the number of channels", channels)
	hidden := p.channels()
	if !p.flag("the SwiGLU option") {
		refuse("layer %.60q is a feed-forward block without SwiGLU, which cannot be used", p.layer)
	}
	return &feedForward{
		p.rmsNorm(channels), p.pack(p.matrix(channels, hidden), p.matrix(channels, hidden)), p.pack(p.matrix(hidden, channels)),
	}
}

func (p *parser) heads(channels int) {
	h, version := &p.n.heads, p.n.Version
	p.name()
	policies := 1
	switch {
	case version >= 17:
		policies = p.integer("the number of policies", 2, 4)
		p.reserved(3)
	case version == 16:
		policies = 4
	case version >= 12:
		policies = 2
	}
	policy, pooled := p.convolution(channels, anyCount), p.convolution(channels, anyCount)
	h.pooling, h.policyNorm = p.pooling(pooled.out, policy.out), p.batchNorm(policy.out)
	h.policy = p.pack(p.convolution(policy.out, policies))
	if version >= 15 {
		h.pass = []dense{
			{p.arrange(p.matrix(3*pooled.out, policy.out).inputsIn(3)), p.bias(policy.out), p.activation()},
			{Weights: p.arrange(p.matrix(policy.out, policies))},
		}
	} else {
		h.pass = []dense{{Weights: p.arrange(p.matrix(3*pooled.out, policies).inputsIn(3))}}
	}

	p.name()
	if version >= 17 {
		p.reserved(3)
	}
	value := p.convolution(channels, anyCount)
	h.first, h.valueNorm = p.pack(policy, pooled, value), p.batchNorm(value.out)
	if len(h.first.terms) != 1 {
		p.damaged("the heads begin with a filter that is not 1x1")
	}
	hidden := p.matrix(3*value.out, anyCount).inputsIn(3)
	h.hidden = dense{p.arrange(hidden), p.bias(hidden.out), p.activation()}
	h.outcome = dense{Weights: p.arrange(p.matrix(hidden.out, 3)), bias: p.bias(3)}
	scores := 4
	if version >= 9 {
		scores = 6
	}
	h.score = dense{Weights: p.arrange(p.matrix(hidden.out, scores)), bias: p.bias(scores)}
	h.ownership = p.pack(p.convolution(value.out, 1))
}

// anyCount stands for a number of outputs that the file is free to choose.
const anyCount = 0

func (p *parser) convolution(in, out int) rawLayer {
	p.name()
	side := p.integer("the filter's height", 1, maxFilter)
	p.expect("the filter's width", side)
	l := p.shape(side, in, out)
	p.expect("the dilation", 1)
	p.expect("the dilation", 1)
	return p.fill(l)
}

func (p *parser) matrix(in, out int) rawLayer {
	p.name()
	return p.fill(p.shape(1, in, out))
}

func (p *parser) shape(side, in, out int) rawLayer {
	if p.expect("the number of inputs", in); out == anyCount {
		out = p.channels()
	} else {
		p.expect("the number of outputs", out)
	}
	return rawLayer{side: side, in: in, out: out, inGroups: 1, outGroups: 1}
}

func (p *parser) fill(l rawLayer) rawLayer {
	count := int64(l.side*l.side) * int64(l.in) * int64(l.out)
	p.mustFit(count)
	l.data = p.floats(int(count))
	return l
}

// vector reads a value for each channel, and pads them with zeros.
func (p *parser) vector(channels int) []float32 {
	padded := claim[float32](p, int64(kernel.Pad(channels)))
	copy(padded, p.floats(channels))
	return padded
}

func (p *parser) bias(channels int) []float32 {
	p.name()
	p.expect("the number of channels", channels)
	return p.vector(channels)
}

// batchNorm reads a batch norm, and the activation that always follows it.
func (p *parser) batchNorm(channels int) norm {
	p.name()
	p.expect("the number of channels", channels)
	epsilon, hasScale, hasBias := p.positive("epsilon"), p.flag("the scale option"), p.flag("the bias option")
	bias, scale := p.vector(channels), p.vector(channels) // the mean and the variance, at first
	gamma, beta := ones[:channels], make([]float32, channels)
	if hasScale {
		gamma = p.floats(channels)
	}
	if hasBias {
		beta = p.floats(channels)
	}
	for c := range channels {
		scale[c] = p.weight(gamma[c] / float32(math.Sqrt(float64(scale[c]+epsilon))))
		bias[c] = p.weight(beta[c] - scale[c]*bias[c])
	}
	return norm{scale: scale, bias: bias, activation: p.activation()}
}

func (p *parser) activation() kernel.Activation {
	if p.name(); p.n.Version < 11 {
		return kernel.ReLU
	}
	f, known := map[string]kernel.Activation{
		"ACTIVATION_IDENTITY": kernel.Identity, "ACTIVATION_RELU": kernel.ReLU,
		"ACTIVATION_MISH": kernel.Mish, "ACTIVATION_SILU": kernel.SiLU,
	}[string(p.word())]
	if !known {
		p.damaged("unknown activation %.40q", p.text)
	}
	return f
}
