package checks

import (
	"context"

	"github.com/gkekit/gkekit/gkeabi"
	kit "github.com/gkekit/gkekit/internal/instance"
)

// InMemory runs checks on an engine that is linked into this program.
type InMemory struct {
	Descriptor gkeabi.Descriptor
	Dir        string
	Settings   Settings

	library *kit.Library
	subject *Subject
}

// Run carries out a check. An engine that hangs cannot be killed here: its jobs
// are stopped, and it is left behind.
func (m *InMemory) Run(ctx context.Context, c Check, limit *Limit) Verdict {
	if m.subject == nil {
		m.library = kit.New(m.Descriptor, m.Dir)
		m.subject = &Subject{ABI: m.library, Settings: m.Settings}
	}
	library, subject := m.library, m.subject
	v := limit.Watch(ctx, c, func(ctx context.Context, step func(string)) (Verdict, error) {
		v := subject.Run(ctx, c, step)
		if !v.Outcome.Bad() {
			step("the engine's Close")
			library.Wait()
		}
		return v, nil
	})
	if v.Outcome.Bad() {
		m.subject = nil
	}
	return v
}
