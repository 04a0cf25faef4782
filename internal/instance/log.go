package instance

import (
	"errors"
	"fmt"
	"log/slog"
	"math"
	"os"
	"sync/atomic"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/internal/userdata"
)

// A logFile is one logger for an instance's whole life, whose file follows the
// option log_file.
type logFile struct {
	logger *slog.Logger
	path   string
	file   atomic.Pointer[os.File]
}

// use sends the log to path from now on, or nowhere if that is empty. It reports
// whether it has opened a file.
func (l *logFile) use(path string, opened func(*os.File)) (bool, error) {
	if l.logger == nil {
		l.logger = slog.New(slog.NewTextHandler(l, &slog.HandlerOptions{Level: l}))
	}
	if path == l.path {
		return false, nil
	}
	l.close()
	if path == "" {
		return false, nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, userdata.FileMode)
	if err != nil {
		return false, fmt.Errorf("option %s: %w", gkeabi.LogFile, err)
	}
	l.path = path
	l.file.Store(file)
	if opened != nil {
		opened(file)
	}
	return true, nil
}

func (l *logFile) close() {
	if file := l.file.Swap(nil); file != nil {
		_ = file.Close() // there is nowhere left to report to
	}
	l.path = ""
}

// Level spares the engine the cost of formatting while there is no file.
func (l *logFile) Level() slog.Level {
	if l.file.Load() == nil {
		return math.MaxInt32
	}
	return slog.LevelDebug
}

func (l *logFile) Write(line []byte) (int, error) { return l.file.Load().Write(line) }

// failure logs err, if there is one, with the stack of a panic.
func (l *logFile) failure(message string, err error) {
	if err == nil || l.logger == nil {
		return
	}
	l.logger.Error(message, "error", err)
	if p, ok := errors.AsType[*panicError](err); ok {
		_, _ = l.Write([]byte(p.stack))
	}
}

// stacks may be called from any goroutine, once the logger exists.
func (l *logFile) stacks(why, stacks string) {
	l.logger.Warn(why + "; its goroutines follow")
	_, _ = l.Write([]byte(stacks + "\n\n"))
}
