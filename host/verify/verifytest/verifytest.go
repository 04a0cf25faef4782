// Package verifytest runs the behavioural checks of gke verify on an engine in
// memory, from go test. It needs no cgo, no Wine and no other module:
//
//	func TestEngine(t *testing.T) { verifytest.Run(t, descriptor) }
//
// Run it with -race too. What only a built library can show, such as its
// exports and its manners towards the host, is left to gke verify.
package verifytest

import (
	"testing"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/host/verify/internal/checks"
)

// Run makes a subtest of each check, under the name that gke verify gives it.
// Options, each "name=value", are set on every instance. The engine's Env.Dir
// is the folder of the test.
func Run(t *testing.T, d gkeabi.Descriptor, options ...string) {
	t.Helper()
	run := checks.InMemory(d, checks.Settings{Options: options, Limit: checks.DefaultLimit})
	for _, c := range checks.All() {
		t.Run(c.Name, func(t *testing.T) {
			t.Helper()
			switch v := run(t.Context(), c); {
			case v.Outcome.Bad():
				t.Errorf("%s\n%s", v.Detail, v.Advice)
			case v.Outcome == checks.Warn:
				t.Logf("warning: %s\n%s", v.Detail, v.Advice)
			case v.Outcome == checks.Skip:
				t.Skip(v.Detail)
			}
		})
	}
}
