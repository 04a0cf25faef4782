package joblog

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/internal/textfile"
	"github.com/gkekit/gkekit/internal/wire"
)

const maxLog = 256 << 20

// A Job is what a log says of one job.
type Job struct {
	Line     int
	Instance string
	Request  gkeabi.Request
	Options  gkeabi.Options
	Final    bool // no later job is of the same instance

	Ended   bool // without it, the rest is unknown
	Stopped bool
	Elapsed time.Duration
}

// Read returns the jobs of a log: all, or just the last. That is the last one that
// asks a question, unless a later one that prepares the engine did not end.
func Read(path string, all bool) ([]*Job, error) {
	text, err := textfile.Read(path, maxLog)
	if err != nil {
		return nil, err
	}
	var jobs []*Job
	latest, number := map[string]*Job{}, 0
	for line := range strings.Lines(text) {
		if number++; !strings.Contains(line, " msg=re") {
			continue
		}
		switch f := fields(line); {
		case f["msg"] == "request" && f["format"] != "" && f["instance"] != "":
			job, err := readRequest(f)
			if errors.Is(err, errDamaged) && !strings.HasSuffix(line, "\n") && len(jobs) > 0 {
				break // cut short by a crash, so it never ran
			} else if err != nil {
				return nil, fmt.Errorf("%s:%d: %w", path, number, err)
			}
			job.Line, latest[job.Instance], jobs = number, job, append(jobs, job)
		case f["msg"] == "result" && latest[f["instance"]] != nil:
			ms, _ := strconv.ParseUint(f["ms"], 10, 32)
			job := latest[f["instance"]]
			job.Ended, job.Stopped, job.Elapsed = true, f["stopped"] == "true", time.Duration(ms)*time.Millisecond
		}
	}
	for _, job := range latest {
		job.Final = true
	}
	if len(jobs) == 0 {
		return nil, fmt.Errorf("%s holds no job: it must be the log_file of an engine built with this kit or a later one", path)
	} else if all {
		return jobs, nil
	}
	for _, job := range slices.Backward(jobs) {
		if job.Request.Kind != gkeabi.KindPrepare || !job.Ended {
			return []*Job{job}, nil
		}
	}
	return jobs[len(jobs)-1:], nil
}

// fields splits a line into its pairs of key=value.
func fields(line string) map[string]string {
	pairs := map[string]string{}
	for rest := strings.TrimSpace(line); rest != ""; rest = strings.TrimLeft(rest, " ") {
		var key string
		key, rest, _ = strings.Cut(rest, "=")
		if quoted, err := strconv.QuotedPrefix(rest); err == nil && rest[0] == '"' {
			pairs[key], _ = strconv.Unquote(quoted)
			rest = rest[len(quoted):]
		} else {
			pairs[key], rest, _ = strings.Cut(rest, " ")
		}
	}
	return pairs
}

var errDamaged = errors.New("the request is damaged")

func readRequest(f map[string]string) (*Job, error) {
	if f["format"] != strconv.Itoa(format) {
		return nil, fmt.Errorf("the log has format %.10q, which needs a later gkekit", f["format"])
	}
	job := &Job{Instance: f["instance"], Options: gkeabi.Options{}}
	for key, value := range f {
		if name, ok := strings.CutPrefix(key, "option."); ok {
			job.Options[name] = value
		}
	}
	head, err1 := parseWords(f["words"])
	data, err2 := parseWords(f["items"])
	var request wire.Request
	items := make([]wire.Move, len(data)/binary.Size(wire.Move{}))
	if _, err := binary.Decode(data, binary.LittleEndian, items); errors.Join(err, err1, err2) != nil || f["count"] != strconv.Itoa(len(items)) {
		return nil, errDamaged
	}
	known := binary.Size(request) // a field that the engine lacked reads as 0
	_, _ = binary.Decode(append(head, make([]byte, known)...), binary.LittleEndian, &request)
	switch {
	case int(request.Size) != len(head) || len(items) > wire.MaxItems:
		return nil, errDamaged
	case slices.ContainsFunc(head[min(known, len(head)):], func(b byte) bool { return b != 0 }):
		return nil, errors.New("the request has fields that need a later gkekit")
	case request.Kind == int32(gkeabi.KindPrepare):
		job.Request.Kind = gkeabi.KindPrepare
		return job, nil
	}
	var refusal *wire.Refusal
	if job.Request, refusal = request.Decode(items); refusal != nil {
		return nil, refusal
	}
	return job, nil
}

func parseWords(text string) (data []byte, err error) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
		n, err := strconv.ParseInt(word, 10, 32)
		if err != nil {
			return nil, err
		}
		data = binary.LittleEndian.AppendUint32(data, uint32(n))
	}
	return data, nil
}

// Settings returns the values with which an engine of the given options should run
// the job again, and a note on each logged value that does not carry over. The log
// and the profiles never do, since a replay must not write to a user's files.
func (j *Job) Settings(declared []gkeabi.Option) (values gkeabi.Options, notes []string) {
	values = gkeabi.Options{}
	for name, value := range j.Options {
		i := slices.IndexFunc(declared, func(o gkeabi.Option) bool { return o.Name == name })
		switch {
		case name == gkeabi.LogFile || name == gkeabi.CPUProfile || name == gkeabi.MemoryProfile:
		case i < 0:
			notes = append(notes, fmt.Sprintf("option %.70q is left out: this engine lacks it", name))
		case declared[i].Type == gkeabi.TypePath && value != "" && value != declared[i].Default && !exists(value):
			notes = append(notes, fmt.Sprintf("option %s is left as it is: there is no %.200q here", name, value))
		default:
			values[name] = value
		}
	}
	slices.Sort(notes)
	return values, notes
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// StopAfter returns when a replay should stop the job: when the host did, or else
// when it has clearly outrun the original. One that never ended gets unknown.
func (j *Job) StopAfter(unknown time.Duration) time.Duration {
	if j.Stopped {
		return j.Elapsed
	}
	return max(unknown, j.Request.Limits.Time, 10*j.Elapsed)
}
