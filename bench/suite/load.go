package suite

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/bench/card"
	"github.com/vaude-bench/vaude/bench/document"
	"github.com/vaude-bench/vaude/bench/scene"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Suite is a scene or suite file, with the files that it names.
type Suite struct {
	// Name is what messages call the file.
	Name string
	*File
	// files are those of Use and State, and states holds each test's own.
	files, states []*card.File
}

// Loader opens scenes and suites, and each file that they name once.
type Loader struct {
	card.Reader

	opened  map[source]*card.File
	touched map[string]fs.FileInfo // every path that it tried to read
}

type source struct {
	path    string
	app     protocol.Dialect
	asState bool
}

// Find lists the suite files among paths. A folder stands for each *.test.yaml
// and *.test.yml below it, outside hidden folders and node_modules.
func Find(paths ...string) ([]string, error) {
	var found []string
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			found = append(found, filepath.Clean(root)) // reading it names any fault
			continue
		}
		err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return fmt.Errorf("looking for tests in %s: %w", root, err)
			}
			name := strings.ToLower(entry.Name())
			switch skipped := path != "." && (strings.HasPrefix(name, ".") || name == "node_modules"); {
			case skipped && entry.IsDir():
				return fs.SkipDir
			case !skipped && !entry.IsDir() && (strings.HasSuffix(name, ".test.yaml") || strings.HasSuffix(name, ".test.yml")):
				found = append(found, filepath.Join(root, path))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	if len(found) == 0 {
		return nil, fmt.Errorf(`no tests found: no *.test.yaml in %s; "vaude init" writes one`, strings.Join(paths, ", "))
	}
	slices.Sort(found)
	return slices.Compact(found), nil
}

// Suites reads suite files, and reports the first fault of each. A scene file
// counts as a suite of one test.
func (l *Loader) Suites(paths ...string) ([]*Suite, error) {
	suites, faults := make([]*Suite, len(paths)), make([]error, len(paths))
	for i, path := range paths {
		s, err := l.load(path)
		switch {
		case err != nil:
		case s.root == nil:
			err = fmt.Errorf(`%s is a %s, not a suite; "vaude init" writes a suite for a card`, s.Name, s.files[0].Kind)
		default:
			err = s.needExpectations()
		}
		suites[i], faults[i] = s, err
	}
	return suites, errors.Join(faults...)
}

// Scene reads a scene file. A card, module or rules file stands for a scene
// that uses it and has no steps.
func (l *Loader) Scene(path string) (*Suite, error) {
	s, err := l.load(path)
	if err == nil && !s.isScene {
		return nil, fmt.Errorf(`%s is a suite, not a scene; "vaude test" runs it`, s.Name)
	}
	return s, err
}

func (l *Loader) load(path string) (*Suite, error) {
	l.touch(path)
	alone, root, err := l.OpenOr(path, IsFile)
	switch {
	case err != nil:
		return nil, err
	case alone != nil:
		return &Suite{Name: alone.Name, files: []*card.File{alone}, states: []*card.File{nil},
			File: &File{Head: Head{App: App(l.App)}, Tests: []Test{{}}, isScene: true}}, nil
	}
	f, err := Decode(root)
	if err != nil {
		return nil, err
	}
	s := &Suite{Name: root.Place().File, File: f}
	s.App = cmp.Or(App(l.App), s.App)
	return s, l.openNamed(s)
}

// openNamed opens the files that a suite names.
func (l *Loader) openNamed(s *Suite) error {
	if len(s.Use) == 0 {
		return s.root.At("/use").KeyPlace().Errorf(`nothing is switched on; name a card, script or rules file under "use"`)
	}
	for i, path := range s.Use {
		at := s.root.Find("use")
		if at.Is(document.List) {
			at = at.Items[i]
		}
		file, err := l.open(s, path, at, false)
		if err != nil {
			return err
		}
		if slices.Contains(s.files, file) {
			return at.Errorf("%s is named twice", file.Name)
		}
		s.files = append(s.files, file)
	}
	state, err := l.state(s, s.State)
	if state != nil {
		s.files = append(s.files, state)
	}
	for i := 0; i < len(s.Tests) && err == nil; i++ {
		state, err = l.state(s, s.Tests[i].State)
		s.states = append(s.states, state)
	}
	return err
}

func (l *Loader) state(s *Suite, state State) (*card.File, error) {
	switch {
	case state.node == nil:
		return nil, nil
	case state.node.Is(document.String):
		file, err := l.open(s, state.Path, state.node, true)
		if err != nil {
			return nil, err
		}
		return file.OnTop(), nil
	}
	return state.File(s.Name), nil
}

// open reads a path as a suite gives it, with either kind of slash.
func (l *Loader) open(s *Suite, path string, at *document.Node, asState bool) (*card.File, error) {
	if path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/")); !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(s.Name), path)
	}
	reader := card.Reader{RpackMap: l.RpackMap, App: protocol.Dialect(s.App)}
	key := source{path, reader.App, asState}
	if file := l.opened[key]; file != nil {
		return file, nil
	}
	l.touch(path)
	read := reader.Open
	if asState {
		read = reader.OpenState
	}
	file, err := read(path)
	if err != nil {
		return nil, at.Errorf("%s", err.Error())
	}
	if l.opened == nil {
		l.opened = map[source]*card.File{}
	}
	l.opened[key] = file
	return file, nil
}

// setup is what is switched on in a test. The extra files come last.
func (s *Suite) setup(test int, extra ...*card.File) (scene.Setup, error) {
	files := slices.Clone(s.files)
	if state := s.states[test]; state != nil {
		files = append(files, state)
	}
	setup, err := scene.Assemble(append(files, extra...)...)
	setup.App = protocol.Dialect(s.App)
	return setup, err
}
