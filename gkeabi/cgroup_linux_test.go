package gkeabi

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
)

func TestContainerMemory(t *testing.T) {
	for want, files := range map[int64]map[string]string{
		unlimited: {"proc/self/cgroup": "0::/user.slice\n", "sys/fs/cgroup/user.slice/memory.max": "max\n"},
		450: { // the parent's limit is the tighter one
			"proc/self/cgroup":                 "0::/a/b\n",
			"sys/fs/cgroup/a/b/memory.max":     "2000\n",
			"sys/fs/cgroup/a/b/memory.current": "100\n",
			"sys/fs/cgroup/a/memory.max":       "1000\n",
			"sys/fs/cgroup/a/memory.current":   "600\n",
			"sys/fs/cgroup/a/memory.stat":      "anon 500\ninactive_file 50\nactive_file 7\n",
		},
		320: {
			"proc/self/cgroup":                           "5:cpu:/other\n4:memory:/docker/abc\n0::/\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "1000\n",
			"sys/fs/cgroup/memory/memory.usage_in_bytes": "700\n",
			"sys/fs/cgroup/memory/memory.stat":           "cache 30\ninactive_file 1\ntotal_inactive_file 20\n",
		},
	} {
		root := fstest.MapFS{}
		for name, text := range files {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		assert.Equal(t, want, containerMemory(root))
	}
}
