package cpus

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
)

// A processor is one logical CPU.
type processor struct {
	number int
	core   string // the same for those that share a physical core
	speed  int64  // only to compare: more is faster
}

// bestFirst orders CPUs for pinning: one of each physical core, fast cores before
// slow ones, and only then the cores' further hardware threads.
func bestFirst(all []processor) []int {
	seen, rank := map[string]int{}, map[int]int{}
	for _, p := range all {
		rank[p.number] = seen[p.core]
		seen[p.core]++
	}
	var numbers []int
	for _, p := range slices.SortedStableFunc(slices.Values(all), func(a, b processor) int {
		return cmp.Or(cmp.Compare(rank[a.number], rank[b.number]), cmp.Compare(b.speed, a.speed))
	}) {
		numbers = append(numbers, p.number)
	}
	return numbers
}

// linuxProcessor reads what /sys/devices says of a CPU. Where it says nothing,
// each CPU counts as a core of the same speed.
func linuxProcessor(devices fs.FS, number int) processor {
	read := func(name string) string {
		text, _ := fs.ReadFile(devices, fmt.Sprintf("system/cpu/cpu%d/%s", number, name))
		return strings.TrimSpace(string(text))
	}
	p := processor{number: number, core: cmp.Or(read("topology/thread_siblings_list"), strconv.Itoa(number))}
	// Many kernels give every x86 core the same capacity, so the clock decides ties.
	capacity, _ := strconv.ParseInt(read("cpu_capacity"), 10, 32)
	kilohertz, _ := strconv.ParseInt(read("cpufreq/cpuinfo_max_freq"), 10, 32)
	p.speed = capacity<<32 | kilohertz
	if efficient, _ := fs.ReadFile(devices, "cpu_atom/cpus"); listHas(string(efficient), number) {
		p.speed -= 1 << 60
	}
	return p
}

// listHas reads a list such as "0-3,8".
func listHas(list string, number int) bool {
	for part := range strings.SplitSeq(strings.TrimSpace(list), ",") {
		first, last, _ := strings.Cut(part, "-")
		low, err := strconv.Atoi(first)
		high, _ := strconv.Atoi(cmp.Or(last, first))
		if err == nil && low <= number && number <= high {
			return true
		}
	}
	return false
}

// groupSize is the most CPUs in a processor group of Windows. We number a CPU
// group*groupSize + its bit in the group's mask.
const groupSize = 64

// windowsProcessors reads the records that GetLogicalProcessorInformationEx gives
// for RelationProcessorCore, in a process whose masks have wordSize bytes.
func windowsProcessors(records []byte, wordSize int) (all []processor) {
	const sizeAt, efficiencyClassAt, maskAt = 4, 9, 32 // a core lies in one group
	for len(records) >= maskAt+wordSize+2 {
		size := int(binary.LittleEndian.Uint32(records[sizeAt:]))
		if size < maskAt || size > len(records) {
			break
		}
		group, core := int(binary.LittleEndian.Uint16(records[maskAt+wordSize:])), strconv.Itoa(len(all))
		for bit := range 8 * wordSize {
			p := processor{group*groupSize + bit, core, int64(records[efficiencyClassAt])}
			// A 32-bit process sees a large group's upper half folded onto the lower.
			known := slices.ContainsFunc(all, func(other processor) bool { return other.number == p.number })
			if records[maskAt+bit/8]&(1<<(bit%8)) != 0 && !known {
				all = append(all, p)
			}
		}
		records = records[size:]
	}
	return all
}
