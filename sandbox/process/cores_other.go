//go:build !linux

package process

import "runtime"

func cores() int { return runtime.NumCPU() }
