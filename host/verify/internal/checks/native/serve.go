// Package native is the verifier's side in the runner: it loads a library, runs
// checks on it, and holds those that need a process of their own.
package native

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/gkekit/gkekit/host/verify/internal/checks"
	"github.com/gkekit/gkekit/internal/child"
	"github.com/gkekit/gkekit/internal/loader"
)

// An Order asks the runner for one check.
type Order struct {
	Check    string
	Settings checks.Settings
}

// News is a step of a check or, last of all, its verdict. The runner also sends
// one that is empty when it has started.
type News struct {
	Step    string
	Verdict *checks.Verdict
}

// LoadCheck names the check that every other needs to have passed.
const LoadCheck = "file/loads"

// Checks returns all that the runner can do. They are for listing: only Serve
// can run them.
func Checks() []checks.Check { return new(process).checks() }

// A process is the runner, with its library.
type process struct {
	path    string
	node    []string // the command line for a .wasm
	library *loader.Library
	module  *loader.Module // in its place, for a .wasm
	stdout  *eavesdropper
}

func (p *process) checks() []checks.Check {
	loads := checks.Check{
		Name:        LoadCheck,
		Description: "the library loads and starts up",
		Advice:      "Ship every library that it needs beside it, and leave heavy or risky work to the first job.",
		Run:         func(*checks.T) {}, // Serve has loaded it, or said why not
	}
	all := slices.Concat([]checks.Check{loads}, checks.All(), p.mannersChecks())
	// A crash at the engine's start must not be blamed on the stack.
	started := 1 + slices.IndexFunc(all, func(c checks.Check) bool { return c.Name == checks.StartCheck })
	return p.forModule(slices.Insert(all, started, p.stackChecks()...))
}

func (p *process) load() (err error) {
	if len(p.node) > 0 {
		p.module, err = loader.LoadModule(p.path, p.node, child.Exit)
	} else {
		p.library, err = loader.Load(p.path)
	}
	return err
}

// Serve carries out orders on the library at path until its input ends.
func Serve(path string, node []string, in io.Reader, out io.Writer) error {
	stdout, err := eavesdrop()
	if err != nil {
		return err
	}
	p, encoder := &process{path: path, node: node, stdout: stdout}, gob.NewEncoder(out)
	send := func(news News) { _ = encoder.Encode(news) } // if the parent has gone, the input ends too
	send(News{})
	handleSignal()

	subject := new(checks.Subject)
	for order := range orders(in) {
		i := slices.IndexFunc(p.checks(), func(c checks.Check) bool { return c.Name == order.Check })
		if i < 0 {
			return fmt.Errorf("this runner is from another release of gkekit, and lacks the check %s", order.Check)
		}
		if p.library == nil && p.module == nil {
			send(News{Step: "loading the library"})
			if err := p.load(); err != nil {
				send(News{Verdict: &checks.Verdict{Outcome: checks.Fail, Detail: err.Error(), Advice: p.checks()[0].Advice}})
				continue
			}
		}
		if subject.ABI, subject.Settings = p.library, order.Settings; p.module != nil {
			subject.ABI = p.module
		}
		verdict := subject.Run(context.Background(), p.checks()[i], func(step string) { send(News{Step: step}) })
		send(News{Verdict: &verdict})
	}
	return nil
}

// orders keeps reading during a check, so that the runner does not outlive its
// parent even when the engine hangs.
func orders(in io.Reader) <-chan Order {
	orders := make(chan Order, 1)
	go func() {
		for decoder := gob.NewDecoder(in); ; {
			var order Order
			if err := decoder.Decode(&order); errors.Is(err, io.EOF) {
				child.Exit(0)
			} else if err != nil {
				child.Exit(1)
			}
			orders <- order
		}
	}()
	return orders
}
