package process

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// cores counts the processors that this process may use now. A worker can start
// with one, and be given the rest.
func cores() int {
	var set unix.CPUSet
	if unix.SchedGetaffinity(0, &set) != nil {
		return runtime.NumCPU()
	}
	return set.Count()
}
