//go:build !wasm

package instance

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"runtime/pprof"
	"sync"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/internal/profile"
	"github.com/gkekit/gkekit/internal/userdata"
)

// cpuProfile is the runtime's one CPU profile. It runs while any job asks for it.
var cpuProfile struct {
	sync.Mutex
	jobs    int
	running bytes.Buffer
	sums    map[string]*profile.Sum // by path
}

// startProfiles obeys the options cpu_profile and memory_profile. The function that
// it returns writes their files, and belongs before the job's end, after which the
// host may exit.
func startProfiles(cpuPath, memoryPath string) (write func() error, err error) {
	if cpuPath != "" {
		if err := joinCPUProfile(); err != nil {
			return nil, fmt.Errorf("option %s: %w", gkeabi.CPUProfile, err)
		}
	}
	return func() (err error) {
		if cpuPath != "" {
			err = leaveCPUProfile(cpuPath)
		}
		if memoryPath != "" {
			var file bytes.Buffer
			runtime.GC() // the profile is as of the last collection
			err = errors.Join(err, pprof.WriteHeapProfile(&file), atomicfile.WriteMode(memoryPath, file.Bytes(), userdata.FileMode))
		}
		return err
	}, nil
}

func joinCPUProfile() error {
	p := &cpuProfile
	p.Lock()
	defer p.Unlock()
	if p.jobs == 0 {
		if err := pprof.StartCPUProfile(&p.running); err != nil {
			return err
		}
	}
	p.jobs++
	return nil
}

func leaveCPUProfile(path string) error {
	p := &cpuProfile
	p.Lock()
	defer p.Unlock()
	if p.sums == nil {
		p.sums = map[string]*profile.Sum{}
	}
	if p.sums[path] == nil {
		p.sums[path] = new(profile.Sum)
	}
	pprof.StopCPUProfile()
	err := p.sums[path].Add(&p.running)
	p.running.Reset()
	if p.jobs--; p.jobs > 0 {
		err = errors.Join(err, pprof.StartCPUProfile(&p.running))
	}
	return errors.Join(err, atomicfile.WriteMode(path, p.sums[path].Bytes(), userdata.FileMode))
}
