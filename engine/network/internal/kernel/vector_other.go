//go:build !amd64 && !386 && !arm64 && !wasip1

package kernel

// Vector is false here, so none of these is called.

func hasVectors() bool      { return false }
func newScratch() []float32 { return nil }

func activateVector(_, _ Matrix, _, _ []float32, _ Activation)          {}
func addVector(_, _ Matrix)                                             {}
func addScaledVector(_, _ Matrix, _ float32)                            {}
func gateVector(_, _ Matrix)                                            {}
func rotateVector(_, _ Matrix)                                          {}
func poolVector(_, _ []float32, _ Matrix)                               {}
func lengthsVector(_ []float32, _ Matrix, _, _ float32)                 {}
func divideVector(_, _ Matrix, _ []float32)                             {}
func exponentiateVector([]float32, Matrix)                              {}
func multiplyVector(_, _ Matrix, _ Weights)                             {}
func (*Workspace) roundVector(Matrix)                                   {}
func (*Workspace) multiplyVector(Matrix, Rounded, bool)                 {}
func (*Workspace) inputVector(_, _ Matrix, _ int)                       {}
func (*Workspace) outputVector(_ Matrix, _, _, _ int, _ Matrix, _ bool) {}
