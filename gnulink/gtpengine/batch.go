package gtpengine

import (
	"errors"
	"path/filepath"
	"strings"
)

func isBatchFile(path string) bool {
	ending := strings.ToLower(filepath.Ext(path))
	return ending == ".bat" || ending == ".cmd"
}

// batchLine returns the command line on which cmd.exe runs a batch file. Windows
// would make one itself, from which cmd.exe strips the wrong quotes when both the
// path and an argument have some. With /s it strips just the outermost pair.
func batchLine(words []string) (string, error) {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; i == 0 || word == "" || strings.ContainsAny(word, " \t\"&|<>^(),;=") {
			quoted[i] = `"` + strings.ReplaceAll(word, `"`, `""`) + `"`
		}
	}
	line := strings.Join(quoted, " ")
	if strings.Count(line, "%") > 1 || strings.ContainsAny(line, "\r\n") {
		return "", errors.New("cmd.exe would not pass two % signs or a line break on to a batch file as they are")
	}
	return `cmd.exe /d /v:off /s /c "` + line + `"`, nil
}
