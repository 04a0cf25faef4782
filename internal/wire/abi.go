// Package wire is gke.h in Go: its constants, structs and functions. The header
// is the specification, and a test holds the two together.
package wire

import (
	"unsafe"

	"github.com/gkekit/gkekit/goban"
)

// ABI is a gke library, call for call and pointer for pointer. A loaded
// library and an engine in memory both have this shape, so the host and the
// verifier treat them alike. Each method returns a count, or a negative Code.
type ABI interface {
	Version() Code
	Describe(h Handle, info *Info) Code
	Supports(h Handle, feature *byte) Code
	Option(h Handle, index int32, option *Option) Code
	Open(h *Handle) Code
	Close(h Handle) Code
	SetOption(h Handle, name, value *byte) Code
	GetOption(h Handle, name, buffer *byte, capacity int32) Code
	Start(h Handle, request *Request, items *Move, count int32, job *Job) Code
	Work(h Handle, job Job) Code
	Stop(h Handle, job Job) Code
	Poll(h Handle, job Job, status *Status) Code
	Result(h Handle, job Job, result *Result) Code
	ResultMove(h Handle, serial uint32, index int32, candidate *Candidate, variation *Move, capacity int32) Code
	ResultMap(h Handle, serial uint32, which int32, entries unsafe.Pointer, capacity int32) Code
	ResultLabel(h Handle, serial uint32, index int32, label *Label) Code
	ResultText(h Handle, serial uint32, buffer *byte, capacity int32) Code
	Error(h Handle, buffer *byte, capacity int32) Code
	// Judge answers EUnsupported for a library that lacks the function.
	Judge(request *Request, items *Move, count int32, judgement *Judgement, points *int32, capacity int32) Code
}

// Exports names the functions that every library has, in the order of ABI.
var Exports = [...]string{
	"gke_version", "gke_describe", "gke_supports", "gke_option", "gke_open", "gke_close",
	"gke_set_option", "gke_get_option", "gke_start", "gke_work", "gke_stop", "gke_poll",
	"gke_result", "gke_result_move", "gke_result_map", "gke_result_label", "gke_result_text",
	"gke_error",
}

// Functions is Exports, and then the functions that a library may lack.
var Functions = append(Exports[:], "gke_judge")

// A Handle names an instance.
type Handle uint32

// A Job names a job of an instance.
type Job uint32

// A Code is what a function returns: a count, or if negative an error.
type Code int32

// The return codes.
const (
	OK Code = -iota
	EArgument
	EHandle
	EJob
	ESize
	EUnsupported
	EBusy
	EPosition
	EOption
	EValue
	EIndex
	EStale
	ELimit
	EShutdown
	EInternal
)

var codeTexts = map[Code]string{
	EArgument:    "an argument is null, out of range or not UTF-8",
	EHandle:      "the handle is not open",
	EJob:         "the job is not this handle's latest",
	ESize:        "a struct's size field is not valid",
	EUnsupported: "the engine does not support this",
	EBusy:        "the last job has not ended",
	EPosition:    "the position is impossible",
	EOption:      "there is no such option",
	EValue:       "the option does not take this value",
	EIndex:       "the index is outside the list",
	EStale:       "the serial is not that of the latched report",
	ELimit:       "a limit of the interface was passed",
	EShutdown:    "the process is exiting",
	EInternal:    "the library is faulty",
}

// Text is gke_code_text.
func (c Code) Text() string {
	if c >= 0 {
		return "success"
	}
	if text, ok := codeTexts[c]; ok {
		return text
	}
	return "unknown error"
}

// Version is the revision of the ABI.
const Version = 3

// Limits.
const (
	MinBoard      = 2
	MaxBoard      = 25
	MaxItems      = goban.MaxMoves
	MaxHandles    = 256
	MaxThreads    = 256
	MaxText       = 4096
	MaxStruct     = 65536
	MaxList       = 4096
	MaxReportText = 1 << 20
)

// Request.Flags. Colors, rules, statuses, failures and the kinds of move, job
// and option have no constants here: goban and gkeabi use the header's numbers.
const (
	FlagSuicide = 1 << iota
	FlagClock
	FlagUntilStopped
	FlagCaptureDead
	FlagMoveOwnership
)

// The kinds of item that are no part of the position. With X and Y of -1 the
// first two stand for a pass. The last is for gke_judge only.
const (
	MoveAllow = 5
	MoveAvoid = 6
	MoveDead  = 7
)

// The states of a job.
const (
	StateWaiting = iota + 1
	StateRunning
	StateDone
	StateStopped
	StateFailed
)

// What a report or a candidate knows.
const (
	HasScore = 1 << iota
	HasRange
	HasWinRate
	HasBestMoves
	HasOwnership
	HasStatus
	HasValue
	HasPrior
	HasLCB
	HasScoreStdev
	HasPolicy
)

// The maps of a report.
const (
	MapOwnership = iota + 1
	MapStatus
	MapTerritory
	MapPolicy
	MapMoveOwnership = 1 << 16 // plus the index of a best move
)

// What gke_judge says of a point.
const (
	PointColor = 3
	PointLegal = 2 << iota
	PointHandicap
	PointDead
	PointSeki
	PointBlacks
	PointWhites
)
