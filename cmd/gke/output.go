package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/gkekit/gkekit/internal/outfile"
)

// printJSON writes one object on one line. It escapes what a textWriter would drop.
func printJSON(w io.Writer, value any) error {
	var line, escaped strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	for _, r := range line.String() {
		if steersTerminal(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	_, err := io.WriteString(w, escaped.String())
	return err
}

// save writes a file, and says so if it had to take another name.
func save(cmd *cobra.Command, file *outfile.File, data []byte) error {
	note, err := file.Save(data)
	if note != "" {
		cmd.PrintErrln("gke:", note)
	}
	return err
}

// isTerminal reports whether a person is watching w, on a screen that takes
// escape sequences.
func isTerminal(w io.Writer) bool {
	file, ok := unfiltered(w).(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" && enableEscapes(file)
}

// A color is the parameter of an ANSI escape sequence.
type color string

const (
	bold    color = "1"
	faint   color = "2"
	inverse color = "7"
	red     color = "31"
	green   color = "32"
	yellow  color = "33"
)

// paint colors text if w is a terminal and NO_COLOR is not set.
func paint(w io.Writer, c color, text string) string {
	if !isTerminal(w) || os.Getenv("NO_COLOR") != "" {
		return text
	}
	return ownEscape + string(c) + "m" + text + ownEscape + "0m"
}

// newProgressBar returns a bar that shows only if w is a terminal, and wipes
// itself when finished. A total of -1 gives a spinner.
func newProgressBar(w io.Writer, total int, description string) *progressbar.ProgressBar {
	return progressbar.NewOptions(total,
		progressbar.OptionSetWriter(unfiltered(w)),
		progressbar.OptionSetVisibility(isTerminal(w)),
		progressbar.OptionSetDescription(printable(description)),
		progressbar.OptionSetWidth(24),
		progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionUseANSICodes(true),
		progressbar.OptionClearOnFinish(),
	)
}
