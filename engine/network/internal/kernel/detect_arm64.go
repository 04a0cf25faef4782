package kernel

// Every arm64 processor that Go runs on has NEON.
func hasVectors() bool { return true }
