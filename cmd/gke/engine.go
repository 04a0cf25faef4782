package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/gnulink/gtpengine"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/registry"
)

// gtpPrefix marks an ENGINE that is a GTP program's command line.
const gtpPrefix = registry.GTPPrefix

// noPin is the flag --no-pin, which every command that runs an engine takes.
var noPin bool

// engineOptions holds the values of -o, each name=value. It is a pflag.Value.
type engineOptions []string

func (o *engineOptions) String() string { return strings.Join(*o, " ") }
func (o *engineOptions) Type() string   { return "name=value" }

func (o *engineOptions) Set(text string) error {
	if name, _, ok := strings.Cut(text, "="); !ok || name == "" {
		return errors.New("want name=value")
	}
	*o = append(*o, text)
	return nil
}

// addOptionFlag adds -o to a command.
func addOptionFlag(cmd *cobra.Command) *engineOptions {
	options := new(engineOptions)
	cmd.Flags().VarP(options, "option", "o", "set an option of the engine; may be repeated (gke info lists them)")
	return options
}

// newPlayer returns the player of an ENGINE argument. It starts a lost engine
// again, and tries that job once more.
func newPlayer(cmd *cobra.Command, name string, options engineOptions, request gkeabi.Request) *host.Player {
	return &host.Player{
		Open:    func(ctx context.Context) (*host.Engine, error) { return loadEngine(ctx, name, options) },
		Request: request, Retries: 1, Warn: warner(cmd),
	}
}

func warner(cmd *cobra.Command) func(string) {
	return func(message string) { cmd.PrintErrln("gke: warning:", message) }
}

// loadEngine opens an ENGINE argument and sets its options. It runs none of the
// engine's code.
func loadEngine(ctx context.Context, name string, options engineOptions, hosting ...host.Option) (engine *host.Engine, err error) {
	if name, options, err = resolveEngine(name, options); err != nil {
		return nil, err
	}
	if noPin {
		hosting = append(hosting, host.WithoutPinning())
	}
	if command, ok := strings.CutPrefix(name, gtpPrefix); ok {
		options = append(engineOptions{"command=" + command}, options...)
		engine, err = host.New(gtpengine.Descriptor(), hosting...)
	} else {
		engine, err = host.SpawnContext(ctx, name, hosting...)
	}
	if err != nil {
		return nil, err
	}
	for _, option := range options {
		name, value, _ := strings.Cut(option, "=")
		if err := engine.SetOption(name, value); err != nil {
			_ = engine.Close() // err is the one to tell
			return nil, err
		}
	}
	return engine, nil
}

func prepare(ctx context.Context, engine *host.Engine) error {
	_, err := engine.Run(ctx, gkeabi.Request{Kind: gkeabi.KindPrepare}, nil)
	return errors.Join(err, ctx.Err())
}

// completeFiles completes each argument with files of its own extensions; the
// last list serves all further ones.
func completeFiles(extensions ...[]string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		return extensions[min(len(args), len(extensions)-1)], cobra.ShellCompDirectiveFilterFileExt
	}
}

var libraryFiles = []string{"dll", "so"}
