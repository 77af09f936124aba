package record

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/bench/save"
)

// CheckNotes reports why [Record.AddToNotes] could not use the file, so that a
// caller can say so before it spends a probe.
func CheckNotes(path string) error {
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return err
	}
	_, err := readNotes(path)
	return err
}

// AddToNotes puts the record's block in a file of release notes, which need not
// exist: in place of the same build's earlier block, or else at the end. Every
// other byte stays.
func (r *Record) AddToNotes(path string) error {
	notes, err := readNotes(path)
	if err != nil {
		return err
	}
	if notes, err = r.merge(notes); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return save.File(path, []byte(notes))
}

func readNotes(path string) (string, error) {
	data, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case slices.Contains(data, 0):
		return "", fmt.Errorf("%s is UTF-16, or not text: save the notes as UTF-8", path)
	}
	return string(data), err
}

const byteOrderMark = "\uFEFF"

func (r *Record) merge(notes string) (string, error) {
	text, marked := strings.CutPrefix(notes, byteOrderMark)
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	block := strings.ReplaceAll(r.Markdown(), "\n", newline)

	var out strings.Builder
	if marked {
		out.WriteString(byteOrderMark)
	}
	begin, end := r.markers()
	unclosed := fmt.Errorf("the line %q is not followed by its %q: restore that line, or remove the block", begin, end)
	inside := false
	for line := range strings.Lines(text) {
		switch marker := strings.TrimSpace(line); {
		case marker == begin && inside:
			return "", unclosed
		case marker == begin:
			out.WriteString(block)
			inside, block = true, ""
		case inside:
			inside = marker != end
		default:
			out.WriteString(line)
		}
	}
	if inside {
		return "", unclosed
	}
	for block != "" && text != "" && !strings.HasSuffix(out.String(), newline+newline) {
		out.WriteString(newline)
	}
	return out.String() + block, nil
}
