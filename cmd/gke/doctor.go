package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/internal/toolchain"
)

func init() { register(newDoctorCommand) }

func newDoctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check Go, the compilers and Wine, and say how to install what is missing",
		Long: `Check all that gke build and gke verify need, and print the command that fixes
each problem. The first run makes the kit's own Wine prefix, which takes a while.`,
		Example: "  gke doctor",
		Args:    cobra.NoArgs,
	}
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (failed error) {
		for _, check := range toolchain.Checks() {
			line := diagnose(cmd.Context(), check)
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			if !line.OK {
				failed = errReported
			}
			w := cmd.OutOrStdout()
			switch {
			case *asJSON:
				if err := printJSON(w, line); err != nil {
					return err
				}
			case line.OK:
				fmt.Fprintf(w, "%s %-26s %s\n", paint(w, green, "ok  "), line.Check, line.Detail)
			default:
				fmt.Fprintf(w, "%s %-26s %s\n", paint(w, red, "fail"), line.Check, strings.ReplaceAll(line.Detail, "\n", "\n     "))
				if line.Remedy != "" {
					fmt.Fprintf(w, "     To fix it: %s\n", paint(w, bold, line.Remedy))
				}
			}
		}
		return failed
	}
	return cmd
}

type diagnosis struct {
	Check  string `json:"check"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
}

func diagnose(ctx context.Context, check toolchain.Check) diagnosis {
	found, err := check.Run(ctx)
	if missing, ok := errors.AsType[*toolchain.MissingTool](err); ok {
		return diagnosis{check.Name, false, missing.Problem, missing.Remedy}
	} else if err != nil {
		return diagnosis{Check: check.Name, Detail: err.Error()}
	}
	return diagnosis{Check: check.Name, OK: true, Detail: found}
}
