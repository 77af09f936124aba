package ui

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/pkg/browser"
)

// OpenBrowser shows the page in the default browser. It may block for as long as
// that browser runs.
//
// Other users can read a command line, so the browser is given a file that only
// this user can read, and that file holds the URL. [Server.Close] removes it.
func (s *Server) OpenBrowser() error {
	file, err := s.writeRedirect()
	if err == nil {
		err = browser.OpenFile(file)
	}
	if err != nil {
		return fmt.Errorf("cannot open a browser: %w", err)
	}
	return nil
}

func (s *Server) writeRedirect() (string, error) {
	folder, err := os.MkdirTemp("", "vaude-open-")
	if err != nil {
		return "", err
	}
	s.atClose(func() error { return os.RemoveAll(folder) })
	file := filepath.Join(folder, "vaude.html")
	redirect := fmt.Sprintf(`<!doctype html><title>vaude</title><meta http-equiv="refresh" content="0;url=%s"><a href="%[1]s">Open vaude</a>`, s.URL())
	return file, os.WriteFile(file, []byte(redirect), 0o600)
}
