package gkeabi

import (
	"io/fs"
	"path"
	"strconv"
	"strings"
)

// containerMemory returns what the process's control groups still allow. Past
// that the kernel kills it, however much the machine has.
func containerMemory(root fs.FS) int64 {
	read := func(parts ...string) string {
		text, _ := fs.ReadFile(root, path.Join(parts...)) // what is not there sets no limit
		return string(text)
	}
	left := int64(unlimited)
	for line := range strings.Lines(read("proc/self/cgroup")) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(line, ":")
		mount, limit, usage, cache := "sys/fs/cgroup", "memory.max", "memory.current", "inactive_file "
		if controllers == "memory" { // version 1
			mount, limit, usage, cache = mount+"/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file "
		} else if controllers != "" {
			continue
		}
		// A container sees its own group at the top, and the path may lead nowhere.
		for group = path.Join("/", group); ; group = path.Dir(group) {
			if most := firstNumber(read(mount, group, limit)); 0 < most && most < unlimited {
				_, reclaimable, _ := strings.Cut(read(mount, group, "memory.stat"), "\n"+cache)
				left = min(left, max(most-firstNumber(read(mount, group, usage))+firstNumber(reclaimable), 0))
			}
			if group == "/" {
				break
			}
		}
	}
	return left
}

func firstNumber(text string) int64 {
	for word := range strings.FieldsSeq(text) {
		n, _ := strconv.ParseInt(word, 10, 64) // "max" is 0
		return n
	}
	return 0
}
