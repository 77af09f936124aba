package card

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

const (
	pngMagic = "\x89PNG\r\n\x1a\n"
	// maxChunks bounds the walk; a real picture has a chunk for each 8 KiB or more.
	maxChunks = 500_000
)

func (r Reader) png(f *File, content *io.SectionReader) error {
	chunk, err := r.cardChunk(f.Name, content)
	if err != nil {
		return err
	}
	if chunk.Size() > int64(base64.StdEncoding.EncodedLen(MaxJSON)) {
		return tooLarge("the card in "+f.Name, MaxJSON)
	}
	coded, err := readAll(f.Name, chunk, MaxContainer)
	if err != nil {
		return err
	}
	if bytes.HasPrefix(coded, []byte("rcc||")) {
		return fmt.Errorf("%s is an encrypted RisuAI card; import it in RisuAI and export it as PNG or JSON", f.Name)
	}
	data, err := base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(coded, "=\r\n"))
	if err != nil {
		return fmt.Errorf("%s is damaged: its card is not base64", f.Name)
	}
	root, err := unpackedJSON(f.Name+"#card", data)
	if err != nil {
		return err
	}
	return r.card(f, root, nil)
}

// cardChunk finds the value of the text chunk that holds the card. Of the
// other chunks it reads only the first bytes.
func (r Reader) cardChunk(name string, content *io.SectionReader) (*io.SectionReader, error) {
	const header, checksum = 8, 4
	found := map[string]*io.SectionReader{}
	buffer := make([]byte, header+len("chara\x00"))
	at := int64(len(pngMagic))
	for range maxChunks {
		n, err := content.ReadAt(buffer, at)
		if n < header {
			return nil, unreadable(name, err)
		}
		size, kind := int64(binary.BigEndian.Uint32(buffer)), string(buffer[4:header])
		if kind == "IEND" {
			return bestChunk(name, found)
		}
		keyword, _, ended := strings.Cut(strings.ToLower(string(buffer[header:n])), "\x00")
		skip := int64(len(keyword) + 1)
		// Of two chunks with one keyword, SillyTavern takes the first and RisuAI the last.
		if kind == "tEXt" && ended && size >= skip && (found[keyword] == nil || r.App != protocol.SillyTavern) {
			found[keyword] = io.NewSectionReader(content, at+header+skip, size-skip)
		}
		at += header + size + checksum
	}
	return nil, fmt.Errorf("%s is past the limit of %d chunks", name, maxChunks)
}

func bestChunk(name string, found map[string]*io.SectionReader) (*io.SectionReader, error) {
	for _, keyword := range []string{"ccv3", "chara"} {
		if chunk := found[keyword]; chunk != nil {
			return chunk, nil
		}
	}
	return nil, fmt.Errorf("%s is a PNG picture with no card in it; picture editors and chat sites often strip the card", name)
}
