// Package revert lets an engine take moves back without writing undo code. An
// object saves a copy of itself just before it first changes in a turn, and
// taking the turn back restores just those copies:
//
//	var history revert.History
//	stones := revert.NewSlice[goban.Color](&history, 361)
//
//	history.Begin()
//	stones.Set(72, goban.Black)
//	history.Revert() // the point is empty again
//
// Each element of a container is an object of its own, so a turn costs what it
// changes, however large the state is. Turns nest to any depth, and once the
// buffers have grown nothing is allocated.
//
// A copy is an assignment: what an element points to is not saved. A History
// and its objects belong to one goroutine at a time.
package revert

// A History is a stack of turns. The zero value has none open, and changes
// made while none is open are for good. It must not be copied after first use.
type History struct {
	changed []change
	turns   []int // where each open turn begins in changed
}

// A change says that an object has saved copies in a turn.
type change struct {
	object restorer
	copies int // how many it held before
}

type restorer interface {
	// restore puts back the newest copies, until so many are left.
	restore(copies int)
}

// Begin opens a turn inside the current one.
func (h *History) Begin() { h.turns = append(h.turns, len(h.changed)) }

// Revert undoes every change since the matching Begin, and closes that turn.
// It panics if no turn is open.
func (h *History) Revert() {
	if len(h.turns) == 0 {
		panic("revert: Revert without Begin")
	}
	first := h.turns[len(h.turns)-1]
	for i := first; i < len(h.changed); i++ {
		h.changed[i].object.restore(h.changed[i].copies)
		h.changed[i].object = nil
	}
	h.changed, h.turns = h.changed[:first], h.turns[:len(h.turns)-1]
}

// Depth returns the number of open turns.
func (h *History) Depth() int { return len(h.turns) }

// A backup is the state of an element before a turn. Elements are stamped with
// the depth of the turn that last saved them. The stamp is restored with the
// rest, so it never exceeds the current depth, and equals it only if the
// element is already safe.
type backup[T any] struct {
	state T
	turn  int // the depth at which the copy was made
}

// A journal holds the copies that one object has saved.
type journal[T any] struct {
	history *History
	copies  []backup[T]
}

// save keeps a copy, and enlists owner in the turn if this is its first.
func (j *journal[T]) save(owner restorer, state T) {
	h, n := j.history, len(j.copies)
	if n == 0 || j.copies[n-1].turn != h.Depth() {
		h.changed = append(h.changed, change{owner, n})
	}
	j.copies = append(j.copies, backup[T]{state, h.Depth()})
}

// pop removes the newest copy and returns it.
func (j *journal[T]) pop() T {
	n := len(j.copies) - 1
	state := j.copies[n].state
	j.copies[n] = backup[T]{} // keep nothing from the garbage collector
	j.copies = j.copies[:n]
	return state
}
