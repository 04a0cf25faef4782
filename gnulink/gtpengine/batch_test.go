package gtpengine

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBatchLineSurvivesCmdsQuoteStripping(t *testing.T) {
	assert.True(t, isBatchFile(`C:\Go\KATA.BAT`))
	assert.False(t, isBatchFile(`C:\Go\katago.exe`))

	line, err := batchLine([]string{`C:\My Engines\kata.bat`, "gtp", `D:\my nets\b10.gz`, "a&b", "", "50%"})
	require.NoError(t, err)
	assert.Equal(t, `cmd.exe /d /v:off /s /c ""C:\My Engines\kata.bat" gtp "D:\my nets\b10.gz" "a&b" "" 50%"`, line)

	_, err = batchLine([]string{"kata.bat", "%PATH%"})
	assert.ErrorContains(t, err, "% signs")
}
