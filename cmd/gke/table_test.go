package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestATableAllowsForWideCharacters(t *testing.T) {
	var out strings.Builder
	table := newTable(&out)
	fmt.Fprint(table, "围棋\t1\nGo\t2\n")
	require.NoError(t, table.Flush())
	assert.Equal(t, "围棋  1\nGo    2\n", out.String())
}
