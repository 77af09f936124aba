// Package glue supplies glue.wasm, the worker compiled for the browser.
//
// A binary from make has it embedded. Any other compiles it on first use from
// its own source folder, once it has checked that the folder is unchanged: the
// page must run the same code as the terminal.
package glue

// Bundle is what a Worker needs to run Go. Its bytes are shared: do not change them.
type Bundle struct {
	Wasm []byte
	// Runtime is wasm_exec.js from the Go release that compiled Wasm.
	Runtime []byte
}

// Load returns the bundle. Its error says how to get a binary that has one.
func Load() (Bundle, error) { return load() }
