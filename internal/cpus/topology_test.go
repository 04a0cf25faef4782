package cpus

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// core returns a SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX as winnt.h lays it out.
func core(wordSize int, class byte, group uint16, mask uint64) []byte {
	record := make([]byte, 32+wordSize+8)
	binary.LittleEndian.PutUint32(record[4:], uint32(len(record)))
	record[9], record[30] = class, 1
	copy(record[32:], binary.LittleEndian.AppendUint64(nil, mask)[:wordSize])
	binary.LittleEndian.PutUint16(record[32+wordSize:], group)
	return record
}

func TestWindowsTakesWholeFastCoresFirst(t *testing.T) {
	for _, word := range []int{4, 8} {
		// Two efficient cores, then two fast ones with two threads each.
		var records []byte
		for _, c := range [][2]uint64{{0, 0x1}, {0, 0x2}, {1, 0xc}, {1, 0x30}} {
			records = append(records, core(word, byte(c[0]), 0, c[1])...)
		}
		assert.Equal(t, []int{2, 4, 0, 1, 3, 5}, bestFirst(windowsProcessors(records, word)))
		assert.Len(t, windowsProcessors(records[:len(records)-1], word), 4, "a record that is cut short")
	}
}

func TestWindowsSpansProcessorGroups(t *testing.T) {
	var records []byte
	for i := range 64 {
		records = append(records, core(8, 0, uint16(i/32), 3<<(i%32*2))...)
	}
	order := bestFirst(windowsProcessors(records, 8))
	assert.Len(t, order, 128)
	for i, cpu := range order {
		assert.Equal(t, i%64*2+i/64, cpu)
	}
}

func TestLinuxTakesWholeFastCoresFirst(t *testing.T) {
	order := func(files map[string][]string, atoms string, allowed ...int) []int {
		devices := fstest.MapFS{"cpu_atom/cpus": {Data: []byte(atoms + "\n")}}
		for name, values := range files {
			for cpu, value := range values {
				devices[fmt.Sprintf("system/cpu/cpu%d/%s", cpu, name)] = &fstest.MapFile{Data: []byte(value + "\n")}
			}
		}
		var all []processor
		for _, cpu := range allowed {
			all = append(all, linuxProcessor(devices, cpu))
		}
		return bestFirst(all)
	}
	hybrid := map[string][]string{"topology/thread_siblings_list": {"0", "1", "2-3", "2-3", "4-5", "4-5"}}
	assert.Equal(t, []int{2, 4, 0, 1, 3, 5}, order(hybrid, "0-1", 0, 1, 2, 3, 4, 5))
	assert.Equal(t, []int{3, 4, 5}, order(hybrid, "0-1", 3, 4, 5), "under taskset")
	assert.Equal(t, []int{1, 0, 3, 2}, order(map[string][]string{
		"topology/thread_siblings_list": {"0,2", "1,3", "0,2", "1,3"},
		"cpu_capacity":                  {"1024", "1024", "1024", "1024"},
		"cpufreq/cpuinfo_max_freq":      {"3300000", "5100000", "3300000", "5100000"},
	}, "", 0, 1, 2, 3))
	assert.Equal(t, []int{2, 0, 1}, order(map[string][]string{"cpu_capacity": {"446", "446", "1024"}}, "", 0, 1, 2))
	assert.Equal(t, []int{0, 1}, order(nil, "", 0, 1))
}

// Linux 6.12 said this under qemu, of two sockets with two cores of two threads.
func TestRecordedSysfs(t *testing.T) {
	text, err := os.ReadFile("testdata/sysfs.txt")
	require.NoError(t, err)
	devices := fstest.MapFS{}
	for line := range strings.Lines(string(text)) {
		path, value, _ := strings.Cut(line, ":")
		devices[path] = &fstest.MapFile{Data: []byte(value)}
	}
	var all []processor
	for cpu := range 8 {
		all = append(all, linuxProcessor(devices, cpu))
	}
	assert.Equal(t, []int{0, 2, 4, 6, 1, 3, 5, 7}, bestFirst(all))
}

// Wine 8.0 gave these to a 32-bit and a 64-bit program, on two plain cores.
func TestRecordedProcessorInformation(t *testing.T) {
	for _, word := range []int{4, 8} {
		text, err := os.ReadFile(fmt.Sprintf("testdata/cores-%d.hex", word))
		require.NoError(t, err)
		records, err := hex.DecodeString(strings.TrimSpace(string(text)))
		require.NoError(t, err)
		assert.Equal(t, []processor{{0, "0", 0}, {1, "1", 0}}, windowsProcessors(records, word))
	}
}
