package revert

import "iter"

// An Element names a place in a List until it is removed, or until the turn
// that inserted it is taken back. The zero Element is the place before the
// front and after the back.
type Element int

type link[T any] struct {
	value      T
	prev, next Element
	used       bool
}

// A List is a revertable doubly linked list: it keeps its order, and inserts
// and removes anywhere in constant time. Naming an element that is not in the
// list panics, unless its place has been given to another.
type List[T any] struct {
	links *Slice[link[T]] // a ring through links[0]
	spare *Slice[Element]
}

// NewList returns an empty list whose turns are those of h.
func NewList[T any](h *History) *List[T] {
	return &List[T]{NewSlice[link[T]](h, 1), NewSlice[Element](h, 0)}
}

// Len returns the number of elements.
func (l *List[T]) Len() int { return l.links.Len() - 1 - l.spare.Len() }

// Next returns the element after e. Next(0) is the front.
func (l *List[T]) Next(e Element) Element { return l.link(e).next }

// Prev returns the element before e. Prev(0) is the back.
func (l *List[T]) Prev(e Element) Element { return l.link(e).prev }

// At returns the value of e.
func (l *List[T]) At(e Element) T { return l.links.At(l.index(e)).value }

// Set changes the value of e.
func (l *List[T]) Set(e Element, value T) { l.links.Edit(l.index(e)).value = value }

// Append adds a value at the back.
func (l *List[T]) Append(value T) Element { return l.InsertAfter(l.Prev(0), value) }

// InsertAfter adds a value after prev, or at the front if prev is 0.
func (l *List[T]) InsertAfter(prev Element, value T) Element {
	added := link[T]{value, prev, l.Next(prev), true}
	e := Element(l.links.Len())
	if l.spare.Len() > 0 {
		e = l.spare.Pop()
		l.links.Set(int(e), added)
	} else {
		l.links.Append(added)
	}
	l.links.Edit(int(prev)).next = e
	l.links.Edit(int(added.next)).prev = e
	return e
}

// Remove takes e out of the list.
func (l *List[T]) Remove(e Element) {
	gone := l.links.At(l.index(e))
	l.links.Edit(int(gone.prev)).next = gone.next
	l.links.Edit(int(gone.next)).prev = gone.prev
	l.links.Set(int(e), link[T]{})
	l.spare.Append(e)
}

// All yields the elements and their values from front to back. The loop may
// remove the element that it was just given, but no other.
func (l *List[T]) All() iter.Seq2[Element, T] {
	return func(yield func(Element, T) bool) {
		for e := l.Next(0); e != 0; {
			next := l.Next(e)
			if !yield(e, l.At(e)) {
				return
			}
			e = next
		}
	}
}

func (l *List[T]) link(e Element) link[T] {
	if e == 0 {
		return l.links.At(0)
	}
	return l.links.At(l.index(e))
}

func (l *List[T]) index(e Element) int {
	if e <= 0 || int(e) >= l.links.Len() || !l.links.At(int(e)).used {
		panic("revert: the element is not in the list")
	}
	return int(e)
}
