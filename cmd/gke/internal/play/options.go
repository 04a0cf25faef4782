package play

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/gkeabi"
)

// keptOptions are the values that a game is saved with, where they are not the defaults.
type keptOptions struct {
	Engine string            `json:"engine"`
	Values map[string]string `json:"values"`
	Unkept []string          `json:"unkept"` // the names of those that are not keepable
}

// keepable leaves out texts and paths. They can name programs, which a record
// from elsewhere must not choose.
func keepable(o gkeabi.Option) bool { return o.Type != gkeabi.TypeText && o.Type != gkeabi.TypePath }

func (s *Session) readOptions() map[string]string {
	values := map[string]string{}
	for _, option := range s.player.Info().Options {
		if value, err := s.player.Option(option.Name); err == nil {
			values[option.Name] = value
		} else {
			values[option.Name] = option.Default
		}
	}
	return values
}

// chosenOptions returns the values as they are once the worker has set the new ones.
func (s *Session) chosenOptions() map[string]string {
	values := maps.Clone(s.options)
	maps.Copy(values, s.newOptions)
	return values
}

func (s *Session) optionsToKeep() keptOptions {
	info, chosen := s.player.Info(), s.chosenOptions()
	kept := keptOptions{Engine: info.Name, Values: map[string]string{}}
	for _, o := range info.Options {
		switch {
		case chosen[o.Name] == o.Default:
		case keepable(o):
			kept.Values[o.Name] = chosen[o.Name]
		case !slices.Contains([]string{gkeabi.LogFile, gkeabi.CPUProfile, gkeabi.MemoryProfile}, o.Name):
			kept.Unkept = append(kept.Unkept, o.Name)
		}
	}
	return kept
}

// resumeOptions goes back to the options that the document was saved with, if
// that was with this engine. Those that are fixed stay as they are.
func (s *Session) resumeOptions(fixed func(gkeabi.Option) bool) {
	info, chosen := s.player.Info(), s.chosenOptions()
	if s.kept.Engine != info.Name {
		return
	}
	var changes []string
	for _, o := range info.Options {
		if slices.Contains(s.kept.Unkept, o.Name) && chosen[o.Name] == o.Default {
			s.notify(fmt.Sprintf("this game had another %s, which is not saved with it: set it under Options", o.Name))
		}
		value, kept := s.kept.Values[o.Name]
		if !kept {
			value = o.Default
		}
		if value, err := o.Parse(value); err == nil && keepable(o) && !fixed(o) && value != chosen[o.Name] {
			s.newOptions[o.Name], changes = value, append(changes, o.Name+"="+value)
		}
	}
	if changes != nil {
		s.notify("this game goes on with the options that it had: " + strings.Join(changes, ", "))
	}
}

// setOptions checks the values, and leaves them for the worker to set.
func (s *Session) setOptions(a action) error {
	changed, chosen := map[string]string{}, s.chosenOptions()
	for name, value := range a.Options {
		option, err := s.player.Info().Option(name)
		if err != nil {
			return err
		}
		if value, err = option.Parse(value); err != nil {
			return err
		}
		if value != chosen[name] {
			changed[name] = value
		}
	}
	if s.optionsError = nil; len(changed) > 0 {
		maps.Copy(s.newOptions, changed)
		s.notices = nil // they were of the engine as it was
	}
	return nil
}

// optionsJob sets the new options, and has the engine prepare with them. If it cannot, the old ones stay.
func (s *Session) optionsJob() job {
	values, old := maps.Clone(s.newOptions), maps.Clone(s.options)
	names := slices.Sorted(maps.Keys(values))
	set := func(values map[string]string) (err error) {
		for _, name := range names {
			err = errors.Join(err, s.player.SetOption(name, values[name]))
		}
		return err
	}
	return func(ctx context.Context) (func(), error) {
		err := set(values)
		if err == nil {
			_, err = s.player.Run(ctx, gkeabi.Request{Kind: gkeabi.KindPrepare}, nil)
		}
		if err != nil {
			err = fmt.Errorf("the options stay as they were: %w", errors.Join(err, set(old)))
		}
		return func() {
			maps.DeleteFunc(s.newOptions, func(name, value string) bool { sent, ok := values[name]; return ok && sent == value })
			if s.optionsError = err; err == nil {
				maps.Copy(s.options, values)
				s.journal = nil
				s.forget()
			}
			s.keep()
		}, nil
	}
}
