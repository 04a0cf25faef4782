//go:build !linux && !windows

package cpus

// Other systems have no pinning.

func allowed() []int { return nil }

func claim(int) (release func(), ok bool) { return nil, false }

func pin(int) (unpin func() bool) { return func() bool { return true } }
