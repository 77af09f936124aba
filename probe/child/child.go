// Package child runs a program so that it, and whatever it starts, can be ended
// together: in a process group on Unix, in a job object on Windows.
//
// A descendant that leaves the group on purpose, as a daemon does, is not ended.
package child

import (
	"os"
	"os/exec"
	"runtime"
	"time"
)

// Process is a running program and its descendants.
type Process struct {
	family family
	done   chan struct{}
	err    error
}

// Start starts cmd. The caller must call [Process.Stop].
func Start(cmd *exec.Cmd) (*Process, error) {
	p := &Process{done: make(chan struct{})}
	cmd.WaitDelay = time.Second // a descendant may hold the output open
	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the starting thread ends.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		var err error
		p.family, err = start(cmd)
		started <- err
		if err == nil {
			p.err = cmd.Wait()
			close(p.done)
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return p, nil
}

// Done is closed when the program has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Status waits for the program to end and says how it did.
func (p *Process) Status() string {
	if <-p.done; p.err != nil {
		return p.err.Error()
	}
	return "exit status 0"
}

// Interrupt asks the program to end.
func (p *Process) Interrupt() { p.family.interrupt() }

// Stop gives the program grace to end, and then kills all that is left. Call it once.
func (p *Process) Stop(grace time.Duration) {
	select {
	case <-p.done:
	case <-time.After(grace):
	}
	p.family.kill()
	<-p.done
}

// RemoveFolder removes a folder that a stopped program used. Killed processes
// take a moment to let go of their files, so it tries for two seconds.
func RemoveFolder(path string) error {
	err := os.RemoveAll(path)
	for try := 0; err != nil && try < 40; try++ {
		time.Sleep(50 * time.Millisecond)
		err = os.RemoveAll(path)
	}
	return err
}
