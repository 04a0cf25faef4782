package arena

import (
	"fmt"
	"maps"
	"strconv"
	"strings"
	"unicode"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/gnulink/gtpengine"
	"github.com/gkekit/gkekit/host"
)

// An Engine is what a manifest keeps of one, with its limits.
type Engine struct {
	Name        string            `json:"name"`
	Version     string            `json:"version"`
	Command     string            `json:"command,omitempty"`
	SHA256      string            `json:"sha256,omitempty"`
	Options     map[string]string `json:"options,omitempty"` // as they were given
	InForce     *InForce          `json:"in_force,omitempty"`
	Threads     int               `json:"threads"`
	TimeSeconds float64           `json:"time_seconds,omitempty"`
	Nodes       int64             `json:"nodes,omitempty"`
	Clock       *Clock            `json:"clock,omitempty"`
}

// InForce is the rest of a host.Identity. A folder may lack it until it next resumes.
type InForce struct {
	Options map[string]string `json:"options"`
	Files   map[string]Digest `json:"files"`
}

// A Digest stands for a file's contents.
type Digest struct {
	SHA256 string `json:"sha256"`
}

// A Clock is the time at the start of a game.
type Clock struct {
	MainSeconds      float64 `json:"main_seconds"`
	IncrementSeconds float64 `json:"increment_seconds,omitempty"`
	PeriodSeconds    float64 `json:"period_seconds,omitempty"`
	Periods          int     `json:"periods,omitempty"`
	Stones           int     `json:"stones,omitempty"`
}

// NewEngine describes an engine that has given its name and version.
func NewEngine(name, version string, source host.Source, id host.Identity, threads int, limits gkeabi.Limits) Engine {
	e := Engine{
		Name: name, Version: version, Command: source.Command(), SHA256: id.SHA256, Options: source.Options(),
		InForce: &InForce{maps.Clone(id.Options), map[string]Digest{}},
		Threads: max(threads, 1), TimeSeconds: limits.Time.Seconds(), Nodes: limits.Nodes,
	}
	if e.Command != "" && e.Command == id.Options[gtpengine.CommandOption] {
		delete(e.InForce.Options, gtpengine.CommandOption)
	}
	for name, hash := range id.Files {
		e.InForce.Files[name] = Digest{hash}
	}
	if c := limits.Clock; c != nil {
		e.Clock = &Clock{c.Main.Seconds(), c.Increment.Seconds(), c.Period.Seconds(), c.Periods, c.Stones}
	}
	return e
}

// Title returns the name and version, fit for a line of a table.
func (e Engine) Title() string {
	unprintable := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	return strings.Join(strings.FieldsFunc(e.Name+" "+e.Version, unprintable), " ")
}

// alignEngines leaves in two decoded manifests what can be compared of each Engine
// that both have: what was in force if both know it, and else what was given.
func alignEngines(a, b map[string]any) {
	if _, isEngine := a["threads"].(float64); !isEngine {
		for key := range a {
			innerA, _ := a[key].(map[string]any)
			if innerB, ok := b[key].(map[string]any); ok && innerA != nil {
				alignEngines(innerA, innerB)
			}
		}
		return
	}
	forceA, _ := a["in_force"].(map[string]any)
	forceB, _ := b["in_force"].(map[string]any)
	if forceA != nil && forceB != nil {
		maps.Copy(a, forceA)
		maps.Copy(b, forceB)
	} else if forceA == nil && a["sha256"] == nil || forceB == nil && b["sha256"] == nil {
		a["sha256"], b["sha256"] = nil, nil // its program was not found then
	}
	delete(a, "in_force")
	delete(b, "in_force")
}

// ListAllMoves has a prepared engine list every candidate, if it has the option
// best_moves and the source does not set that.
func ListAllMoves(p *host.Player, source host.Source) error {
	if o, _ := p.Info().Option("best_moves"); o.Type == gkeabi.TypeInt && source.Options()[o.Name] == "" {
		return p.SetOption(o.Name, strconv.Itoa(int(o.Max)))
	}
	return nil
}

// Unchanged stops a run whose engine would no longer be the one in its manifest.
func Unchanged(id host.Identity) error {
	if err := id.Check(); err != nil {
		return fmt.Errorf("%w; the run resumes only with the engine that it began with", err)
	}
	return nil
}
