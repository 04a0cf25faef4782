package main

import (
	"io"
	"strings"

	"github.com/gkekit/gkekit/cmd/gke/internal/draw"
)

// A table aligns cells that end in tabs, also those in Chinese, Japanese or Korean.
type table struct {
	strings.Builder
	out io.Writer
}

func newTable(out io.Writer) *table { return &table{out: out} }

// Flush prints what has been written since the last call.
func (t *table) Flush() error {
	defer t.Reset()
	_, err := io.WriteString(t.out, draw.Align(t.String()))
	return err
}
