package card

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/vaude-bench/vaude/bench/document"
)

// A .risum opens with a mark, a version and the length of its JSON. Each asset
// then opens with a 1 and its length, and a 0 ends the file.
const (
	risumMark   = 111
	risumHeader = 6
	assetHeader = 5
)

// isRisum tells the mark from a text's "o" by the control byte after it.
func isRisum(head []byte) bool { return len(head) > 1 && head[0] == risumMark && head[1] < '\t' }

func (r Reader) risum(f *File, content *io.SectionReader) error {
	if err := walkAssets(f.Name, content); err != nil {
		return err
	}
	module, err := r.readModule(f.Name, content, uint64(content.Size()))
	if err != nil {
		return err
	}
	return f.module(module)
}

// walkAssets reports a .risum that does not reach its end.
func walkAssets(name string, content *io.SectionReader) error {
	header := make([]byte, assetHeader)
	at := int64(risumHeader - assetHeader) // the JSON's header ends as an asset's does
	for i := range maxChunks {
		n, err := content.ReadAt(header, at)
		switch {
		case i > 0 && n > 0 && header[0] == 0:
			return nil
		case n < assetHeader:
			return unreadable(name, err)
		}
		at += assetHeader + int64(binary.LittleEndian.Uint32(header[1:]))
	}
	return fmt.Errorf("%s is past the limit of %d assets", name, maxChunks)
}

// readModule reads the JSON at the start of a .risum of the given size.
func (r Reader) readModule(name string, stream io.Reader, size uint64) (*document.Node, error) {
	header := make([]byte, risumHeader)
	if _, err := io.ReadFull(stream, header); err != nil {
		return nil, unreadable(name, err)
	}
	length := uint64(binary.LittleEndian.Uint32(header[2:]))
	switch {
	case header[0] != risumMark || header[1] != 0:
		return nil, fmt.Errorf("%s is not a .risum of version 0, the only one that the bench reads", name)
	case length > MaxJSON:
		return nil, tooLarge("the module in "+name, MaxJSON)
	case risumHeader+length > size:
		return nil, cutOff(name)
	}
	table, err := r.rpackTable(name)
	if err != nil {
		return nil, err
	}
	data := make([]byte, length)
	if _, err := io.ReadFull(stream, data); err != nil {
		return nil, unreadable(name, err)
	}
	for i, b := range data {
		data[i] = table[b]
	}
	if !bytes.HasPrefix(data, []byte("{")) {
		return nil, fmt.Errorf("%s does not decode with this rpack table; %s", name, rpackSource)
	}
	root, err := unpackedJSON(name, data)
	if err != nil {
		return nil, err
	}
	if !root.Get("module").Is(document.Map) {
		return nil, fmt.Errorf("%s holds no module", name)
	}
	return root.Get("module"), nil
}

const rpackSource = "the table is src/ts/rpack/rpack_map.bin in RisuAI's source"

// rpackTable returns the decoding half of the table that the user supplies.
// RisuAI licenses it under the AGPL only, so vaude never holds or derives it.
func (r Reader) rpackTable(needer string) ([]byte, error) {
	given, usual := cmp.Or(r.RpackMap, os.Getenv("VAUDE_RPACK_MAP")), ""
	if folder, err := os.UserConfigDir(); err == nil {
		usual = filepath.Join(folder, "vaude", "rpack_map.bin")
	}
	path := cmp.Or(given, usual)
	table, err := open(Reader{}, path, func(name string, content io.ReaderAt, size int64) ([]byte, error) {
		return readAll(name, io.NewSectionReader(content, 0, min(size, 513)), 513)
	})
	switch {
	case given == "" && errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s is rpack-coded, and vaude cannot include the rpack table: RisuAI licenses it to other programs under the AGPL only.\n"+
			"Either export the card as PNG or JSON, which needs no table, or supply it: %s.\n"+
			"Give its path with --rpack-map or VAUDE_RPACK_MAP, or save it as %s",
			needer, rpackSource, cmp.Or(usual, "rpack_map.bin in vaude's config folder"))
	case err != nil:
		return nil, fmt.Errorf("reading the rpack table: %w", err)
	case !isRpackTable(table):
		return nil, fmt.Errorf("%s is not an rpack table, which is 512 bytes whose second half undoes the first; %s", path, rpackSource)
	}
	return table[256:], nil
}

func isRpackTable(table []byte) bool {
	if len(table) != 512 {
		return false
	}
	for plain, coded := range table[:256] {
		if int(table[256+int(coded)]) != plain {
			return false
		}
	}
	return true
}
