package wire

import (
	"math"
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/gkeabi"
)

// EncodeOption converts an option. Text that does not fit is cut.
func EncodeOption(o gkeabi.Option) Option {
	out := Option{Type: int32(o.Type)}
	SetText(out.Name[:], o.Name)
	SetText(out.DefaultValue[:], o.Default)
	SetText(out.Help[:], CleanText(o.Help))
	switch o.Type {
	case gkeabi.TypeInt:
		SetText(out.Min[:], strconv.Itoa(int(o.Min)))
		SetText(out.Max[:], strconv.Itoa(int(o.Max)))
	case gkeabi.TypeFloat:
		SetText(out.Min[:], strconv.FormatFloat(o.Min, 'g', -1, 64))
		SetText(out.Max[:], strconv.FormatFloat(o.Max, 'g', -1, 64))
	case gkeabi.TypeChoice:
		SetText(out.Choices[:], strings.Join(o.Choices, "\n"))
	}
	return out
}

// Decode converts an option. An unknown type becomes 0.
func (o *Option) Decode() gkeabi.Option {
	out := gkeabi.Option{
		Name: Text(o.Name[:]), Help: Text(o.Help[:]), Type: upTo(o.Type, gkeabi.TypePath),
		Default: Text(o.DefaultValue[:]),
	}
	out.Min, out.Max = bound(o.Min[:]), bound(o.Max[:])
	if choices := Text(o.Choices[:]); choices != "" {
		out.Choices = strings.Split(choices, "\n")
	}
	return out
}

// bound reads an end of a range as a finite number, whatever a library wrote.
func bound(field []byte) float64 {
	x, _ := strconv.ParseFloat(Text(field), 64) // empty unless the option is a number
	if math.IsNaN(x) {
		return 0
	}
	return min(max(x, -math.MaxFloat64), math.MaxFloat64)
}
