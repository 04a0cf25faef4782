package gtpengine

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A File is a part of a command line that may name a file.
type File struct {
	Name      string // tells it from the others
	Path, Dir string // as written, and where it starts if it is relative
	Flag      string // the flag or key that it is the value of
}

// Files lists what may be a file in a value of the option command. The program
// comes first, with no Path if it cannot be found.
func Files(command, libraryDir string) []File {
	line, _ := findCommand(command, libraryDir) // starting it tells of errors
	files := []File{{Name: "program", Path: line.path}}
	if line.dir != "" {
		files = append(files, File{Name: commandFile, Path: filepath.Join(line.dir, commandFile)})
	}
	flag := ""
	for _, word := range line.args {
		if !strings.Contains(word, "=") {
			files = append(files, File{word, word, line.dir, flag})
		}
		// As in --model=b10.bin.gz, and Pachi's threads=1,book=book.dat.
		for part := range strings.SplitSeq(word, ",") {
			if key, value, ok := strings.Cut(part, "="); ok {
				files = append(files, File{value, value, line.dir, key})
			}
		}
		if flag = ""; strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
			flag = word
		}
	}
	return files
}

// Absolute returns a command line that runs the same program on the same files in
// any folder.
func Absolute(command string) string {
	line, err := findCommand(command, "")
	if err != nil {
		return command
	}
	words, changed := append([]string{line.path}, line.args...), false
	if onPath, err := exec.LookPath(filepath.Base(line.path)); err == nil && onPath == line.path {
		words[0] = filepath.Base(line.path) // it follows PATH
	} else {
		changed = !strings.Contains(command, line.path)
	}
	absolute := func(word string) string {
		if info, err := os.Stat(word); err != nil || info.IsDir() || filepath.IsAbs(word) {
			return word
		}
		changed = true
		word, _ = filepath.Abs(word) // it has just been found
		return word
	}
	for i, word := range words {
		if i > 0 {
			parts := strings.Split(absolute(word), ",")
			for j, part := range parts {
				if key, value, ok := strings.Cut(part, "="); ok {
					parts[j] = key + "=" + absolute(value)
				}
			}
			word = strings.Join(parts, ",")
		}
		if words[i] = word; strings.Contains(word, `"`) {
			words[i] = "'" + word + "'"
		} else if word == "" || strings.ContainsAny(word, " \t'") {
			words[i] = `"` + word + `"`
		}
	}
	if !changed {
		return command
	}
	return strings.Join(words, " ")
}
