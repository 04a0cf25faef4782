//go:build !amd64

package loader

// 32-bit Go has no continue handlers.
func letLibrariesResume() {}
