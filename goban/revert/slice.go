package revert

import "iter"

type element[T any] struct {
	stamped[T]
	index int
}

// A Slice is a revertable sequence, which can also serve as a stack. An index
// out of range panics.
type Slice[T any] struct {
	// Values and their stamps lie apart, so that reading is as dense as in a
	// plain slice. Both keep their greatest length, for Revert to write to.
	values  []T
	turns   []int
	length  *Value[int]
	journal journal[element[T]]
}

// NewSlice returns a slice of so many zero values, whose turns are those of h.
func NewSlice[T any](h *History, length int) *Slice[T] {
	return &Slice[T]{make([]T, length), make([]int, length), NewValue(h, length), journal[element[T]]{history: h}}
}

// Len returns the number of elements.
func (s *Slice[T]) Len() int { return s.length.Get() }

// At returns element i.
func (s *Slice[T]) At(i int) T { return s.values[:s.Len()][i] }

// Set changes element i.
func (s *Slice[T]) Set(i int, value T) { *s.Edit(i) = value }

// Edit returns a pointer through which to change element i in place. It is
// valid until the next Begin, Revert or Append.
func (s *Slice[T]) Edit(i int) *T {
	value := &s.values[:s.Len()][i]
	if depth := s.journal.history.Depth(); s.turns[i] != depth {
		s.journal.save(s, element[T]{stamped[T]{*value, s.turns[i]}, i})
		s.turns[i] = depth
	}
	return value
}

// Append adds an element at the end.
func (s *Slice[T]) Append(value T) {
	i := s.Len()
	if i == len(s.values) {
		var zero T
		s.values, s.turns = append(s.values, zero), append(s.turns, 0)
	}
	s.length.Set(i + 1)
	s.Set(i, value)
}

// Pop removes the last element and returns it. It panics if there is none.
func (s *Slice[T]) Pop() T {
	var zero T
	i := s.Len() - 1
	last := s.At(i)
	s.Set(i, zero)
	s.length.Set(i)
	return last
}

// All yields the indexes and elements in order.
func (s *Slice[T]) All() iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		for i := 0; i < s.Len() && yield(i, s.At(i)); {
			i++
		}
	}
}

func (s *Slice[T]) restore(copies int) {
	for len(s.journal.copies) > copies {
		e := s.journal.pop()
		s.values[e.index], s.turns[e.index] = e.value, e.turn
	}
}
