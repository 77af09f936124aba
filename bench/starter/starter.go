// Package starter writes the first files of a card's project: a suite that
// passes, and the definitions with which editors complete Lua and suites.
package starter

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/bench/card"
	"github.com/vaude-bench/vaude/bench/schema"
	"github.com/vaude-bench/vaude/fixtures/examples"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// folder holds the files that are for editors alone.
const folder = ".vaude"

// luarc sets the Lua language server up as the bench is: no io, and handlers
// that are global on purpose.
const luarc = `{
  "runtime.version": "Lua 5.4",
  "runtime.builtin": {"io": "disable", "debug": "disable"},
  "workspace.library": ["` + folder + `"],
  "diagnostics.disable": ["lowercase-global"]
}
`

// Result lists what [Write] did.
type Result struct {
	OK      bool     `json:"ok"`
	Written []string `json:"written"`
	// Kept are the files that existed, and were left as they were.
	Kept     []string           `json:"kept"`
	Warnings []protocol.Warning `json:"warnings"`
}

type newFile struct {
	path    string
	content []byte
}

// Write adds the files that the current folder lacks. The suite is for the files
// at paths, which it runs, or else for an example that it also writes.
func Write(ctx context.Context, workers bench.Workers, reader card.Reader, paths ...string) (*Result, error) {
	name, wanted := "card", []newFile(nil)
	if len(paths) > 0 {
		name = strings.TrimLeft(strings.TrimSuffix(filepath.Base(paths[0]), filepath.Ext(paths[0])), ".")
	} else {
		paths = []string{"script.lua", "rules.json"}
		for _, path := range paths {
			content, _ := examples.Files.ReadFile(path) // it is embedded
			wanted = append(wanted, newFile{path, content})
		}
	}
	files, err := open(reader, paths, wanted)
	if err != nil {
		return nil, err
	}
	suite, warnings, err := recordSuite(ctx, workers, reader.App, files)
	if err != nil {
		return nil, err
	}
	result := &Result{OK: true, Warnings: warnings}
	for _, f := range append(wanted,
		newFile{name + ".test.yaml", suite},
		newFile{".luarc.json", []byte(luarc)},
		newFile{filepath.Join(folder, "risu.d.lua"), Definitions()},
		newFile{filepath.Join(folder, schema.Suite.FileName()), schema.Suite.JSON()},
	) {
		switch err := create(f); {
		case err == nil:
			result.Written = append(result.Written, f.path)
		case errors.Is(err, fs.ErrExist):
			result.Kept = append(result.Kept, f.path)
		default:
			return nil, err
		}
	}
	return result, nil
}

// open reads the files at paths. A missing one may be about to be written.
func open(reader card.Reader, paths []string, coming []newFile) (files []*card.File, err error) {
	for i, path := range paths {
		f, err := reader.Open(path)
		if errors.Is(err, fs.ErrNotExist) && i < len(coming) {
			f, err = reader.Parse(path, string(coming[i].content))
		}
		if err == nil && f.Set == nil {
			err = f.NeedScripts()
		}
		if err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	return files, nil
}

// create writes a file unless anything has its name, even a broken link.
func create(f newFile) error {
	if err := os.MkdirAll(filepath.Dir(f.path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(f.content)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(f.path) // or the next run would keep half of a file
	}
	return err
}
