// Package sandbox holds the source of its subfolders: the boundary, and the
// engines behind it. See docs/architecture.md for a map.
package sandbox

import "embed"

// Source lets an unpackaged binary check the folder that it compiles glue.wasm from.
//
//go:embed *
var Source embed.FS
