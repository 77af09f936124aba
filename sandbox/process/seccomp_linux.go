//go:build amd64 || arm64

package process

import (
	"errors"
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// restrictCalls leaves every thread only the system calls that the Go runtime,
// and the C library of a cgo build, need for memory, threads, time and the pipes.
func restrictCalls() error {
	var f filter
	f.onlyNative()
	f.allow(
		unix.SYS_FUTEX, unix.SYS_READ, unix.SYS_WRITE, unix.SYS_NANOSLEEP, unix.SYS_EPOLL_PWAIT, unix.SYS_SCHED_YIELD,
		unix.SYS_MADVISE, unix.SYS_MUNMAP, unix.SYS_BRK,
		unix.SYS_RT_SIGRETURN, unix.SYS_RT_SIGPROCMASK, unix.SYS_RT_SIGACTION, unix.SYS_SIGALTSTACK, unix.SYS_RESTART_SYSCALL,
		unix.SYS_CLOCK_GETTIME, unix.SYS_CLOCK_NANOSLEEP, unix.SYS_GETTIMEOFDAY, unix.SYS_GETPID, unix.SYS_GETTID, unix.SYS_GETRANDOM,
		unix.SYS_SCHED_GETAFFINITY, unix.SYS_SET_ROBUST_LIST, unix.SYS_RSEQ, unix.SYS_EXIT, unix.SYS_EXIT_GROUP,
	)
	notCode := condition{argument: 2, mask: unix.PROT_EXEC}
	if raceDetector {
		f.allowIf(unix.SYS_MMAP, notCode)
	} else {
		// Refused this, glibc shares one arena and does not reserve 64 MiB a thread.
		f.allowIf(unix.SYS_MMAP, notCode, condition{argument: 3, mask: unix.MAP_NORESERVE})
	}
	f.allowIf(unix.SYS_MPROTECT, notCode)
	f.allowIf(unix.SYS_CLONE, condition{argument: 0, mask: unix.CLONE_THREAD, want: unix.CLONE_THREAD})
	f.allowIf(unix.SYS_TGKILL, condition{argument: 0, mask: ^uint32(0), want: uint32(os.Getpid())})
	// A filter cannot read clone3's flags. ENOSYS makes glibc use clone.
	f.add(unlessEqual(unix.SYS_CLONE3, 1), refuse(unix.ENOSYS), refuse(unix.EPERM))

	if err := f.load(); err != nil {
		return err
	}
	// Only the filter gives this error here: the descriptor limit gives EMFILE.
	if _, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0); !errors.Is(err, unix.EPERM) {
		return errNotEnforced
	}
	return nil
}

// filter is a classic BPF program over a struct seccomp_data; see seccomp(2).
// Between its parts, the accumulator holds the number of the call.
type filter []unix.SockFilter

// The offsets in a struct seccomp_data.
const numberAt, archAt, argumentsAt = 0, 4, 16

// condition holds if an argument's bits under mask equal want. It reads the low
// 32 bits, which are all that the kernel reads of a pid or of these flags.
type condition struct{ argument, mask, want uint32 }

func (f *filter) add(steps ...unix.SockFilter) { *f = append(*f, steps...) }

// onlyNative refuses the calls of another architecture, whose numbers differ.
func (f *filter) onlyNative() {
	arch := uint32(unix.AUDIT_ARCH_X86_64)
	if runtime.GOARCH == "arm64" {
		arch = unix.AUDIT_ARCH_AARCH64
	}
	f.add(read(archAt), ifEqual(arch, 1), refuse(unix.EPERM), read(numberAt))
}

func (f *filter) allow(calls ...uint32) {
	for _, call := range calls {
		f.add(unlessEqual(call, 1), accept)
	}
}

func (f *filter) allowIf(call uint32, conditions ...condition) {
	var body filter
	for _, c := range conditions {
		body.add(read(argumentsAt+8*c.argument), and(c.mask), ifEqual(c.want, 1), refuse(unix.EPERM))
	}
	body.add(accept)
	f.add(unlessEqual(call, uint8(len(body))))
	f.add(body...)
}

// load puts every thread under the filter. The thread that gives up new privileges
// must be the one that loads it, which holds in an init function.
func (f *filter) load() error {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	program := &unix.SockFprog{Len: uint16(len(*f)), Filter: &(*f)[0]}
	thread, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(program)))
	switch {
	case errno != 0:
		return errno
	case thread != 0:
		return errors.New("a thread could not be put under the filter")
	}
	return nil
}

var accept = unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW}

func refuse(errno unix.Errno) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(errno)}
}

func read(offset uint32) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
}

func and(mask uint32) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: mask}
}

func ifEqual(value uint32, skip uint8) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: value, Jt: skip}
}

func unlessEqual(value uint32, skip uint8) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: value, Jf: skip}
}
