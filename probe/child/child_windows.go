package child

import (
	"errors"
	"os"
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// family is a job object whose processes end when its last handle closes, so
// they also end when this process is killed.
type family struct {
	job    windows.Handle
	leader *os.Process
}

func start(cmd *exec.Cmd) (family, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return family{}, err
	}
	if err := cmd.Start(); err != nil {
		return family{}, errors.Join(err, windows.CloseHandle(job))
	}
	f := family{job, cmd.Process}
	if err := f.enrol(); err != nil {
		f.interrupt()
		f.kill()
		return family{}, errors.Join(err, cmd.Wait())
	}
	return f, nil
}

func (f family) enrol() (err error) {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(f.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	gone := f.leader.WithHandle(func(handle uintptr) {
		err = windows.AssignProcessToJobObject(f.job, windows.Handle(handle))
	})
	return errors.Join(gone, err)
}

// interrupt ends the program at once: Windows has no signal to ask with.
func (f family) interrupt() { _ = f.leader.Kill() }

func (f family) kill() { _ = windows.CloseHandle(f.job) }
