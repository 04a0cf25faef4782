package board

// Rand is a small generator of random numbers that gives the same sequence on
// every target, and is cheap enough to call for each move. Any value is a seed.
type Rand uint64

// Below returns a number from 0 to n-1.
func (r *Rand) Below(n uint32) uint32 {
	*r = *r*6364136223846793005 + 1442695040888963407
	return uint32(uint64(*r>>32) * uint64(n) >> 32)
}
