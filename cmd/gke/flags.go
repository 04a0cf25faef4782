package main

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// requestFlags are the flags that shape a request, the same in every command.
type requestFlags struct {
	threads int
	time    time.Duration
	nodes   int64
	seed    uint32
	rules   rulesFlag
}

func addRequestFlags(cmd *cobra.Command) *requestFlags {
	f := addLimitFlags(cmd)
	cmd.Flags().Var(&f.rules, "rules", "japanese, chinese, aga, nz or tromp-taylor")
	completeWords(cmd, "rules", "japanese", "chinese", "aga", "nz", "tromp-taylor")
	return f
}

// addLimitFlags is addRequestFlags for a command whose input has the rules.
func addLimitFlags(cmd *cobra.Command) *requestFlags {
	f, flags := new(requestFlags), cmd.Flags()
	flags.IntVar(&f.threads, "threads", 0, "threads to offer the engine (default: one for each CPU)")
	flags.DurationVar(&f.time, "time", 0, "time for each position, such as 500ms or 2s (default: the engine's own)")
	flags.Int64Var(&f.nodes, "nodes", 0, "nodes or playouts for each position")
	flags.Uint32Var(&f.seed, "seed", 0, "seed of the random choices")
	return f
}

// request returns a request with the flags' threads, limits and seed.
func (f *requestFlags) request() (gkeabi.Request, error) {
	if f.threads < 0 || f.time < 0 || f.nodes < 0 {
		return gkeabi.Request{}, usageErrorf("--threads, --time and --nodes cannot be negative")
	}
	return gkeabi.Request{Threads: f.threads, Seed: f.seed, Limits: gkeabi.Limits{Time: f.time, Nodes: f.nodes}}, nil
}

// chosenSeed returns the seed if the user gave one. Without one, games should differ.
func (f *requestFlags) chosenSeed(cmd *cobra.Command) *uint32 {
	if cmd.Flags().Changed("seed") {
		return &f.seed
	}
	return nil
}

// A rulesFlag is a rule set by name. It is a pflag.Value.
type rulesFlag struct {
	name  string
	rules goban.Rules
}

func (r *rulesFlag) String() string { return r.name }
func (r *rulesFlag) Type() string   { return "name" }

func (r *rulesFlag) Set(name string) (err error) {
	r.name = name
	r.rules, err = goban.ParseRules(name)
	return err
}

// or returns the flag's rules if it was given, and else the fallback.
func (r *rulesFlag) or(fallback goban.Rules) goban.Rules {
	if r.name == "" {
		return fallback
	}
	return r.rules
}

func addJSONFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print one JSON object a line, for programs")
}

// completeWords lets the shell complete a flag's value.
func completeWords(cmd *cobra.Command, flag string, words ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}
