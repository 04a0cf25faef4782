package instance

import "errors"

// Go cannot sample the CPU here, and the code for profiles would be a tenth of a download.
func startProfiles(_, _ string) (write func() error, err error) {
	return nil, errors.New("a .wasm writes no profile: use the browser's profiler, or a native library")
}
