//go:build !wasm

// Package glue is, on every target but wasm, the source of the command glue.
package glue

import "embed"

// Source lets an unpackaged binary check the folder that it compiles glue.wasm from.
//
//go:embed main.go
var Source embed.FS
