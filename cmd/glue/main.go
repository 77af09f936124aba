//go:build js && wasm

// Command glue is the worker as glue.wasm, for the page's Workers.
//
// Before it starts, the Worker's script defines vaudeSend(text), through which
// every message leaves, the hello first. By then glue has defined
// vaudeHandle(text), which returns once that message has been answered.
package main

import (
	"syscall/js"

	"github.com/vaude-bench/vaude/sandbox/worker"
)

func main() {
	worker.Rehearse(func([]byte) {})
	var w *worker.Worker
	js.Global().Set("vaudeHandle", js.FuncOf(func(_ js.Value, args []js.Value) any {
		// Anything but a string reads as a text like "<object>", which is refused.
		w.Handle([]byte(args[0].String()))
		return nil
	}))
	send := js.Global().Get("vaudeSend")
	w = worker.New(func(message []byte) { send.Invoke(string(message)) }, nil)
	select {}
}
