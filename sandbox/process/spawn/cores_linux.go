package spawn

import (
	"os"
	"runtime"
	"strconv"
	"syscall"
	"unsafe"
)

// cores is a set of processors, as the kernel writes one. On a machine with more
// than it holds, reading it fails.
type cores uint64

func (c *cores) call(trap uintptr, thread int) bool {
	_, _, errno := syscall.RawSyscall(trap, uintptr(thread), unsafe.Sizeof(*c), uintptr(unsafe.Pointer(c)))
	return errno == 0
}

// give lets a thread run on c alone. Thread 0 is the calling one.
func (c cores) give(thread int) { c.call(syscall.SYS_SCHED_SETAFFINITY, thread) }

// present is the processor that this thread is on, or none if that is not known.
func present() cores {
	var getcpu uintptr
	switch runtime.GOARCH {
	case "amd64":
		getcpu = 309
	case "arm64":
		getcpu = 168
	default:
		return 0
	}
	number := uint32(64)
	_, _, _ = syscall.RawSyscall(getcpu, uintptr(unsafe.Pointer(&number)), 0, 0)
	return 1 << number
}

// launchApart leaves this thread's core to the child, which is held there until
// [Child.Spread]. Left to the kernel, two start-ups often share a core, and the
// threads of each interrupt the other.
func launchApart() (*Child, error) {
	var all cores
	here := present()
	if here == 0 || !all.call(syscall.SYS_SCHED_GETAFFINITY, 0) || all == here {
		return launch()
	}
	here.give(0)
	child, err := launch()
	(all &^ here).give(0)
	all.give(0)
	if err == nil {
		child.spread = func() { all.giveProcess(child.Pid) }
	}
	return child, err
}

// giveProcess goes on until it finds no new thread, since one that starts
// meanwhile may inherit the old set.
func (c cores) giveProcess(pid int) {
	for known := 0; ; {
		threads, _ := os.ReadDir("/proc/" + strconv.Itoa(pid) + "/task")
		if len(threads) <= known {
			return
		}
		for _, entry := range threads {
			if thread, err := strconv.Atoi(entry.Name()); err == nil {
				c.give(thread)
			}
		}
		known = len(threads)
	}
}
