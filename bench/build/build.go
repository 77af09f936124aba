// Package build says which build of vaude this is.
package build

import "runtime/debug"

// version is set by make and by release builds, with the linker's -X.
var version string

// Version returns the release or commit that the binary was built from.
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
