package record

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func probed(build Build, status Status) *Record {
	r := &Record{Build: build, Checks: checks(status)}
	r.Conclude(false)
	return r
}

// added returns what a file of notes holds once the record has been put in it.
func added(t *testing.T, r *Record, notes string) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "notes.md")
	if err := os.WriteFile(path, []byte(notes), 0o600); err != nil {
		t.Fatal(err)
	}
	refusal := r.AddToNotes(path)
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data), refusal
}

func TestNotesKeepAllButTheSameBuildsBlock(t *testing.T) {
	for _, builds := range [][2]Build{
		{{Version: "1.0", SHA256: "aa"}, {Version: "1.0", SHA256: "aab"}},
		{{Version: "1.0 -->"}, {Version: "1.1 -->"}},
	} {
		r := probed(builds[0], Pass)
		blocks := strings.NewReplacer("OLD", probed(builds[0], Fail).Markdown(), "NEW", r.Markdown(), "OTHER", probed(builds[1], Fail).Markdown())
		for notes, want := range map[string]string{
			"":                                  "NEW",
			"# 1.0":                             "# 1.0\n\nNEW",
			"# 1.0\n":                           "# 1.0\n\nNEW",
			"# 1.0\n\n\n":                       "# 1.0\n\n\nNEW",
			"OTHER":                             "OTHER\nNEW",
			"OLD":                               "NEW",
			"NEW":                               "NEW",
			"# 1.0  \n\nOLD\tmine\nOTHER\nlast": "# 1.0  \n\nNEW\tmine\nOTHER\nlast",
			"OLDbetween\nOLDafter\n":            "NEWbetween\nafter\n",
		} {
			for _, saved := range []struct{ mark, newline string }{{"", "\n"}, {"\uFEFF", "\n"}, {"\uFEFF", "\r\n"}} {
				if saved.newline != "\n" && !strings.Contains(blocks.Replace(notes), "\n") {
					continue // one line has no line ends to follow
				}
				save := func(text string) string {
					return saved.mark + strings.ReplaceAll(blocks.Replace(text), "\n", saved.newline)
				}
				if got, err := added(t, r, save(notes)); err != nil || got != save(want) {
					t.Errorf("%q saved with %q: %v\n got %q\nwant %q", notes, saved, err, got, save(want))
				}
			}
		}
	}
}

func TestNotesThatWouldLoseTextAreLeftAlone(t *testing.T) {
	r := probed(Build{SHA256: "aa"}, Pass)
	begin, _ := r.markers()
	for notes, cause := range map[string]string{
		begin + "\nmine\n":                "is not followed by",
		begin + "\nmine\n" + r.Markdown(): "is not followed by",
		"\xff\xfe#\x00":                   "UTF-16",
	} {
		if got, err := added(t, r, notes); err == nil || !strings.Contains(err.Error(), cause) || got != notes {
			t.Errorf("%q became %q: %v", notes, got, err)
		}
	}
}

func TestNotesNeedAFolderButNoFile(t *testing.T) {
	r, path := probed(Build{SHA256: "aa"}, Pass), filepath.Join(t.TempDir(), "notes.md")
	if CheckNotes(filepath.Join(path, "notes.md")) == nil {
		t.Error("a missing folder passes the check")
	}
	if err := CheckNotes(path); err != nil {
		t.Fatal(err)
	}
	if err := r.AddToNotes(path); err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(path); string(got) != r.Markdown() {
		t.Errorf("got %q, %v", got, err)
	}
}
