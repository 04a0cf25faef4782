package instance

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/internal/textfile"
)

// logVariable names the log for a host that has no dialog for options.
const logVariable = "GKE_LOG_FILE"

// Configure returns d with the defaults that the user has set for the library or
// program at path: in NAME.ini beside it, and then by GKE_LOG_FILE.
func Configure(d gkeabi.Descriptor, path string) (gkeabi.Descriptor, error) {
	d, err := complete(d)
	if err != nil {
		return d, err
	}
	if err := readOptions(d, OptionFile(path)); err != nil {
		return d, err
	}
	if log := os.Getenv(logVariable); log != "" {
		if err := setDefault(d, gkeabi.LogFile, textfile.Unquote(log), "."); err != nil {
			return d, fmt.Errorf("%s: %w", logVariable, err)
		}
	}
	return d, nil
}

// OptionFile returns the NAME.ini of a library or program.
func OptionFile(path string) string {
	if ending := filepath.Ext(path); slices.Contains([]string{".dll", ".so", ".wasm", ".exe"}, strings.ToLower(ending)) {
		path = strings.TrimSuffix(path, ending)
	}
	return path + ".ini"
}

// readOptions takes only the section [options], so that an engine may keep
// settings of its own in the same file.
func readOptions(d gkeabi.Descriptor, path string) error {
	text, err := textfile.Read(path, 1<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	section := ""
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(cutComment(line))
		name, value, paired := strings.Cut(line, "=")
		name = strings.ToLower(strings.TrimSpace(name))
		_, known := findOption(d.Options, name)
		switch {
		case line == "":
		case line[0] == '[':
			section = strings.ToLower(strings.Trim(line, "[] \t"))
		case section != "options" && (section != "" || !known || !paired):
		case !paired:
			return fmt.Errorf("%s:%d: want name = value", path, i+1)
		default:
			if err := setDefault(d, name, textfile.Unquote(value), filepath.Dir(path)); err != nil {
				return fmt.Errorf("%s:%d: %w", path, i+1, err)
			}
		}
	}
	return nil
}

// cutComment drops all from a ; or # that begins a word outside quotes.
func cutComment(line string) string {
	quoted, inWord := false, false
	for i, c := range line {
		if (c == ';' || c == '#') && !quoted && !inWord {
			return line[:i]
		}
		quoted, inWord = quoted != (c == '"'), !unicode.IsSpace(c)
	}
	return line
}

// setDefault takes a relative path to start in dir.
func setDefault(d gkeabi.Descriptor, name, value, dir string) (err error) {
	i := slices.IndexFunc(d.Options, func(o gkeabi.Option) bool { return o.Name == name })
	if i < 0 {
		return noSuchOption(d, name)
	} else if !utf8.ValidString(value) {
		return fmt.Errorf("the value of option %s is not UTF-8", name)
	}
	option := &d.Options[i]
	if option.Type == gkeabi.TypePath && value != "" && !filepath.IsAbs(value) {
		if !os.IsPathSeparator(value[0]) {
			value = filepath.Join(dir, value)
		}
		if value, err = filepath.Abs(value); err != nil {
			return err
		}
	}
	if option.Default, err = option.Parse(value); err != nil {
		return err
	}
	return checkOption(*option)
}
