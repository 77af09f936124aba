package process

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/metrics"
	"time"

	"github.com/vaude-bench/vaude/sandbox/process/spawn"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// outOfMemory is how the Go runtime, and a worker after it, names that death.
const outOfMemory = "out of memory"

// Handler is what a worker process does with its messages.
type Handler interface {
	Handle(message []byte)
	// Refuse answers a message that could not be read.
	Refuse(id int, reason error)
}

// IsChild reports whether [Dial] started this process.
func IsChild() bool { return len(os.Args) == 2 && os.Args[1] == spawn.Argument }

// Serve confines this process for good, calls start, and gives the handler each
// message from the parent. It ends the process when the parent hangs up or dies.
// Call it from an init function, whose goroutine keeps to one thread.
func Serve(start func(send func(message []byte), confinement []protocol.Layer) Handler) {
	useCores()
	parent := newPipe(os.Stdin, os.Stdout)
	handler := start(func(message []byte) {
		if parent.Send(message) != nil {
			os.Exit(0)
		}
	}, confine())
	for {
		message, err := parent.Receive()
		if err != nil {
			// After a bad frame there is no telling where the next one starts.
			if !errors.Is(err, io.EOF) {
				handler.Refuse(0, err)
			}
			os.Exit(0)
		}
		useCores()
		supervise(parent, func() { handler.Handle(message) })
	}
}

// useCores takes at most four: one job runs at a time, and more threads would only
// use up address space.
func useCores() {
	if n := min(cores(), 4); n != runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(n)
	}
}

// supervise runs a job. If the job lasts, it ends the process as soon as the
// parent is gone or memory nears the resident ceiling, whatever the job is doing.
func supervise(parent *pipe, job func()) {
	const period = 5 * time.Millisecond
	done, heard := make(chan struct{}), make(chan struct{})
	timer := time.AfterFunc(period, func() {
		useCores()
		go func() {
			if _, err := parent.in.Peek(1); err != nil {
				os.Exit(0)
			}
			close(heard)
		}()
		for tick := time.Tick(period); ; {
			select {
			case <-done:
				return
			case <-tick:
				useCores()
				checkResident()
			}
		}
	})
	job()
	close(done)
	if !timer.Stop() {
		<-heard
	}
}

// maxPrivate is the resident ceiling less room for the binary's own pages.
const maxPrivate = protocol.MaxResident - 32*protocol.MiB

// checkResident stands in for a memory limit on a system that enforces none.
func checkResident() {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	if samples[0].Value.Uint64()-samples[1].Value.Uint64() > maxPrivate {
		fmt.Fprintln(os.Stderr, outOfMemory)
		os.Exit(2)
	}
}

// layer reports a means of confinement: active if setting it up, and then
// seeing it refuse something, gave no error.
func layer(name, enforces string, err error) protocol.Layer {
	if err != nil {
		return protocol.Layer{Name: name, Detail: err.Error()}
	}
	return protocol.Layer{Name: name, Active: true, Detail: enforces}
}

// errNotEnforced is the fault of a layer that was accepted and then did nothing.
var errNotEnforced = errors.New("this system accepts it but does not enforce it")
