//go:build amd64 || 386

package kernel

func cpuid(leaf uint32) (a, b, c uint32)
func xgetbv() uint32

func hasVectors() bool {
	const (
		fmaOSXSaveAVX = 1<<12 | 1<<27 | 1<<28
		avx2          = 1 << 5
		savesYMM      = 6
	)
	if leaves, _, _ := cpuid(0); leaves < 7 {
		return false
	}
	_, _, basic := cpuid(1)
	_, extended, _ := cpuid(7)
	return basic&fmaOSXSaveAVX == fmaOSXSaveAVX && extended&avx2 != 0 && xgetbv()&savesYMM == savesYMM
}
