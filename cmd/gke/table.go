package main

import (
	"io"
	"strings"
	"text/tabwriter"

	"github.com/rivo/uniseg"
)

// A table aligns cells that end in tabs, also those in Chinese, Japanese or Korean.
type table struct {
	strings.Builder
	out io.Writer
}

func newTable(out io.Writer) *table { return &table{out: out} }

// Flush prints what has been written since the last call.
func (t *table) Flush() error {
	const filler = "\uffff" // tabwriter counts characters, so a wide one gets a second
	var filled, aligned strings.Builder
	for _, c := range t.String() {
		if filled.WriteRune(c); uniseg.StringWidth(string(c)) == 2 {
			filled.WriteString(filler)
		}
	}
	t.Reset()
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	_, _ = io.WriteString(w, filled.String()) // a strings.Builder takes everything
	_ = w.Flush()
	_, err := io.WriteString(t.out, strings.ReplaceAll(aligned.String(), filler, ""))
	return err
}
