package revert

type stamped[T any] struct {
	value T
	turn  int
}

// A Value is a revertable variable.
type Value[T any] struct {
	now     stamped[T]
	journal journal[stamped[T]]
}

// NewValue returns a variable whose turns are those of h. Taking back a turn
// that is open already returns it to this first value.
func NewValue[T any](h *History, value T) *Value[T] {
	return &Value[T]{stamped[T]{value: value}, journal[stamped[T]]{history: h}}
}

// Get returns the value.
func (v *Value[T]) Get() T { return v.now.value }

// Set changes the value.
func (v *Value[T]) Set(value T) { *v.Edit() = value }

// Edit returns a pointer through which to change the value in place. It is
// valid until the next Begin or Revert.
func (v *Value[T]) Edit() *T {
	if depth := v.journal.history.Depth(); v.now.turn != depth {
		v.journal.save(v, v.now)
		v.now.turn = depth
	}
	return &v.now.value
}

func (v *Value[T]) restore(int) { v.now = v.journal.pop() }
