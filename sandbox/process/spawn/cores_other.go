//go:build !linux

package spawn

func launchApart() (*Child, error) { return launch() }
