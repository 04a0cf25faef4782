package cengine_test

import (
	"github.com/gkekit/gkekit/host/verify"
	"github.com/gkekit/gkekit/internal/toolchain"
)

// A row says which check catches a defect, how it ends, and words of its
// detail: they show that it failed for the right reason.
type row struct {
	check, defect string
	outcome       verify.Outcome
	detail        string
}

const (
	fail  = verify.Fail
	crash = verify.Crash
	warn  = verify.Warn
	hung  = "hung, with no answer"
)

// builtDefects come from the compiler's arguments.
var builtDefects = []struct {
	row
	target toolchain.Target
	args   []string
}{
	{row{"file/architecture", "a program", fail, "got a program"}, toolchain.LinuxAMD64, []string{"-Wl,--defsym=main=gke_version"}},
	{row{"file/exports", "a missing export", fail, "got none of gke_error"}, toolchain.LinuxAMD64, []string{"-shared", "-fPIC", "-DMISSING_EXPORT_DEFECT"}},
	{row{"feature/judge", "a claim without the export", fail, "got GKE_E_UNSUPPORTED"}, toolchain.LinuxAMD64, []string{"-shared", "-fPIC", "-DNO_JUDGE_DEFECT"}},
	{row{"file/undecorated", "decorated names", fail, "gke_close@4"}, toolchain.Windows386, []string{"-shared", "-static-libgcc"}},
	{row{"file/imports", "mingw's runtime", fail, "libgcc_s_dw2-1.dll"}, toolchain.Windows386, []string{"-shared", "-Wl,--kill-at", "-shared-libgcc"}},
	{row{"file/stack-balance", "cdecl", fail, "bytes off the stack, got 0"}, toolchain.Windows386, []string{"-shared", "-static-libgcc", "-DCDECL_DEFECT"}},
}

// systemDefects are caught by code that differs between targets, so they are
// tried on all three.
var systemDefects = []row{
	{"file/loads", "exits-at-load", crash, "loading the library: the process ended (exit status 3)"},
	{"memory/null-pointers", "trusts-pointers", crash, "gke_describe with a null pointer: the process ended"},
	{"manners/float-mode", "changes-float-mode", fail, "got MXCSR 0x1f80 and the x87 word 0x23f"},
	{"manners/float-traps", "leaves-traps-on", crash, "the process ended"},
	{"manners/stack-use", "deep-stack", fail, "gke_work: expected it to use at most 64 KiB of stack, got 10"},
	{"manners/quiet", "prints", fail, "thinking..."},
	{"manners/memory", "leaks-memory", fail, "KiB of memory, still growing"},
	{"manners/handles", "leaks-handles", fail, "handles, still growing"},
	{"manners/threads", "keeps-threads", fail, "more threads, got"},
	{"manners/reload", "leaks-thread", crash, "the process ended"},
}

var defects = []row{
	{"manners/signals", "moves-handlers", fail, "got the alternate stack"},
	{"manners/fork", "hangs-after-fork", fail, "no answer in"},

	{"library/version", "version-zero", fail, "expected 1 or more, got 0"},
	{"library/describe", "unterminated-name", fail, "name: expected UTF-8 and a NUL"},
	{"library/features", "claims-everything", fail, "expected 0, got 1"},
	{"library/starts", "fails-to-start", fail, "it failed: no weights"},

	{"handles/distinct", "few-handles", fail, "instance 9: expected 0, got GKE_E_LIMIT"},
	{"handles/invalid", "zero-is-a-handle", fail, "with the handle 0x0: expected GKE_E_HANDLE"},
	{"handles/stale", "reuses-handles", fail, "with a closed handle: expected GKE_E_HANDLE"},
	{"handles/limit", "wrong-code-when-full", fail, "expected GKE_E_LIMIT, got GKE_E_BUSY"},

	{"options/descriptions", "decimal-comma", fail, `"1,5"`},
	{"options/index", "option-index-wraps", fail, "index 6: expected GKE_E_INDEX"},
	{"options/defaults", "other-default", fail, `expected "calm", got "wild"`},
	{"options/set-and-get", "drops-values", fail, `expected "1", got "200"`},
	{"options/bad-values", "ignores-maximum", fail, `"1000001": expected GKE_E_VALUE`},
	{"options/unknown-name", "takes-any-option", fail, "expected GKE_E_OPTION"},
	{"options/independent", "shares-options", fail, "after another instance's was set"},
	{"options/during-job", "options-locked-in-job", fail, "during a job: expected 0, got GKE_E_BUSY"},

	{"text/length", "no-length-without-buffer", fail, "with no buffer"},
	{"text/truncation", "nul-past-buffer", fail, "expected at most 1 bytes to be written, but byte 1 changed"},
	{"text/whole-characters", "splits-characters", fail, `expected "A ", got "A \xe2"`},
	{"text/not-utf8", "takes-any-bytes", fail, "expected GKE_E_ARGUMENT"},
	{"text/limit", "text-limit-off-by-one", fail, "4096 bytes: expected 0, got GKE_E_LIMIT"},
	{"text/error", "keeps-old-error", fail, "after a successful gke_start: expected an empty text"},

	{"memory/negative-counts", "takes-negative-counts", fail, "capacity -1: expected GKE_E_ARGUMENT"},
	{"memory/failed-call", "clears-before-checking", fail, "untouched after GKE_E_HANDLE"},
	{"memory/input-not-kept", "keeps-request", fail, "after the request was overwritten"},
	{"memory/map-capacity", "overruns-map", fail, "expected at most 4 bytes to be written"},
	{"memory/variation-capacity", "overruns-variation", fail, "expected at most 16 bytes to be written"},

	{"structs/invalid-size", "takes-odd-sizes", fail, "size 275: expected GKE_E_SIZE"},
	{"structs/short-output", "fills-whole-struct", fail, "with size 8: expected at most 8 bytes"},
	{"structs/long-output", "overwrites-size", fail, "expected the size field to stay"},
	{"structs/short-request", "reads-whole-request", fail, "size 16 and rubbish after it: expected success"},
	{"structs/long-request", "refuses-long-request", fail, "size 100: expected success, got GKE_E_SIZE"},

	{"request/unknown-values", "ignores-unknown-flags", fail, "flag 0x80000000: expected GKE_E_UNSUPPORTED"},
	{"request/impossible-board", "wrong-code-for-size", fail, "expected GKE_E_POSITION, got GKE_E_ARGUMENT"},
	{"request/unsupported-board", "takes-undeclared-boards", fail, "a 2x2 board: expected GKE_E_UNSUPPORTED"},
	{"request/impossible-items", "takes-play-on-stone", fail, "a play on a stone: expected GKE_E_POSITION"},
	{"request/numbers", "takes-nan-komi", fail, "komi NaN: expected GKE_E_ARGUMENT"},
	{"request/item-limit", "no-item-limit", fail, "65537 passes: expected GKE_E_LIMIT"},
	{"request/refusal", "refusal-forgets-job", fail, "after a refusal: expected 0, got GKE_E_JOB"},
	{"request/record-as-it-is", "referees-the-past", fail, "such a record: expected success, got GKE_E_POSITION"},
	{"request/long-game", "holds-500-moves", fail, "600 moves: expected success, got GKE_E_LIMIT"},

	{"jobs/prepare", "prepare-needs-board", fail, "prepare job with width 0: expected 1"},
	{"jobs/ids", "takes-any-job", fail, "expected GKE_E_JOB"},
	{"jobs/threads-wanted", "wants-all-threads", fail, "expected 1 to 1, got 4"},
	{"jobs/waits-for-thread", "runs-without-thread", fail, "expected GKE_STATE_WAITING, got GKE_STATE_RUNNING"},
	{"jobs/busy", "never-busy", fail, "expected GKE_E_BUSY"},
	{"jobs/default-limit", "no-default-limit", crash, "waiting for the job to end: " + hung},
	{"jobs/one-thread", "waits-for-all-threads", crash, "waiting for the job to end: " + hung},
	{"jobs/all-threads", "helpers-leave-early", fail, "expected 0 once the job had ended"},
	{"jobs/surplus-threads", "refuses-surplus-thread", fail, "expected 0, got GKE_E_BUSY"},
	{"jobs/late-threads", "refuses-late-thread", fail, "expected 0, got GKE_E_JOB"},
	{"jobs/states", "goes-back-to-waiting", fail, "got GKE_STATE_WAITING"},
	{"jobs/stop-before", "stop-needs-thread", fail, "expected GKE_STATE_STOPPED, got GKE_STATE_WAITING"},
	{"jobs/stop-during", "stop-fails-job", fail, "expected GKE_STATE_STOPPED, got GKE_STATE_FAILED"},
	{"jobs/stop-after", "stop-changes-ended-job", fail, "expected GKE_STATE_DONE, got GKE_STATE_STOPPED"},
	{"jobs/close-mid-job", "close-refuses-mid-job", fail, "gke_close during a job: expected 0, got GKE_E_BUSY"},
	{"jobs/back-to-back", "busy-until-threads-leave", fail, "had ended: expected success, got GKE_E_BUSY"},
	{"jobs/several-instances", "stops-next-instance", fail, "after another instance's was stopped"},
	{"jobs/many-readers", "no-result-mid-job", fail, "gke_result during a job: expected success"},
	{"jobs/failure", "failure-keeps-report", fail, "the report of a failed job: expected"},
	{"jobs/failure", "stays-failed", fail, "put right: expected it to work"},
	{"jobs/random-calls", "second-stop-refused", fail, "gke_stop after ["},

	{"report/empty-at-start", "keeps-old-report", fail, "before any thread came"},
	{"report/serials", "constant-serial", fail, "expected a serial other than"},
	{"report/poll-agrees", "poll-lacks-move", fail, "gke_poll: expected"},
	{"report/latch", "start-drops-latch", fail, "after gke_start: expected success, got GKE_E_STALE"},
	{"report/stale-serial", "takes-any-serial", fail, "expected GKE_E_STALE"},
	{"report/index", "move-index-clamped", fail, "index 4 of 4: expected GKE_E_INDEX"},
	{"report/unknown-map", "takes-any-map", fail, "expected GKE_E_UNSUPPORTED"},
	{"report/has-bits", "score-without-bit", fail, "score with has ="},
	{"report/ranges", "win-rate-in-percent", fail, "win_rate: expected 0 to 1"},
	{"report/best-moves", "repeats-best-move", fail, "best move 1: expected a new move"},
	{"report/variations", "variation-includes-move", fail, "is on a stone"},
	{"report/labels", "label-off-board", fail, "expected a text on the board"},
	{"report/text", "latin-1-explanation", fail, "expected UTF-8"},

	{"sense/legal-moves", "counts-from-one", fail, "in a random game: expected a"},
	{"sense/side-to-move", "ignores-to-move", fail, "with to_move 2: expected a play, or a pass at 0,0, by White"},
	{"sense/handicap", "ignores-handicap", fail, "by White"},
	{"sense/ko", "forgets-ko", fail, "White A4 is forbidden by the ko rule"},
	{"sense/suicide", "plays-suicide", fail, "is suicide"},
	{"sense/board-sizes", "assumes-seven-lines", fail, "on 3x3: expected a legal move"},
	{"sense/ownership", "upside-down-map", fail, "a map that is upside down"},
	{"sense/score-side", "score-for-mover", fail, "Black far ahead, White to move: expected a score above 0"},
	{"sense/win-rate-side", "win-rate-for-mover", fail, "Black far ahead, White to move: expected a win_rate above 0.5"},
	{"sense/lcb-side", "lcb-for-black", fail, "White to move: expected an lcb"},
	{"sense/komi", "forgets-komi", fail, "expected 7.5 to 13.5, got 0"},
	{"sense/status-on-stones", "dead-empty-points", fail, "which is Empty"},
	{"sense/dead-stones", "nothing-dies", fail, "expected the dead stones [B1], got []"},
	{"sense/territory", "claims-neutral-points", fail, "expected 0 (Empty), got 1"},
	{"sense/final-score", "forgets-prisoners", fail, "expected the score 8.5, got 3.5"},
	{"sense/finished", "never-finishes", fail, "expected a finished game"},
	{"sense/unfinished", "always-finished", fail, "expected an unfinished game"},

	{"feature/best-moves", "no-best-moves", fail, "expected best moves"},
	{"feature/variations", "no-variations", fail, "expected a variation"},
	{"feature/score", "no-score", fail, "expected a score"},
	{"feature/range", "no-range", fail, "expected a range"},
	{"feature/win-rate", "no-win-rate", fail, "expected a win rate"},
	{"feature/ownership", "no-ownership", fail, "expected an ownership map"},
	{"feature/dead-stones", "no-status", fail, "expected a status map"},
	{"feature/labels", "no-labels", fail, "expected labels"},
	{"feature/explanation", "no-explanation", fail, "expected an explanation"},
	{"feature/prior", "no-prior", fail, "expected a prior"},
	{"feature/lcb", "no-lcb", fail, "expected a confidence bound"},
	{"feature/score-stdev", "no-score-stdev", fail, "expected the score's standard deviation"},
	{"feature/policy", "no-policy", fail, "expected a policy map"},
	{"sense/policy", "no-policy-when-finished", fail, "expected a policy map"},
	{"sense/policy", "restricts-policy", fail, "with one allowed move"},
	{"feature/root-visits", "no-root-visits", fail, "expected the root's visits"},
	{"sense/root-visits", "few-root-visits", fail, "expected at least the best moves'"},
	{"feature/move-ownership", "no-move-ownership", fail, "best move 0: expected an ownership map"},
	{"feature/move-ownership", "move-ownership-for-mover", fail, "expected more than 0"},
	{"feature/judge", "judge-allows-all", fail, "the legal moves"},
	{"feature/judge", "no-center-stone", fail, "the handicap points"},
	{"feature/judge", "judge-ignores-dead", fail, "the dead stones"},
	{"memory/judge", "judge-overruns-map", fail, "expected at most 12 bytes to be written"},
	{"feature/handicap-bonus", "ignores-bonus", fail, "handicap_bonus 1: expected the score"},
	{"feature/capture-dead", "agrees-on-dead-stones", fail, "expected no dead stones"},
	{"feature/restriction", "ignores-avoided-moves", fail, "avoided moves: expected one that they permit"},
	{"feature/failure-code", "no-failure-code", fail, "expected a GKE_FAILURE_*, got 0"},
	{"feature/progress", "no-progress", fail, "expected a report during a long job"},
	{"feature/nodes", "overruns-nodes", fail, "expected 1 to 800"},
	{"feature/seed", "ignores-seed", fail, "the same request on a new instance"},
	{"feature/superko", "forgets-superko", fail, "forbidden by the ko rule"},
	{"feature/rectangular", "squares-the-board", fail, "expected 40 entries, got 64"},

	{"timing/poll", "slow-poll", warn, "100 calls of gke_poll"},
	{"timing/immediate-calls", "slow-describe", warn, "gke_describe during a job"},
	{"timing/stop", "slow-to-stop", warn, "from gke_stop to the end"},
	{"timing/time-limit", "overruns-time", warn, "a job limited to 100ms"},
	{"timing/clock", "loses-on-time", warn, "1s of main time"},

	{"builds/same-reports", "other-random-numbers", fail, "against "},
}
