package meter

import (
	"runtime"
	"runtime/metrics"
)

// heap returns the bytes in use, garbage included, and the bytes that were live
// at the last collection. Both count stacks, which deep recursion grows.
func heap() (used, live int) {
	samples := []metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/heap/stacks:bytes"},
	}
	metrics.Read(samples)
	stacks := samples[2].Value.Uint64()
	return int(samples[0].Value.Uint64() + stacks), int(samples[1].Value.Uint64() + stacks)
}

// fits reports whether extra bytes and the live heap are within limit. It
// collects only if the garbage could change the answer.
func fits(extra, limit int) bool {
	if extra > limit {
		return false
	}
	if used, _ := heap(); used+extra <= limit {
		return true
	}
	runtime.GC()
	used, _ := heap()
	return used+extra <= limit
}

// overgrown reports whether the live heap is past limit. So that a job near
// the limit does not spend its time collecting, it lets the heap grow by an
// eighth of the limit between two collections.
func overgrown(limit int) bool {
	used, live := heap()
	return (live > limit || used > live+limit/8) && !fits(0, limit)
}
