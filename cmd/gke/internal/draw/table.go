package draw

import (
	"regexp"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
)

var tabbedLines = regexp.MustCompile(`(?m)^.*\t.*(\n.*\t.*)*`)

// Align lays out each run of lines with tabs as a table, also in Chinese,
// Japanese or Korean.
func Align(text string) string {
	return tabbedLines.ReplaceAllStringFunc(text, func(lines string) string {
		t := table.NewWriter()
		t.SetStyle(table.Style{Box: table.BoxStyle{PaddingRight: "  "}})
		t.SuppressTrailingSpaces()
		for line := range strings.SplitSeq(lines, "\n") {
			var row table.Row
			for cell := range strings.SplitSeq(line, "\t") {
				row = append(row, cell)
			}
			t.AppendRow(row)
		}
		return t.Render()
	})
}
