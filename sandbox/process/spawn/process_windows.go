package spawn

import (
	"os"
	"syscall"
)

type process struct{ handle *os.Process }

// start gives the worker no console, so no window opens and Ctrl-C reaches
// only the parent, which cannot then mistake it for a crash.
func start(args []string, files ...*os.File) (process, error) {
	const detachedProcess = 0x8
	p, err := os.StartProcess(args[0], args, &os.ProcAttr{
		Env: []string{}, Files: files, Sys: &syscall.SysProcAttr{CreationFlags: detachedProcess},
	})
	return process{p}, err
}

func (p process) kill() { _ = p.handle.Kill() }

func (p process) wait() string {
	state, _ := p.handle.Wait()
	return state.String()
}
