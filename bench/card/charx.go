package card

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/vaude-bench/vaude/bench/document"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

const (
	zipMagic  = "PK\x03\x04"
	jpegMagic = "\xff\xd8\xff"
)

// charx reads a zip, which may follow a JPEG picture.
func (r Reader) charx(f *File, content *io.SectionReader, jpeg bool) error {
	archive, err := zip.NewReader(content, content.Size())
	switch {
	case errors.Is(err, zip.ErrInsecurePath): // no entry is ever written to disk
	case err != nil && jpeg:
		return fmt.Errorf("%s is a JPEG picture with no card after it, or it is cut off", f.Name)
	case err != nil:
		return fmt.Errorf("%s is cut off or damaged: its zip has no readable list of contents", f.Name)
	}
	root, err := entry(archive, f.Name, "card.json", readCardJSON)
	if err != nil {
		return err
	}
	if root == nil {
		return fmt.Errorf("%s is a zip with no card.json at its top, so it is not a .charx", f.Name)
	}
	var module *document.Node
	if r.App != protocol.SillyTavern { // which ignores the module
		if module, err = entry(archive, f.Name, "module.risum", r.readModule); err != nil {
			return err
		}
	}
	return r.card(f, root, module)
}

// entry reads one entry of a zip, and returns nil if there is none.
func entry(archive *zip.Reader, file, name string, read func(string, io.Reader, uint64) (*document.Node, error)) (*document.Node, error) {
	i := slices.IndexFunc(archive.File, func(e *zip.File) bool { return e.Name == name })
	if i < 0 {
		return nil, nil
	}
	name = file + "#" + name
	e := archive.File[i]
	if encrypted := e.Flags&1 != 0; encrypted {
		return nil, fmt.Errorf("%s is encrypted with a zip password", name)
	}
	stream, err := e.Open()
	if err != nil {
		return nil, unreadable(name, err)
	}
	defer stream.Close()
	return read(name, stream, e.UncompressedSize64)
}

// readCardJSON trusts the stated size, which archive/zip enforces.
func readCardJSON(name string, stream io.Reader, size uint64) (*document.Node, error) {
	if size > MaxJSON {
		return nil, tooLarge(name+", unpacked,", MaxJSON)
	}
	data, err := io.ReadAll(stream)
	if err != nil {
		return nil, unreadable(name, err)
	}
	return unpackedJSON(name, data)
}
