//go:build !amd64 && !arm64

package process

import "errors"

func restrictCalls() error { return errors.New("vaude has no filter for this kind of processor") }
