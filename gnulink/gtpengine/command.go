package gtpengine

import (
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"

	"github.com/gkekit/gkekit/internal/textfile"
)

const (
	commandFile    = "gtplink.txt"
	maxCommandFile = 64 << 10
)

// A commandLine is a program that was found, and how to run it.
type commandLine struct {
	path string
	args []string
	dir  string // empty for the host's working folder
}

func (c commandLine) start() (*process, error) { return start(c) }

// findCommand takes the option's text, or else the file in the library's folder.
func findCommand(text, libraryDir string) (commandLine, error) {
	var command commandLine
	if strings.TrimSpace(text) == "" {
		path := filepath.Join(libraryDir, commandFile)
		var err error
		if text, err = readCommandFile(path); errors.Is(err, fs.ErrNotExist) {
			return command, fmt.Errorf("no GTP program to run: set the option command, or write its command line into %s", path)
		} else if err != nil {
			return command, err
		}
		command.dir = libraryDir
	}
	words, err := SplitWords(text)
	if err != nil {
		return command, err
	}
	// People leave "C:\Program Files\..." without quotes, so try longer and longer names.
	for n := 1; n <= min(len(words), 16); n++ {
		if command.path = findProgram(strings.Join(words[:n], " "), command.dir, libraryDir); command.path != "" {
			command.args = words[n:]
			return command, nil
		}
	}
	command.args = words // a DLL under Wine may find what its host cannot
	return command, fmt.Errorf("cannot find the GTP program %.200q, or it is not executable", words[0])
}

// findProgram looks in the working folder, on the PATH and beside the library.
func findProgram(name, workDir, libraryDir string) string {
	places := []string{name}
	if beside := filepath.Join(libraryDir, name); libraryDir != "" && !filepath.IsAbs(name) {
		places = []string{name, beside}
		if workDir != "" {
			places = []string{beside, name}
		}
	}
	for _, place := range places {
		path, err := exec.LookPath(place)
		if err != nil && isForeign(place) {
			path, err = place, nil
		}
		if err == nil {
			if path, err = filepath.Abs(path); err == nil {
				return path
			}
		}
	}
	return ""
}

// readCommandFile returns the one line that is neither blank nor a comment.
func readCommandFile(path string) (string, error) {
	text, err := textfile.Read(path, maxCommandFile)
	if err != nil {
		return "", err
	}
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	if len(lines) != 1 {
		return "", fmt.Errorf("%s: want one command line, found %d (a comment starts with #)", path, len(lines))
	}
	return lines[0], nil
}

// SplitWords splits a command line at spaces outside quotes. No shell is
// involved. Backslashes and an apostrophe inside a word stay, for the sake of
// C:\Users\O'Neil, but outside Windows a backslash protects a space.
func SplitWords(line string) ([]string, error) {
	var words []string
	var word strings.Builder
	var quote byte
	inWord := false
	for i := 0; i <= len(line); i++ {
		switch {
		case i == len(line) && quote != 0:
			return nil, fmt.Errorf("the GTP command lacks a closing %c", quote)
		case i == len(line) || quote == 0 && line[i] <= unicode.MaxASCII && unicode.IsSpace(rune(line[i])):
			if inWord {
				words = append(words, word.String())
			}
			word.Reset()
			inWord = false
			continue
		case quote != 0 && line[i] == quote:
			quote = 0
		case quote == 0 && (line[i] == '"' || line[i] == '\'' && (!inWord || line[i-1] == '=')):
			quote = line[i]
		case quote == 0 && runtime.GOOS != "windows" && strings.HasPrefix(line[i:], `\ `):
			i++
			fallthrough
		default:
			word.WriteByte(line[i])
		}
		inWord = true
	}
	return words, nil
}
