package main

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/host"
)

// engineOptions holds the values of -o. It is a pflag.Value.
type engineOptions map[string]string

func (o engineOptions) String() string { return strings.Join(o.list(), " ") }
func (o engineOptions) Type() string   { return "name=value" }

func (o engineOptions) Set(text string) error {
	name, value, ok := strings.Cut(text, "=")
	if !ok || name == "" {
		return errors.New("want name=value")
	}
	o[name] = value
	return nil
}

// list returns each as name=value, in order.
func (o engineOptions) list() (list []string) {
	for _, name := range slices.Sorted(maps.Keys(o)) {
		list = append(list, name+"="+o[name])
	}
	return list
}

// engineFlags are those of every command that runs an engine.
type engineFlags struct {
	cmd     *cobra.Command
	options engineOptions
	noPin   bool
}

func addEngineFlags(cmd *cobra.Command) *engineFlags {
	f := &engineFlags{cmd: cmd, options: engineOptions{}}
	cmd.Flags().VarP(f.options, "option", "o", "set an option of the engine; may be repeated (gke info lists them)")
	cmd.Flags().BoolVar(&f.noPin, "no-pin", false, "let the system place the engine's threads, instead of pinning each to a CPU")
	return f
}

// find returns the source of an ENGINE argument, without the values of -o.
func (f *engineFlags) find(engine string) (host.Source, error) {
	source, err := host.Find(f.cmd.Context(), engine)
	if f.noPin {
		source = source.With(host.WithoutPinning())
	}
	return source, err
}

// source returns the source of an ENGINE argument.
func (f *engineFlags) source(engine string) (host.Source, error) {
	source, err := f.find(engine)
	return source.With(host.WithOptions(f.options)), err
}

// player returns the player of an ENGINE argument. After a crash or a hang it
// starts the engine again, and tries that job once more.
func (f *engineFlags) player(engine string, request gkeabi.Request) (*host.Player, error) {
	source, err := f.source(engine)
	return &host.Player{Open: source.Open, Request: request, Retries: 1, Warn: warner(f.cmd)}, err
}

func warner(cmd *cobra.Command) func(string) {
	return func(message string) { cmd.PrintErrln("gke: warning:", message) }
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
