//go:build !linux || !(amd64 || arm64)

package native

import "github.com/gkekit/gkekit/host/verify/internal/checks"

func handleSignal() {}

func (p *process) signalStack(t *checks.T) { t.Skipf("the library is not for Linux") }

func (p *process) fork(t *checks.T) { t.Skipf("the library is not for Linux") }
