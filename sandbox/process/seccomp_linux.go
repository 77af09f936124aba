package process

import (
	"errors"
	"os"
	"runtime"
	"syscall"

	seccomp "github.com/elastic/go-seccomp-bpf"
)

// restrictCalls leaves every thread only the system calls that the Go runtime,
// and the C library of a cgo build, need for memory, threads, time and the pipes.
func restrictCalls() error {
	when := func(name string, conditions ...seccomp.Condition) seccomp.NameWithConditions {
		return seccomp.NameWithConditions{Name: name, Conditions: conditions}
	}
	notCode := seccomp.Condition{Argument: 2, Operation: seccomp.BitsNotSet, Value: syscall.PROT_EXEC}
	mmap := when("mmap", notCode)
	if !raceDetector {
		// Refused this, glibc shares one arena and does not reserve 64 MiB a thread.
		mmap = when("mmap", notCode, seccomp.Condition{Argument: 3, Operation: seccomp.BitsNotSet, Value: syscall.MAP_NORESERVE})
	}
	allowed := seccomp.SyscallGroup{
		Action: seccomp.ActionAllow,
		Names: []string{
			"futex", "read", "write", "nanosleep", "epoll_pwait", "sched_yield", "madvise", "munmap", "brk",
			"rt_sigreturn", "rt_sigprocmask", "rt_sigaction", "sigaltstack", "restart_syscall",
			"clock_gettime", "clock_nanosleep", "gettimeofday", "getpid", "gettid", "getrandom",
			"sched_getaffinity", "set_robust_list", "rseq", "exit", "exit_group",
		},
		NamesWithCondtions: []seccomp.NameWithConditions{
			mmap,
			when("mprotect", notCode),
			when("clone", seccomp.Condition{Argument: 0, Operation: seccomp.BitsSet, Value: syscall.CLONE_THREAD}),
			when("tgkill", seccomp.Condition{Argument: 0, Operation: seccomp.Equal, Value: uint64(os.Getpid())}),
		},
	}
	// A filter cannot read clone3's flags. ENOSYS makes glibc use clone.
	absent := seccomp.SyscallGroup{Action: seccomp.ActionErrno | seccomp.Action(syscall.ENOSYS), Names: []string{"clone3"}}

	// The thread that gives up new privileges must be the one that loads the filter.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := seccomp.LoadFilter(seccomp.Filter{
		NoNewPrivs: true,
		Flag:       seccomp.FilterFlagTSync,
		Policy:     seccomp.Policy{DefaultAction: seccomp.ActionErrno, Syscalls: []seccomp.SyscallGroup{absent, allowed}},
	})
	if err != nil {
		return err
	}
	// Only the filter gives this error here: the descriptor limit gives EMFILE.
	if _, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0); !errors.Is(err, syscall.EPERM) {
		return errNotEnforced
	}
	return nil
}
