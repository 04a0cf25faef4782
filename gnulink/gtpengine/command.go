package gtpengine

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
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

// findCommand takes the option's text, or else the file in the library's folder.
func findCommand(text, libraryDir string) (commandLine, error) {
	var command commandLine
	if strings.TrimSpace(text) == "" {
		path := filepath.Join(libraryDir, commandFile)
		var err error
		if text, err = readCommandFile(path); errors.Is(err, fs.ErrNotExist) {
			return command, fmt.Errorf("no GTP program to run: set the option command, or write its command line into %s", path)
		} else if err != nil {
			return command, fmt.Errorf("%s: %w", path, err)
		}
		command.dir = libraryDir
	}
	words, err := splitWords(text)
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
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxCommandFile+1))
	if err != nil {
		return "", err
	} else if len(data) > maxCommandFile {
		return "", errors.New("the file is larger than 64 KiB")
	}
	var lines []string
	for _, line := range strings.FieldsFunc(decodeText(data), func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	if len(lines) != 1 {
		return "", fmt.Errorf("want one command line, found %d (a comment starts with #)", len(lines))
	}
	return lines[0], nil
}

// decodeText reads what Notepad and PowerShell save: UTF-8, marked UTF-16, or
// the system's old encoding.
func decodeText(data []byte) string {
	var order binary.ByteOrder
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		order = binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		order = binary.BigEndian
	case utf8.Valid(data):
		return strings.TrimPrefix(string(data), "\ufeff")
	default:
		return decodeLegacy(data)
	}
	var units []uint16
	for data = data[2:]; len(data) >= 2; data = data[2:] {
		units = append(units, order.Uint16(data))
	}
	return string(utf16.Decode(units))
}

// splitWords splits a command line at spaces outside quotes. No shell is
// involved. Backslashes and an apostrophe inside a word stay, for the sake of
// C:\Users\O'Neil, but outside Windows a backslash protects a space.
func splitWords(line string) ([]string, error) {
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
