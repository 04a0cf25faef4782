package explain

import (
	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
)

func fastBoard(b *goban.Board, toMove goban.Color) *board.Board {
	fast := new(board.Board)
	fast.Load(b, toMove)
	return fast
}

// tactics says what the play m does to the stones around it.
func (w *writer) tactics(m goban.Move) {
	next := w.board.Clone()
	if next.Play(m) != nil {
		return
	}
	before, after := fastBoard(w.board, m.Color), fastBoard(next, m.Color.Opponent())
	move := board.From(m.Point)

	var captured []goban.Point
	var helped []board.Point // own chains that the move or its captures touch
	for p := range w.board.Size().Points() {
		if w.board.At(p) != goban.Empty && next.At(p) == goban.Empty {
			captured = append(captured, p)
			helped = before.Adjacent(helped, board.From(p), m.Color)
		}
	}
	if len(captured) > 0 && next.Ko().Kind == goban.Play {
		w.say("A captures %s, which starts a ko.", w.stones(captured))
	} else if len(captured) > 0 {
		w.say("A captures %s.", w.stones(captured))
	}
	for _, head := range before.Adjacent(helped, move, m.Color) {
		w.rescue(before, after, head)
	}
	if friends := before.Adjacent(nil, move, m.Color); len(friends) > 1 {
		w.say("A joins %d chains into one, of %d stones.", len(friends), after.Stones(move))
	}
	for _, head := range after.Adjacent(nil, move, m.Color.Opponent()) {
		w.threat(after, head)
	}
}

// chain marks the chain at p, and returns words and a pronoun for it.
func (w *writer) chain(p board.Point) (words, pronoun string) {
	stones, _ := w.board.Group(p.Goban())
	if len(stones) == 1 {
		return w.stones(stones), "it"
	}
	return w.stones(stones), "them"
}

// maxMarks keeps an explanation short, and its letters within the alphabet.
const maxMarks = 6

func (w *writer) rescue(before, after *board.Board, p board.Point) {
	if w.marks >= maxMarks || after.Liberties(p) < 2 {
		return
	}
	fate := w.ladders.Fate(after, p)
	switch {
	case before.Liberties(p) == 1:
		words, them := w.chain(p)
		switch {
		case after.Liberties(p) == 2 && fate == board.Escapes:
			w.say("A saves %s from atari, and a ladder cannot catch %s.", words, them)
		case fate == board.Escapes:
			w.say("A saves %s from atari.", words)
		case fate == board.Caught:
			w.say("A takes %s out of atari, though a ladder can still catch %s.", words, them)
		default:
			w.say("A takes %s out of atari for now.", words)
		}
	case fate == board.Escapes && w.ladders.Fate(before, p) == board.Caught:
		words, _ := w.chain(p)
		w.say("A saves %s from being caught by a series of ataris.", words)
	}
}

func (w *writer) threat(after *board.Board, p board.Point) {
	if w.marks >= maxMarks {
		return
	}
	owner := after.At(p)
	switch {
	case after.Liberties(p) == 1:
		words, them := w.chain(p)
		switch fate := w.ladders.Fate(after, p); {
		case fate == board.Caught && after.LibertiesAfter(after.Liberty(p), owner, 2) == 2:
			w.say("A puts %s in atari, and the ladder works: %s cannot save %s.", words, owner, them)
		case fate == board.Caught:
			w.say("A puts %s in atari, and %s cannot save %s.", words, owner, them)
		case fate == board.Escapes:
			w.say("A puts %s in atari, but no ladder works: %s can get %s out of atari.", words, owner, them)
		default:
			w.say("A puts %s in atari.", words)
		}
	case w.ladders.Fate(after, p) == board.Caught:
		words, _ := w.chain(p)
		w.say("A threatens to catch %s by a series of ataris.", words)
	}
}
