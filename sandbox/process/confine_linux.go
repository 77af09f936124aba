package process

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/landlock-lsm/go-landlock/landlock"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// confine goes from the layers that need rights to those that take them away.
func confine() []protocol.Layer {
	return []protocol.Layer{
		layer("address space", "cannot grow past "+protocol.Size(protocol.MaxResident), limitAddressSpace()),
		layer("Landlock", "no file access", restrictFiles()),
		limitResources("opens no file or socket, dumps no core"),
		layer("seccomp", "no system call for files, the network, processes or new code", restrictCalls()),
	}
}

// limitAddressSpace is the hard memory limit. RLIMIT_DATA is not one, because
// Go reserves first and the kernel lets a reservation become data unchecked.
func limitAddressSpace() error {
	if raceDetector {
		return errors.New("the race detector needs more")
	}
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return err
	}
	size, _, _ := strings.Cut(string(statm), " ")
	pages, err := strconv.ParseUint(size, 10, 64)
	if err != nil {
		return err
	}
	// The heap's first arena is reserved already, and may yet become resident.
	const arena = 64 * protocol.MiB
	const room = maxPrivate - arena
	limit := pages*uint64(os.Getpagesize()) + room
	if err := syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: limit, Max: limit}); err != nil {
		return err
	}
	if region, err := syscall.Mmap(-1, 0, protocol.MaxResident, syscall.PROT_NONE, syscall.MAP_PRIVATE|syscall.MAP_ANON); err == nil {
		return errors.Join(errNotEnforced, syscall.Munmap(region))
	}
	return nil
}

func restrictFiles() error {
	if err := landlock.V6.BestEffort().Restrict(); err != nil {
		return err
	}
	if refused(syscall.Open("/", syscall.O_RDONLY, 0)) != nil {
		return errors.New("this kernel does not offer it")
	}
	return nil
}
