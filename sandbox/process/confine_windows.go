package process

import (
	"errors"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

func confine() []protocol.Layer {
	enforces := "cannot grow past " + protocol.Size(protocol.MaxResident) + ", starts no process"
	return []protocol.Layer{layer("job object", enforces, joinJob())}
}

// joinJob puts this process into a job of its own. It then closes the only
// handle, so that nothing here can lift the limits again.
func joinJob() error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(job) }()

	limits := &windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION{ProcessMemoryLimit: maxPrivate}
	// The call takes its address as a number, which would not follow a moving stack.
	var pinner runtime.Pinner
	pinner.Pin(limits)
	defer pinner.Unpin()
	limits.BasicLimitInformation.ActiveProcessLimit = 1
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_PROCESS_MEMORY |
		windows.JOB_OBJECT_LIMIT_ACTIVE_PROCESS | windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits))); err != nil {
		return err
	}
	if err := windows.AssignProcessToJobObject(job, windows.CurrentProcess()); err != nil {
		return err
	}
	if region, err := windows.VirtualAlloc(0, protocol.MaxResident, windows.MEM_RESERVE|windows.MEM_COMMIT, windows.PAGE_READWRITE); err == nil {
		return errors.Join(errNotEnforced, windows.VirtualFree(region, 0, windows.MEM_RELEASE))
	}
	return nil
}
