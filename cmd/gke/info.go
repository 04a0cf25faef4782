package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/registry"
	"github.com/gkekit/gkekit/internal/reportjson"
	"github.com/gkekit/gkekit/internal/toolchain"
)

func init() { register(newInfoCommand) }

// engineInfo is what gke info prints.
type engineInfo struct {
	Engine       string              `json:"engine"`
	Name         string              `json:"name"`
	Version      string              `json:"version"`
	Author       string              `json:"author"`
	Architecture string              `json:"architecture"`
	Revision     int                 `json:"abi_revision"`
	MinSize      int                 `json:"min_size"`
	MaxSize      int                 `json:"max_size"`
	MaxThreads   int                 `json:"max_threads"`
	Features     []gkeabi.Feature    `json:"features"`
	Options      []reportjson.Option `json:"options"`
	declared     []gkeabi.Option
}

func newInfoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "info ENGINE",
		Short: "Describe an engine: architecture, features and options",
		Example: `  gke info dist/windows-386/refengine.dll
  gke info "gtp:gnugo --mode gtp" --json`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeEngines,
	}
	engines, asJSON := addEngineFlags(cmd), addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		source, err := engines.source(args[0])
		if err != nil {
			return err
		}
		engine, err := source.Open(cmd.Context())
		if err != nil {
			return err
		}
		defer engine.Close()
		// An engine that needs an option set before it starts must still list it.
		if err := prepare(cmd.Context(), engine); err != nil && source.Command() != "" {
			return err
		} else if err != nil {
			cmd.PrintErrf("gke: warning: %v\n", err)
		}
		info := describe(cmp.Or(source.Path(), registry.GTPPrefix+source.Command()), engine.Info())
		if *asJSON {
			return printJSON(cmd.OutOrStdout(), info)
		}
		return info.print(cmd.OutOrStdout())
	}
	return cmd
}

func describe(name string, info host.Info) engineInfo {
	out := engineInfo{
		Engine: name, Name: info.Name, Version: info.Version, Author: info.Author, Architecture: "gtp",
		Revision: info.Revision, MinSize: info.MinSize, MaxSize: info.MaxSize, MaxThreads: info.MaxThreads,
		Features: append([]gkeabi.Feature{}, info.Features...), Options: reportjson.Options(info.Options, nil), declared: info.Options,
	}
	if file, err := toolchain.Inspect(name); err == nil {
		out.Architecture = file.Target.String()
	}
	return out
}

func (i engineInfo) print(w io.Writer) error {
	title := paint(w, bold, strings.TrimSpace(i.Name+" "+i.Version))
	if i.Author != "" {
		title += ", by " + i.Author
	}
	var has, lacks []string
	for _, feature := range gkeabi.Features() {
		if slices.Contains(i.Features, feature) {
			has = append(has, string(feature))
		} else {
			lacks = append(lacks, string(feature))
		}
	}
	table := newTable(w)
	fmt.Fprintf(table, "%s\n\nArchitecture\t%s, gke revision %d\n", title, i.Architecture, i.Revision)
	fmt.Fprintf(table, "Boards\t%d to %d lines\nThreads\tup to %d\n", i.MinSize, i.MaxSize, i.MaxThreads)
	fmt.Fprintf(table, "Features\t%s\nLacks\t%s\n\nOptions (set with -o name=value)\n", wordList(has), wordList(lacks))
	for _, o := range i.declared {
		fmt.Fprintf(table, "  %s\t%s; default %q\n", o.Name, o.Accepts(), o.Default)
		if o.Help != "" {
			fmt.Fprintf(table, "\t%s\n", o.Help)
		}
	}
	return table.Flush()
}

// wordList joins words into lines that fit a table's second column.
func wordList(words []string) string {
	if len(words) == 0 {
		return "none"
	}
	var lines []string
	for line := range slices.Chunk(words, 6) {
		lines = append(lines, strings.Join(line, ", "))
	}
	return strings.Join(lines, ",\n\t")
}
