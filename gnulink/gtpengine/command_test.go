package gtpengine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSplitWords(t *testing.T) {
	for line, want := range map[string][]string{
		` a  "b c"	'd "e"' "" `:                   {"a", "b c", `d "e"`, ""},
		`"C:\Program Files\k.exe" C:\O'Neil\n.gz`: {`C:\Program Files\k.exe`, `C:\O'Neil\n.gz`},
		`my\ go --x='a b' $(id) ; *`:              {"my go", "--x=a b", "$(id)", ";", "*"},
		"voilà 囲碁":                                {"voilà", "囲碁"},
	} {
		got, err := SplitWords(line)
		assert.NoError(t, err)
		assert.Equal(t, want, got)
	}
	_, err := SplitWords(`a "b`)
	assert.ErrorContains(t, err, `closing "`)
}

// folderWithProgram returns a folder that holds an executable "my go".
func folderWithProgram(t *testing.T) (dir, program string) {
	dir = t.TempDir()
	program = filepath.Join(dir, "my go")
	require.NoError(t, os.WriteFile(program, nil, 0o700))
	return dir, program
}

func TestPathsWithSpaces(t *testing.T) {
	dir, program := folderWithProgram(t)
	for _, line := range []string{`"` + program + `" -x`, program + " -x", "my go -x"} {
		command, err := findCommand(line, dir)
		assert.NoError(t, err)
		assert.Equal(t, commandLine{path: program, args: []string{"-x"}}, command)
	}
	_, err := findCommand("no-such-engine -x", dir)
	assert.ErrorContains(t, err, `cannot find the GTP program "no-such-engine"`)
}

func TestCommandFile(t *testing.T) {
	dir, program := folderWithProgram(t)
	_, err := findCommand("", dir)
	assert.ErrorContains(t, err, filepath.Join(dir, "gtplink.txt"))

	find := func(content string) (commandLine, error) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, commandFile), []byte(content), 0o600))
		return findCommand("", dir)
	}
	const line = `"my go" -x`
	wide := strings.Join(strings.Split(line, ""), "\x00")
	for _, content := range []string{
		line, "\ufeff" + line + "\r\n", "# KataGo\r\r  " + line + "  \r", "\xff\xfe" + wide + "\x00", "\xfe\xff\x00" + wide,
	} {
		command, err := find(content)
		assert.NoError(t, err)
		assert.Equal(t, commandLine{path: program, args: []string{"-x"}, dir: dir}, command)
	}
	for content, want := range map[string]string{
		"": "found 0", "a\nb": "found 2", strings.Repeat("a", maxCommandFile+1): "larger than 64 KiB",
	} {
		_, err := find(content)
		assert.ErrorContains(t, err, want)
	}
}
