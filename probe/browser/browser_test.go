package browser

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestLaunchShowsAPageAndLeavesNoFile(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte("<title>on loopback</title>"))
	}))
	defer server.Close()
	temporary, err := os.MkdirTemp("", "") // t.TempDir is too long for the browser's socket
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(temporary)
	t.Setenv("TMPDIR", temporary)

	tab, stop, err := Launch(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	if err := chromedp.Do(tab, chromedp.Navigate(server.URL)); err != nil {
		t.Fatal(err)
	}
	if title, err := chromedp.Run(tab, chromedp.Title()); title != "on loopback" {
		t.Errorf("title is %q, error %v", title, err)
	}
	stop()
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestStartNamesAProgramThatIsNoBrowser(t *testing.T) {
	_, err := Start(t.Context(), "go")
	if err == nil || !strings.Contains(err.Error(), "go did not start as a headless Chrome") {
		t.Errorf("error is %v", err)
	}
}

func TestFindSaysHowToGetABrowser(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems keep browsers off the PATH")
	}
	t.Setenv("PATH", t.TempDir())
	t.Setenv("VAUDE_BROWSER", "")
	if _, err := Find(); !errors.Is(err, ErrNotFound) {
		t.Errorf("error is %v", err)
	}
}
