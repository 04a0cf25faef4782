package atomicfile

import (
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestRenameOutwaitsAScanner(t *testing.T) {
	attempts := 0
	answers := func(codes ...syscall.Errno) func() error {
		attempts = 0
		return func() error {
			if attempts++; attempts > len(codes) {
				return nil
			}
			return &os.LinkError{Op: "rename", Err: codes[attempts-1]}
		}
	}
	assert.NoError(t, retry(time.Minute, answers(5, 32, 33, 5)))
	assert.Equal(t, 5, attempts)
	assert.ErrorIs(t, retry(time.Minute, answers(3)), syscall.Errno(3), "a missing folder does not pass")
	assert.ErrorIs(t, retry(-1, answers(32, 32)), syscall.Errno(32), "nor does a file that stays open")
}
