package probe

import (
	"path/filepath"
	"strings"

	"github.com/wailsapp/go-webview2/webviewloader"
	"golang.org/x/sys/windows"
)

// hasWebView2 asks the loader that Vaude.exe asks.
func hasWebView2() bool {
	version, _ := webviewloader.GetAvailableCoreWebView2BrowserVersionString("") // a broken runtime has none
	return version != ""
}

// isWebView2 reports whether a process runs WebView2's program.
func isWebView2(id uint32) bool {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, id)
	if err != nil {
		return false
	}
	defer func() { _ = windows.CloseHandle(process) }()
	path := make([]uint16, windows.MAX_LONG_PATH)
	size := uint32(len(path))
	return windows.QueryFullProcessImageName(process, 0, &path[0], &size) == nil &&
		strings.EqualFold(filepath.Base(windows.UTF16ToString(path)), "msedgewebview2.exe")
}
