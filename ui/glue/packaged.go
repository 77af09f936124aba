//go:build packaged

package glue

import _ "embed"

var (
	//go:embed built/glue.wasm
	wasm []byte
	//go:embed built/wasm_exec.txt
	goRuntime []byte
)

func load() (Bundle, error) { return Bundle{Wasm: wasm, Runtime: goRuntime}, nil }
