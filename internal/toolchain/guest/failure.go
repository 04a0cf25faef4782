package guest

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// causes are what a failed build may have printed, the most telling first. Each
// has a remedy, and perhaps another for Windows.
var causes = []struct {
	line            *regexp.Regexp
	remedy, windows string
}{
	{regexp.MustCompile(`gke: .*|To fix it: .*`), "", ""},
	{
		regexp.MustCompile(`\S*: fatal error: .*No such file.*|cannot find -l.*`),
		"If the build makes that file, give --make the targets that do. If it is a library's, install that, or switch off the part that needs it.",
		"If the build makes that file, give --make the targets that do. Or else switch off the part that needs it, " +
			"or choose the engine's settings for Windows: --make sees $GKE_OS, which is windows or linux.",
	},
	{
		regexp.MustCompile(`[^\s:]*:?(\([^)]*\): )?(undefined reference to|multiple definition of) .*`),
		"Name the missing library, or leave out the file that is too many, in --make.",
		"Choose the engine's settings for Windows in --make, where $GKE_OS is windows or linux, or name a missing library there.",
	},
	{
		regexp.MustCompile(`\S*: (fatal )?error: .*|CMake Error.*\n.*`),
		"The engine's own build must work with GCC: give --make the command and flags that it needs.",
		"The engine's own build must work with mingw-w64: give --make the flags that it needs, where $GKE_OS is windows or linux.",
	},
	{regexp.MustCompile(`[^\s:]+: (command )?not found|make.*: [^\s:]+: No such file or directory`), "Install that program, or correct --make.", ""},
	{regexp.MustCompile(`\*\*\* .*`), "Give --make the command that builds the engine in its own folder.", ""},
}

var linkerPath = regexp.MustCompile(`\S*/([\w-]*ld: )`)

// failure shows the lines that matter, and keeps the whole output in the cache.
func (b Build) failure(s *setup, output []byte, err error) error {
	output = bytes.ReplaceAll(output, []byte("collect2: error: ld returned 1 exit status"), nil) // which never says why
	text := linkerPath.ReplaceAllString(strings.ReplaceAll(string(output), s.tree()+"/", ""), "$1")
	lines := strings.Split(strings.TrimSpace(text), "\n")
	lines, remedy := lines[max(len(lines)-3, 0):], "Give --make the command that builds the engine in its own folder."
	for _, cause := range causes {
		if found := cause.line.FindAllString(text, -1); found != nil {
			lines, remedy = slices.Compact(found), cause.remedy
			if s.windows() && cause.windows != "" {
				remedy = cause.windows + "\nTo do without Windows, add --target linux-amd64."
			}
			break
		}
	}
	message := ""
	for _, line := range lines[:min(len(lines), 3)] {
		message += fmt.Sprintf("\n    %.300s", strings.ReplaceAll(line, "\n", " "))
	}
	if remedy != "" {
		message += "\n" + remedy
	}
	if cache, err := toolchain.CacheDir(); err == nil {
		path := filepath.Join(cache, "logs", b.Name+"-"+b.Target.String()+".log")
		if cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), atomicfile.WriteMode(path, output, 0o600)) == nil {
			message += "\nThe whole output is in " + path
		}
	}
	return fmt.Errorf("the build for %v failed (%w):%s", b.Target, err, message)
}
