package ours

// RefereeGame is a command line for the example referees in C and Pascal, and
// RefereeOutput what they print before the score. With two handicap stones White
// begins. Black takes a ko at C1, and White tries to take it back, and then a stone's point.
const (
	RefereeGame   = "2 B1 A1 C2 B2 D1 C1 B1 C3 pass pass dead C2 D1"
	RefereeOutput = `B1 is illegal
C3 is illegal
bbbbbbbbb
bbbbbbbbb
bbbbbbXbb
bbbbbbbbb
bbbbbbbbb
bbbbbbbbb
bbXbbbbbb
bXobbbbbb
XbXobbbbb
Captured: 1 by Black, 0 by White
Black 79, White 0 and komi: `
)
