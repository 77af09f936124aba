package stdlib

import (
	"math"

	"github.com/vaude-bench/vaude/sandbox/lua"
)

// sorter is a quicksort with a median-of-three pivot. A script can see each of
// its reads, writes and comparisons, and the order of ties follows from them, so
// they come in Lua 5.4's order.
type sorter struct {
	list
	order *lua.Function // nil for "<"
}

func sortList(t *lua.Thread) int {
	l, length := changedListArg(t)
	if length < 2 {
		return 0
	}
	need(t, length < math.MaxInt32, 1, "array too big")
	s := sorter{list: l}
	if !lua.IsNil(t.Arg(2)) {
		s.order = t.CheckFunction(2)
	}
	s.sort(1, length, 0)
	return 0
}

func (s *sorter) less(a, b lua.Value) bool {
	if s.order == nil {
		return s.t.Less(a, b)
	}
	return lua.Truthy(s.t.Call1(s.order, a, b))
}

// swap exchanges a, read from i, and b, read from j.
func (s *sorter) swap(i, j int64, a, b lua.Value) {
	s.set(i, b)
	s.set(j, a)
}

// sort orders the items from low to high. After a lopsided split Lua takes its
// pivots by the clock; salt stands in for that, so that runs repeat.
func (s *sorter) sort(low, high int64, salt uint32) {
	const saltedFrom, lopsided = 100, 128
	for low < high {
		if first, last := s.get(low), s.get(high); s.less(last, first) {
			s.swap(low, high, first, last)
		}
		if high-low == 1 {
			return
		}
		pivot := (low + high) / 2
		if quarter := (high - low) / 4; salt != 0 && high-low >= saltedFrom {
			pivot = low + quarter + int64(salt)%(2*quarter)
		}
		s.placeMedian(low, pivot, high)
		if high-low == 2 {
			return
		}
		pivot = s.partition(low, pivot, high)
		shorter := min(pivot-low, high-pivot)
		if pivot-low < high-pivot {
			s.sort(low, pivot-1, salt)
			low = pivot + 1
		} else {
			s.sort(pivot+1, high, salt)
			high = pivot - 1
		}
		if (high-low)/lopsided > shorter {
			salt = salt*1664525 + 1013904223
		}
	}
}

// placeMedian orders the middle item against the two ends, which are in order.
func (s *sorter) placeMedian(low, middle, high int64) {
	item := s.get(middle)
	if first := s.get(low); s.less(item, first) {
		s.swap(middle, low, item, first)
	} else if last := s.get(high); s.less(last, item) {
		s.swap(middle, high, item, last)
	}
}

// partition splits the items around the one at middle, and returns its new place.
func (s *sorter) partition(low, middle, high int64) int64 {
	const invalid = "invalid order function for sorting"
	pivot, parked := s.get(middle), high-1
	s.swap(middle, parked, pivot, s.get(parked))
	for i, j := low+1, parked-1; ; i, j = i+1, j-1 {
		left := s.get(i)
		for ; s.less(left, pivot); left = s.get(i) {
			if i == parked {
				s.t.Errorf(invalid)
			}
			i++
		}
		right := s.get(j)
		for ; s.less(pivot, right); right = s.get(j) {
			if j < i {
				s.t.Errorf(invalid)
			}
			j--
		}
		if j < i {
			s.swap(parked, i, pivot, left)
			return i
		}
		s.swap(i, j, left, right)
	}
}
