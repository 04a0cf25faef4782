//go:build !arm64

package native

import "fmt"

// A floatMode is MXCSR and the x87 control word.
type floatMode struct{ sse, x87 uint32 }

var (
	usualMode   = floatMode{0x1f80, 0x23f}
	unusualMode = floatMode{0x9f80, 0xb3f} // flush to zero; round up
	delphiMode  = floatMode{0x1900, 0x332} // traps for invalid, division by zero and overflow
)

func (m floatMode) withoutStatus() floatMode { return floatMode{m.sse & 0xffc0, m.x87 & 0xf3f} }

func (m floatMode) String() string {
	return fmt.Sprintf("MXCSR %#x and the x87 word %#x", m.sse, m.x87)
}
