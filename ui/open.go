package ui

import (
	"errors"
	"io"
	"io/fs"
	"net/http"
	"path"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/vaude-bench/vaude/bench/card"
	"github.com/vaude-bench/vaude/bench/document"
	"github.com/vaude-bench/vaude/bench/scene"
	"github.com/vaude-bench/vaude/bench/suite"
	"github.com/vaude-bench/vaude/fixtures/examples"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// maxHeld is how much of an upload is held in memory. The rest waits in a temporary file.
const maxHeld = 32 * protocol.MiB

// source is a file to open.
type source struct {
	name    string
	content io.ReaderAt
	size    int64
}

// withFile lends a file of the studio or of the examples.
func withFile(folder fs.FS, name string, use func(source) error) error {
	file, err := folder.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	content, ok := file.(io.ReaderAt)
	if !ok {
		return errors.New(name + " is not a file")
	}
	return use(source{name, content, info.Size()})
}

// opened is what a file holds.
type opened struct {
	Pieces   []piece            `json:"pieces"`
	Warnings []protocol.Warning `json:"warnings"`
	Version  string             `json:"version"`
	Scene    *openedScene       `json:"scene,omitzero"`
}

// openedScene is a scene, or a suite's first test. Its one piece is its state.
type openedScene struct {
	// Use has paths in the studio.
	Use   []string     `json:"use"`
	Steps []scene.Step `json:"steps"`
}

// open answers a form that has a file, the path of one in the studio or an
// example's, and the text of the state that is open.
func (s *Server) open(r *http.Request) (out opened, err error) {
	r.Body = http.MaxBytesReader(nil, r.Body, card.MaxContainer)
	if err := r.ParseMultipartForm(maxHeld); err != nil {
		return out, err
	}
	defer func() { err = errors.Join(err, r.MultipartForm.RemoveAll()) }()
	read := func(from source) (err error) {
		if out, err = s.studio.describe(from, r.FormValue("state")); err == nil {
			out.Version, err = versionOf(from.content, from.size)
		}
		return err
	}
	if upload, header, missing := r.FormFile("file"); missing == nil {
		defer upload.Close()
		err = read(source{header.Filename, upload, header.Size})
	} else if example := r.FormValue("example"); example != "" {
		err = withFile(examples.Files, example, read)
	} else {
		err = withFile(s.studio, r.FormValue("path"), read)
	}
	return out, err
}

// describe knows a file by its content. Only Lua and Luau go by their names,
// as they do on the command line.
func (s *studio) describe(from source, openState string) (opened, error) {
	text := typedText(from)
	root, notData := document.Parse(from.name, []byte(text))
	file, err := s.reader.Read(from.name, from.content, from.size)
	// What no app wrote is an error if it is JSON, and passes for a script if it is YAML.
	if err != nil || file.Kind == card.KindScript || file.Kind == card.KindState {
		switch {
		case suite.IsFile(root):
			return s.describeScene(from.name, root, openState)
		case isWorld(root):
			return opened{Pieces: []piece{wholePiece(kindWorld, from.name, text)}}, nil
		case slices.ContainsFunc(keysOf[protocol.State](), func(key string) bool { return root.Find(key) != nil }):
			file, err = s.reader.ReadState(from.name, from.content, from.size)
		case notData != nil && hasExtension(from.name, ".yaml", ".yml"):
			err = notData
		}
	}
	if err != nil {
		return opened{}, err
	}
	pieces, err := s.piecesOf(file, text, openState)
	return opened{Pieces: pieces, Warnings: file.Warnings}, err
}

func (s *studio) describeScene(name string, root *document.Node, openState string) (opened, error) {
	file, err := suite.Decode(root)
	if err != nil {
		return opened{}, err
	}
	test := append(file.Tests, suite.Test{})[0]
	out, use := opened{Scene: &openedScene{Steps: test.Actions()}}, file.Use
	var states []*card.File
	for _, state := range []suite.State{file.State, test.State} {
		if state.Path != "" {
			use = append(use, state.Path)
		}
		states = append(states, state.File(name))
	}
	for _, used := range use {
		out.Scene.Use = append(out.Scene.Use, path.Join(path.Dir(name), strings.ReplaceAll(used, `\`, "/")))
	}
	if len(file.Tests) > 1 {
		out.Warnings = []protocol.Warning{{ID: "first-test-only", Message: name + ": this is the first of its tests; vaude test runs them all"}}
	}
	text, err := s.stateWith(openState, states...)
	out.Pieces = []piece{{Kind: kindState, Name: stem(name) + "-state.json", Text: text}}
	return out, err
}

// typedText returns a file's text without its byte order mark, or "" if the
// file is too large for anyone to have typed it.
func typedText(from source) string {
	if from.size > maxSave {
		return ""
	}
	var text strings.Builder
	decoded := transform.NewReader(io.NewSectionReader(from.content, 0, from.size), unicode.BOMOverride(transform.Nop))
	_, _ = io.Copy(&text, decoded) // the card reader meets any fault again, and words it
	return text.String()
}

func keysOf[T any]() []string { return document.Fields(reflect.TypeFor[T]()).Keys() }

// isWorld reports whether a map has a key that only a world file has.
func isWorld(root *document.Node) bool {
	return slices.ContainsFunc(keysOf[card.World](), func(key string) bool {
		return root.Find(key) != nil && key != "$schema" && key != "globals"
	})
}
