//go:build !windows

package probe

func hasWebView2() bool { return false }

func isWebView2(uint32) bool { return false }
