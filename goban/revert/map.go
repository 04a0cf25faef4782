package revert

import "iter"

// A slot outlives the deletion of its key until the turn is taken back, so
// that the key is not saved twice.
type slot[V any] struct {
	stamped[V]
	present bool
}

type entry[K comparable, V any] struct {
	key K
	slot[V]
}

// A Map is a revertable map. Its keys must equal themselves, which NaN does not.
type Map[K comparable, V any] struct {
	slots   map[K]slot[V]
	length  *Value[int]
	journal journal[entry[K, V]]
}

// NewMap returns an empty map whose turns are those of h.
func NewMap[K comparable, V any](h *History) *Map[K, V] {
	return &Map[K, V]{map[K]slot[V]{}, NewValue(h, 0), journal[entry[K, V]]{history: h}}
}

// Len returns the number of keys.
func (m *Map[K, V]) Len() int { return m.length.Get() }

// Get returns the value of a key, and whether the map has it.
func (m *Map[K, V]) Get(key K) (V, bool) {
	s := m.slots[key]
	return s.value, s.present
}

// Set gives a key a value.
func (m *Map[K, V]) Set(key K, value V) {
	old := m.slots[key]
	if !old.present {
		*m.length.Edit()++
	}
	m.replace(key, old, value, true)
}

// Delete removes a key, if the map has it.
func (m *Map[K, V]) Delete(key K) {
	if old := m.slots[key]; old.present {
		var zero V
		*m.length.Edit()--
		m.replace(key, old, zero, false)
	}
}

// All yields the keys and values, in no fixed order.
func (m *Map[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for key, s := range m.slots {
			if s.present && !yield(key, s.value) {
				return
			}
		}
	}
}

func (m *Map[K, V]) replace(key K, old slot[V], value V, present bool) {
	depth := m.journal.history.Depth()
	if old.turn != depth {
		m.journal.save(m, entry[K, V]{key, old})
	}
	m.store(key, slot[V]{stamped[V]{value, depth}, present})
}

func (m *Map[K, V]) store(key K, s slot[V]) {
	if s.present || s.turn > 0 {
		m.slots[key] = s
	} else {
		delete(m.slots, key)
	}
}

func (m *Map[K, V]) restore(copies int) {
	for len(m.journal.copies) > copies {
		e := m.journal.pop()
		m.store(e.key, e.slot)
	}
}

// A Set is a revertable set.
type Set[K comparable] struct{ members *Map[K, struct{}] }

// NewSet returns an empty set whose turns are those of h.
func NewSet[K comparable](h *History) *Set[K] { return &Set[K]{NewMap[K, struct{}](h)} }

// Len returns the number of members.
func (s *Set[K]) Len() int { return s.members.Len() }

// Contains reports whether key is a member.
func (s *Set[K]) Contains(key K) bool {
	_, ok := s.members.Get(key)
	return ok
}

// Add makes key a member.
func (s *Set[K]) Add(key K) { s.members.Set(key, struct{}{}) }

// Delete removes key, if it is a member.
func (s *Set[K]) Delete(key K) { s.members.Delete(key) }

// All yields the members, in no fixed order.
func (s *Set[K]) All() iter.Seq[K] {
	return func(yield func(K) bool) {
		for key := range s.members.All() {
			if !yield(key) {
				return
			}
		}
	}
}
