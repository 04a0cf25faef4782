package instance

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/wire"
)

var standardOptions = []gkeabi.Option{
	gkeabi.PathOption(gkeabi.LogFile, "", "Append the engine's log to this file"),
	gkeabi.PathOption(gkeabi.CPUProfile, "", "Write a CPU profile of all jobs to this file, for go tool pprof"),
	gkeabi.PathOption(gkeabi.MemoryProfile, "", "Write a memory profile to this file after each job, for go tool pprof"),
}

// complete checks a descriptor, and fills in its defaults and the standard
// options.
func complete(d gkeabi.Descriptor) (gkeabi.Descriptor, error) {
	d.MinSize, d.MaxSize = cmp.Or(d.MinSize, goban.MinSize), cmp.Or(d.MaxSize, goban.MaxSize)
	d.MaxThreads = min(max(d.MaxThreads, 1), wire.MaxThreads)
	d.Features, d.Options = slices.Clone(d.Features), slices.Clone(d.Options)
	for _, feature := range []gkeabi.Feature{gkeabi.FeatureFailureCode, gkeabi.FeatureJudge} {
		if !slices.Contains(d.Features, feature) {
			d.Features = append(d.Features, feature)
		}
	}
	for _, o := range standardOptions {
		if _, declared := findOption(d.Options, o.Name); !declared {
			d.Options = append(d.Options, o)
		}
	}
	if err := check(d); err != nil {
		return d, fmt.Errorf("the engine's descriptor is faulty: %w", err)
	}
	for i, o := range d.Options {
		d.Options[i].Default, _ = o.Parse(o.Default) // checked above
	}
	return d, nil
}

func check(d gkeabi.Descriptor) error {
	switch {
	case d.Name == "":
		return errors.New("it has no Name")
	case d.New == nil:
		return errors.New("it has no New")
	case d.MinSize < goban.MinSize || d.MinSize > d.MaxSize || d.MaxSize > goban.MaxSize:
		return fmt.Errorf("sizes %d to %d are not within %d to %d", d.MinSize, d.MaxSize, goban.MinSize, goban.MaxSize)
	case len(d.Options) > wire.MaxList:
		return fmt.Errorf("it has more than %d options", wire.MaxList)
	}
	for i, o := range d.Options {
		if _, twice := findOption(d.Options[:i], o.Name); twice {
			return fmt.Errorf("option %s is declared twice", o.Name)
		}
		if err := checkOption(o); err != nil {
			return err
		}
	}
	return nil
}

// checkOption makes sure that a host will see the option as it was declared.
func checkOption(o gkeabi.Option) error {
	if o.Type == gkeabi.TypeInt && (o.Min < math.MinInt32 || o.Max > math.MaxInt32) {
		return fmt.Errorf("the range of option %s does not fit in 32 bits", o.Name)
	}
	if math.IsInf(o.Min, 0) || math.IsInf(o.Max, 0) {
		return fmt.Errorf("the range of option %s is not finite", o.Name)
	}
	encoded := wire.EncodeOption(o)
	switch seen := encoded.Decode(); {
	case o.Name == "" || seen.Name != o.Name || strings.Trim(o.Name, "abcdefghijklmnopqrstuvwxyz0123456789_") != "":
		return fmt.Errorf("option name %q is not 1 to %d of a-z, 0-9 and _", o.Name, len(encoded.Name)-1)
	case seen.Type == 0:
		return fmt.Errorf("option %s has no Type", o.Name)
	case seen.Default != o.Default:
		return fmt.Errorf("the default of option %s is not text of under %d bytes", o.Name, len(encoded.DefaultValue))
	case o.Type == gkeabi.TypeChoice && !slices.Equal(seen.Choices, o.Choices):
		return fmt.Errorf("the choices of option %s are not single lines, of under %d bytes in all", o.Name, len(encoded.Choices))
	}
	if _, err := o.Parse(o.Default); err != nil {
		return fmt.Errorf("bad default: %w", err)
	}
	return nil
}

func findOption(options []gkeabi.Option, name string) (gkeabi.Option, bool) {
	if i := slices.IndexFunc(options, func(o gkeabi.Option) bool { return o.Name == name }); i >= 0 {
		return options[i], true
	}
	return gkeabi.Option{}, false
}

// takes says why an engine cannot take a request.
func takes(d gkeabi.Descriptor, request gkeabi.Request) *wire.Refusal {
	if err := wire.CheckSize(d.Name, d.MinSize, d.MaxSize, d.Features, request.Position.Size); err != nil {
		return wire.Refuse(wire.EUnsupported, "%v", err)
	}
	for _, feature := range wire.Needs(request) {
		if !slices.Contains(d.Features, feature) {
			return wire.Refuse(wire.EUnsupported, "the request needs the feature %s, which %s lacks", feature, d.Name)
		}
	}
	return nil
}
