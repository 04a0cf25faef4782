package revert_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/gkekit/gkekit/goban/revert"
)

func Example() {
	var history revert.History
	prisoners := revert.NewValue(&history, 0)
	seen := revert.NewSet[string](&history)

	history.Begin()
	prisoners.Set(2)
	history.Begin()
	*prisoners.Edit() += 3
	seen.Add("ko")
	fmt.Println(prisoners.Get(), seen.Len())
	history.Revert()
	fmt.Println(prisoners.Get(), seen.Len())
	history.Revert()
	fmt.Println(prisoners.Get(), seen.Len())
	// Output:
	// 5 1
	// 2 0
	// 0 0
}

type objects struct {
	history revert.History
	value   *revert.Value[int]
	slice   *revert.Slice[int]
	list    *revert.List[int]
	table   *revert.Map[int, int]
	set     *revert.Set[int]
}

func newObjects() *objects {
	o := new(objects)
	h := &o.history
	o.value, o.slice, o.list = revert.NewValue(h, 0), revert.NewSlice[int](h, 2), revert.NewList[int](h)
	o.table, o.set = revert.NewMap[int, int](h), revert.NewSet[int](h)
	return o
}

type item struct {
	element revert.Element
	value   int
}

// plain is the same state in ordinary Go, taken back by deep copies.
type plain struct {
	value int
	slice []int
	list  []item
	table map[int]int
	set   map[int]bool
}

func (p plain) clone() plain {
	return plain{p.value, slices.Clone(p.slice), slices.Clone(p.list), maps.Clone(p.table), maps.Clone(p.set)}
}

func (o *objects) read(t require.TestingT) plain {
	p := plain{o.value.Get(), []int{}, []item{}, maps.Collect(o.table.All()), map[int]bool{}}
	for _, v := range o.slice.All() {
		p.slice = append(p.slice, v)
	}
	var prev revert.Element
	for e, v := range o.list.All() {
		require.Equal(t, prev, o.list.Prev(e))
		p.list, prev = append(p.list, item{e, v}), e
	}
	require.Equal(t, prev, o.list.Prev(0))
	for key := range o.set.All() {
		p.set[key] = true
	}
	require.Equal(t, []int{len(p.slice), len(p.list), len(p.table), len(p.set)},
		[]int{o.slice.Len(), o.list.Len(), o.table.Len(), o.set.Len()})
	return p
}

func TestAgreesWithDeepCopies(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	require.NoError(t, flag.Set("rapid.steps", "100"))
	rapid.Check(t, func(t *rapid.T) {
		o := newObjects()
		now := o.read(t)
		var earlier []plain
		below := func(t *rapid.T, n int) int {
			if n == 0 {
				t.Skip("nothing to choose from")
			}
			return rapid.IntRange(0, n-1).Draw(t, "n")
		}
		t.Repeat(map[string]func(*rapid.T){
			"begin": func(*rapid.T) { o.history.Begin(); earlier = append(earlier, now.clone()) },
			"revert": func(t *rapid.T) {
				for range 1 + below(t, min(len(earlier), 2)) {
					o.history.Revert()
					now, earlier = earlier[len(earlier)-1], earlier[:len(earlier)-1]
				}
			},
			"value": func(t *rapid.T) { now.value = below(t, 99); o.value.Set(now.value) },
			"slice append": func(t *rapid.T) {
				v := below(t, 99)
				o.slice.Append(v)
				now.slice = append(now.slice, v)
			},
			"slice edit": func(t *rapid.T) { i := below(t, len(now.slice)); *o.slice.Edit(i)++; now.slice[i]++ },
			"slice pop": func(t *rapid.T) {
				below(t, len(now.slice))
				last := len(now.slice) - 1
				require.Equal(t, now.slice[last], o.slice.Pop())
				now.slice = now.slice[:last]
			},
			"list insert": func(t *rapid.T) {
				i, v := below(t, len(now.list)+1), below(t, 99)
				prev := append([]item{{}}, now.list...)[i].element
				now.list = slices.Insert(now.list, i, item{o.list.InsertAfter(prev, v), v})
			},
			"list set": func(t *rapid.T) {
				it := &now.list[below(t, len(now.list))]
				it.value++
				o.list.Set(it.element, it.value)
			},
			"list remove": func(t *rapid.T) {
				i := below(t, len(now.list))
				o.list.Remove(now.list[i].element)
				now.list = slices.Delete(now.list, i, i+1)
			},
			"add": func(t *rapid.T) {
				key, v := below(t, 4), below(t, 99)
				o.table.Set(key, v)
				o.set.Add(key)
				now.table[key], now.set[key] = v, true
			},
			"delete": func(t *rapid.T) {
				key := below(t, 4)
				o.table.Delete(key)
				o.set.Delete(key)
				delete(now.table, key)
				delete(now.set, key)
			},
			"": func(t *rapid.T) {
				require.Equal(t, now, o.read(t))
				require.Equal(t, len(earlier), o.history.Depth())
				for key := range 4 {
					v, ok := o.table.Get(key)
					require.True(t, v == now.table[key] && ok == now.set[key] && o.set.Contains(key) == ok)
				}
			},
		})
	})
}

func (o *objects) churn(n int) {
	o.value.Set(n)
	o.slice.Append(n)
	o.slice.Set(0, o.slice.Pop())
	o.list.Remove(o.list.Append(n))
	o.table.Set(n, n)
	o.table.Delete(n)
	o.set.Add(n)
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	o := newObjects()
	key := 0
	assert.Zero(t, testing.AllocsPerRun(20, func() {
		for range 500 {
			o.history.Begin()
			key++ // ever new keys must not make the maps grow
			o.churn(key)
		}
		for o.history.Depth() > 0 {
			o.history.Revert()
		}
	}))
}

// Were a copy saved for every change, the buffers would have to grow.
func TestOneCopyATurn(t *testing.T) {
	o := newObjects()
	changes := 2
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		o.history.Begin()
		for range changes {
			o.churn(1)
		}
		o.history.Revert()
		changes = 10_000
	}))
}

func TestDeepNesting(t *testing.T) {
	var h revert.History
	v := revert.NewValue(&h, 0)
	for range 100_000 {
		h.Begin()
		*v.Edit()++
	}
	for h.Depth() > 0 && v.Get() == h.Depth() {
		h.Revert()
	}
	assert.Zero(t, h.Depth())
	assert.Zero(t, v.Get())
}

func TestMisusePanicsAndChangesNothing(t *testing.T) {
	o := newObjects()
	assert.PanicsWithValue(t, "revert: Revert without Begin", o.history.Revert)
	o.history.Begin()
	o.slice.Append(1)
	gone := o.list.Append(1)
	o.history.Revert()
	before := o.read(t)
	assert.Panics(t, func() { o.slice.At(2) })
	assert.Panics(t, func() { o.slice.Set(2, 1) })
	assert.Panics(t, func() { revert.NewSlice[int](&o.history, 0).Pop() })
	assert.Panics(t, func() { o.list.Remove(gone) })
	assert.Panics(t, func() { o.list.Remove(0) })
	assert.Panics(t, func() { o.list.InsertAfter(gone, 1) })
	assert.Equal(t, before, o.read(t))
}
