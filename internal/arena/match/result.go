package match

import (
	"errors"
	"time"

	"github.com/gkekit/gkekit/internal/journal"
)

// A Side is one of the two engines, whatever its colour.
type Side string

// The sides. Nobody wins a drawn game, or one that reached the move limit.
const (
	A      Side = "a"
	B      Side = "b"
	Nobody Side = "none"
)

// An End says why a game ended.
type End string

// The ways in which a game ends.
const (
	EndScore       End = "score"        // both passed, and the board was counted
	EndResignation End = "resignation"  // the loser resigned
	EndTime        End = "time"         // it exceeded its clock, or had no move when its time was up
	EndIllegalMove End = "illegal_move" // it answered with a move that the rules forbid, or with none
	EndCrash       End = "crash"        // its process died, or it failed the job
	EndHang        End = "hang"         // it stayed silent for Settings.HangAfter
	EndMoveLimit   End = "move_limit"   // nobody won within Settings.MaxMoves
)

// AddEnds adds counts of games to a sum.
func AddEnds(sum, more map[End]int) {
	for end, n := range more {
		sum[end] += n
	}
}

// The values of Result.ScoredBy.
const (
	byAgreement = "agreement"
	byReferee   = "referee"
	byFallback  = "fallback"
	byRules     = "rules"
)

// A Result is a finished game, and a line of results.jsonl.
type Result struct {
	Version int  `json:"version"`
	Game    int  `json:"game"`
	Black   Side `json:"black"`
	Winner  Side `json:"winner"`
	// Outcome is as in SGF: "B+3.5", "W+R", "B+T", "W+F", "0" or "Void".
	Outcome string `json:"result"`
	End     End    `json:"end"`
	// ScoredBy says who named the dead stones of a counted game: "agreement",
	// "referee", or "fallback" if neither did. It is "rules" where those take
	// no stones off.
	ScoredBy string `json:"scored_by,omitempty"`
	Detail   string `json:"detail,omitempty"`
	Moves    int    `json:"moves"` // the opening's included
	A        Effort `json:"a"`
	B        Effort `json:"b"`
	Seed     uint32 `json:"seed"`
	// Fingerprint is the same for games with the same moves, also if the board
	// is turned or mirrored.
	Fingerprint string    `json:"fingerprint"`
	SGF         string    `json:"sgf"` // relative to the folder
	Finished    time.Time `json:"finished"`
	// Trial is set in the games of a tuning.
	Trial *Trial `json:"trial,omitempty"`
}

// A Trial is what both games of a pair try, in a tuning.
type Trial struct {
	// A and B hold each side's values of the options.
	A map[string]string `json:"a"`
	B map[string]string `json:"b"`
	// Step is the part of its range by which each option moves, for each game
	// that A wins more than B.
	Step map[string]float64 `json:"step"`
}

// Trials choose each pair's options from the results so far.
type Trials interface {
	Trial(pair int) *Trial
	// Add takes a game. If that completes its pair, lead is A's wins less B's.
	Add(r Result, lead int, complete bool)
}

// Effort is what an engine spent on the moves that it was asked for.
type Effort struct {
	Moves          int     `json:"moves"`
	Seconds        float64 `json:"seconds"`
	LongestSeconds float64 `json:"longest_seconds"`
	Nodes          int64   `json:"nodes"`
}

func (e *Effort) add(more Effort) {
	const microseconds = 1e6 // finer digits would only be noise
	e.Moves += more.Moves
	e.Seconds = float64(int64((e.Seconds+more.Seconds)*microseconds+0.5)) / microseconds
	e.LongestSeconds = max(e.LongestSeconds, more.LongestSeconds)
	e.Nodes += more.Nodes
}

// halfPoints returns what A took from the game.
func (r Result) halfPoints() int {
	switch r.Winner {
	case A:
		return 2
	case B:
		return 0
	}
	return 1
}

func parseResult(line []byte) (Result, error) {
	var r Result
	if err := journal.Decode(line, &r); err != nil {
		return r, err
	}
	if r.Game < 1 || r.Game > MaxGames || r.End == "" ||
		r.Black != A && r.Black != B || r.Winner != A && r.Winner != B && r.Winner != Nobody {
		return r, errors.New("its game, black, winner or end is missing or impossible")
	}
	return r, nil
}
