package ui

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/vaude-bench/vaude/bench/card"
	"github.com/vaude-bench/vaude/bench/save"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

const (
	// maxSave is the size of the largest file that the page saves.
	maxSave = protocol.MaxState
	// A listing ends at maxListed files, or once it has looked at maxVisited names.
	maxListed, maxVisited = 1000, 10_000
)

// errConflict is wrapped by the refusal of a save that would lose a file's content.
var errConflict = errors.New("nothing was saved")

// studio is the folder in which the page reads and saves. Its paths have forward slashes.
type studio struct {
	root   *os.Root
	folder string
	reader card.Reader
	// saving makes a save's check and its write one step.
	saving sync.Mutex
}

func openStudio(dir string, reader card.Reader) (*studio, error) {
	folder, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	return &studio{root: root, folder: folder, reader: reader}, err
}

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

func editable(name string) bool {
	return hasExtension(name, ".lua", ".luau", ".json", ".yaml", ".yml", ".txt")
}

func openable(name string) bool {
	return editable(name) || hasExtension(name, ".jsonl", ".png", ".charx", ".risum", ".jpg", ".jpeg")
}

// checkPath refuses what no listing shows: hidden folders hold other programs'
// settings, some of which run. The root itself stops links that lead out.
func checkPath(name string) error {
	switch {
	case !fs.ValidPath(name) || !filepath.IsLocal(name) || strings.Contains(name, `\`):
		return fmt.Errorf("%.200q is not a name inside the studio folder, such as script.lua or mira/script.lua", name)
	case strings.Contains("/"+name, "/."):
		return fmt.Errorf("%.200q is hidden: no part of a name may start with a dot", name)
	}
	return nil
}

// Open implements [fs.FS] for regular files only, since opening a pipe would block.
func (s *studio) Open(name string) (fs.File, error) {
	if err := checkPath(name); err != nil {
		return nil, err
	}
	if info, err := s.root.Stat(name); err != nil {
		return nil, fmt.Errorf("%s: %w", name, errors.Unwrap(err))
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file", name)
	}
	return s.root.Open(name)
}

// entry is a file of the studio.
type entry struct {
	Path string `json:"path"`
	// Stamp is cheap, and tells the page when to look at the file again.
	Stamp string `json:"stamp"`
	// Version is what a save has to name; see [versionOf]. A listing has none.
	Version string `json:"version,omitzero"`
}

func stampOf(info fs.FileInfo) string { return fmt.Sprint(info.Size(), "@", info.ModTime().UnixNano()) }

// versionOf hashes as much content as can be saved, because an edit may keep
// a file's size and, on a coarse clock, its time.
func versionOf(content io.ReaderAt, size int64) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, io.NewSectionReader(content, 0, maxSave))
	return fmt.Sprintf("%d-%x", size, hash.Sum(nil)), err
}

type listing struct {
	Folder string  `json:"folder"`
	Files  []entry `json:"files"`
	// Partial says that a limit cut the listing short.
	Partial bool `json:"partial"`
}

// list goes breadth first, so that a limit leaves out the deepest files.
func (s *studio) list(*http.Request) (listing, error) {
	found, visited := listing{Folder: s.folder}, 0
	for folders := []string{"."}; len(folders) > 0; folders = folders[1:] {
		items, _ := fs.ReadDir(s.root.FS(), folders[0]) // an unreadable folder hides no other
		for _, item := range items {
			if visited++; visited > maxVisited || len(found.Files) == maxListed {
				found.Partial = true
				return found, nil
			}
			switch name := path.Join(folders[0], item.Name()); {
			case checkPath(name) != nil || item.Name() == "node_modules":
			case item.IsDir():
				folders = append(folders, name)
			case openable(name):
				if info, err := s.root.Stat(name); err == nil && info.Mode().IsRegular() {
					found.Files = append(found.Files, entry{Path: name, Stamp: stampOf(info)})
				}
			}
		}
	}
	return found, nil
}

func (s *studio) put(r *http.Request) (entry, error) {
	data, err := io.ReadAll(http.MaxBytesReader(nil, r.Body, maxSave))
	if err != nil {
		return entry{}, err
	}
	return s.write(r.URL.Query().Get("path"), r.URL.Query().Get("version"), string(data))
}

// write creates a file, or replaces the given version of it.
func (s *studio) write(name, version, text string) (saved entry, err error) {
	if err := checkPath(name); err != nil {
		return saved, err
	}
	if !editable(name) {
		return saved, fmt.Errorf("%.200q must end in .lua, .luau, .json, .yaml or .txt", name)
	}
	s.saving.Lock()
	defer s.saving.Unlock()
	if err := s.mayReplace(name, version); err != nil {
		return saved, err
	}
	if err := s.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return saved, err
	}
	if err := save.In(s.root, name, []byte(text)); err != nil {
		return saved, err
	}
	info, err := s.root.Stat(name)
	if err != nil {
		return saved, err
	}
	version, err = versionOf(strings.NewReader(text), int64(len(text)))
	return entry{name, stampOf(info), version}, err
}

func (s *studio) mayReplace(name, version string) error {
	switch info, err := s.root.Lstat(name); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case version == "":
		return fmt.Errorf("%s exists already, so %w; choose another name", name, errConflict)
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is a link or a folder, so %w; choose another name", name, errConflict)
	}
	return withFile(s, name, func(old source) error {
		if now, err := versionOf(old.content, old.size); err != nil {
			return err
		} else if now != version {
			return fmt.Errorf("%s has changed since it was read, so %w", name, errConflict)
		}
		// A file that does not parse is one that the page saved half done.
		if file, err := s.reader.Read(name, old.content, old.size); err == nil && !editedWhole(file) {
			return fmt.Errorf("%s is a %s, which vaude never rewrites, so %w", name, file.Kind, errConflict)
		}
		return nil
	})
}
