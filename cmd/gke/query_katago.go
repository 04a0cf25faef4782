package main

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/textfile"
)

// fromKataGo turns KataGo's command line, "analysis -config FILE -model FILE", into
// that of gke query. It may also follow "query ENGINE", as a script would put it.
func fromKataGo(args []string) []string {
	i := slices.Index(args, "analysis")
	if i < 0 || i > 0 && args[0] != "query" || i+1 == len(args) || !strings.HasPrefix(args[i+1], "-") {
		return args
	}
	out := append([]string{"query"}, args[min(i, 1):i]...)
	for _, arg := range args[i+1:] {
		switch arg {
		case "-analysis-threads":
			arg = "--jobs"
		case "-config", "-override-config", "-model", "-human-model", "-quit-without-waiting", "-help":
			arg = "-" + arg
		}
		out = append(out, arg)
	}
	return out
}

// kataGoFlags are those with which boards start KataGo.
type kataGoFlags struct {
	model, humanModel  string
	configs, overrides []string
}

func addKataGoFlags(cmd *cobra.Command) *kataGoFlags {
	f, flags := new(kataGoFlags), cmd.Flags()
	flags.StringVar(&f.model, "model", "", "a `file` for the engine's option network; without an ENGINE, a network for neural or a library")
	flags.StringArrayVar(&f.configs, "config", nil, "KataGo's configuration `file`, for the limits and the side that no flag gives")
	flags.StringArrayVar(&f.overrides, "override-config", nil, "`key=value,...` to use in place of that file's")
	flags.StringVar(&f.humanModel, "human-model", "", "a `file` for the engine's option human_network")
	return f
}

// configure sets the flags that the user has left to KataGo's configuration.
func (f *kataGoFlags) configure(cmd *cobra.Command) error {
	var lines []string
	for _, path := range f.configs {
		text, err := textfile.Read(path, 1<<20)
		if err != nil {
			return err
		}
		lines = append(lines, "reportAnalysisWinratesAs = sidetomove") // KataGo's default
		lines = append(lines, strings.Split(text, "\n")...)
	}
	values := map[string]string{}
	for _, line := range append(lines, strings.Split(strings.Join(f.overrides, ","), ",")...) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, "=")
		values[strings.TrimSpace(key)] = strings.Trim(strings.TrimSpace(value), `"`)
	}
	if seconds, err := strconv.ParseFloat(values["maxTime"], 64); err == nil {
		values["maxTime"] = fmt.Sprintf("%.3fs", math.Min(seconds, 1e6)) // 1e20 is KataGo's "no limit"
	}
	// Its counts of threads are for a GPU, and would only crowd the CPUs.
	for key, flag := range map[string]string{"maxVisits": "nodes", "maxTime": "time", "reportAnalysisWinratesAs": "winrates"} {
		if value := values[key]; value != "" && !cmd.Flags().Changed(flag) && cmd.Flags().Set(flag, value) != nil {
			return fmt.Errorf("in KataGo's configuration, %s cannot be %.40q", key, value)
		}
	}
	return nil
}

// source returns the engine that the argument, if any, and the model stand for.
func (f *kataGoFlags) source(engines *engineFlags, args []string) (host.Source, error) {
	engine, network := append(args, "")[0], f.model
	if engine == "" && slices.Contains(libraryFiles, strings.TrimPrefix(strings.ToLower(filepath.Ext(network)), ".")) {
		engine, network = network, ""
	}
	source, err := engines.source(cmp.Or(engine, "neural"))
	models := map[string]string{"network": network, "human_network": f.humanModel}
	maps.DeleteFunc(models, func(option, path string) bool { return path == "" || engines.options[option] != "" })
	if err != nil || len(models) == 0 {
		return source, err
	}
	// A board insists on a model, also for an engine that has no use for one.
	opened, err := source.Open(engines.cmd.Context())
	if err != nil {
		return source, err
	}
	defer opened.Close()
	maps.DeleteFunc(models, func(option, _ string) bool {
		_, lacks := opened.Info().Option(option)
		return lacks != nil
	})
	if f.humanModel != "" && models["human_network"] == "" && engines.options["human_network"] == "" {
		warner(engines.cmd)("the engine takes no human model, so that is ignored")
	}
	return source.With(host.WithOptions(models)), nil
}
