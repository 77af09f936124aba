package browser

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// ErrNotFound reports that the machine has no browser to drive.
var ErrNotFound = errors.New("found no Chrome, Chromium or Edge: install one " +
	"(on Debian, `sudo apt-get install chromium`), or name it with --browser or VAUDE_BROWSER")

// Find returns the browser that VAUDE_BROWSER names, or else the first Chrome,
// Chromium or Edge in the usual places.
func Find() (string, error) {
	if named := os.Getenv("VAUDE_BROWSER"); named != "" {
		return exec.LookPath(named)
	}
	for _, place := range places() {
		if path, err := exec.LookPath(place); err == nil {
			return path, nil
		}
	}
	return "", ErrNotFound
}

func places() []string {
	found := []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
		"microsoft-edge", "microsoft-edge-stable", "msedge",
	}
	under := func(folders []string, programs ...string) {
		for _, program := range programs {
			for _, folder := range folders {
				if filepath.IsAbs(folder) {
					found = append(found, filepath.Join(folder, program))
				}
			}
		}
	}
	switch runtime.GOOS {
	case "windows":
		under([]string{os.Getenv("ProgramFiles"), os.Getenv("ProgramFiles(x86)"), os.Getenv("LocalAppData")},
			`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`)
	case "darwin":
		under([]string{"/Applications", filepath.Join(os.Getenv("HOME"), "Applications")},
			"Google Chrome.app/Contents/MacOS/Google Chrome", "Chromium.app/Contents/MacOS/Chromium",
			"Microsoft Edge.app/Contents/MacOS/Microsoft Edge")
	}
	return found
}
