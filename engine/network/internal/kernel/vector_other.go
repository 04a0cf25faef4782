//go:build !amd64 && !386

package kernel

// Vector is false here, so none of these is called.

func hasAVX2() bool         { return false }
func newScratch() []float32 { return nil }

func activateVector(_, _ Matrix, _, _ []float32, _ Activation)           {}
func addVector(_, _ Matrix)                                              {}
func poolVector(_, _ []float32, _ Matrix)                                {}
func exponentiateVector([]float32) float32                               { return 0 }
func multiplyVector(_, _ Matrix, _ Weights, _ bool)                      {}
func (Transformer) inputVector(_, _ Matrix, _ int)                       {}
func (Transformer) outputVector(_ Matrix, _, _, _ int, _ Matrix, _ bool) {}
