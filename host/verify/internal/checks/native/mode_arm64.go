package native

import "fmt"

// A floatMode is FPCR.
type floatMode uint64

const (
	usualMode   floatMode = 0
	unusualMode floatMode = 1<<24 | 1<<22 // flush to zero; round up
	delphiMode  floatMode = 0x700         // traps for invalid, division by zero and overflow
)

func (m floatMode) withoutStatus() floatMode { return m }

func (m floatMode) String() string { return fmt.Sprintf("FPCR %#x", uint64(m)) }
