package gkeabi

// A Failure is the kind of error that failed a job. It crosses the ABI, so a
// host can test for it with errors.Is.
type Failure uint8

// The kinds of failure. The kit finds the first four by itself.
const (
	FailureOther  Failure = iota + 1
	FailureStart          // New returned an error
	FailureBug            // a panic, an exception or a broken assertion was caught
	FailureMove           // no move, or one off the board or of the wrong color
	FailureMemory         // memory ran out
	FailureCrash          // a program that the engine runs has died
	FailureHang           // or did not answer
)

func (f Failure) Error() string {
	if f <= FailureOther || f > FailureHang {
		return "the engine failed"
	}
	return [...]string{
		FailureStart: "the engine could not start", FailureBug: "the engine has a bug",
		FailureMove: "the engine has no valid move", FailureMemory: "out of memory",
		FailureCrash: "the engine's program crashed", FailureHang: "the engine's program hung",
	}[f]
}

// Wrap returns an error of this kind with the text of err. If err has a kind
// already, that one counts.
func (f Failure) Wrap(err error) error { return &failed{err, f} }

type failed struct {
	error
	kind Failure
}

func (f *failed) Unwrap() []error { return []error{f.error, f.kind} }
