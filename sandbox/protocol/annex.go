package protocol

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// A message that carries much of a chat, or its outputs, has those texts in an
// annex behind the JSON, where they need no quoting. The annex opens with a
// separator, and each text ends with one. An empty text leaves the JSON's in
// force. So that a message stays one line of UTF-8, a line feed is written as a
// vertical tab; a text that could then be misread stays in the JSON.
const (
	separator, lineFeed = '\x1f', '\v'
	worthAnnexing       = 16 << 10 // bytes
)

// chatTexts returns the texts that an annex is for. They are in lists of m's own:
// m must not be the caller's message, though it may be a shallow copy of it.
func (m *Message) chatTexts() (texts []*string) {
	inPatch := func(p *Patch) *Patch {
		if p == nil || p.Chat == nil {
			return p
		}
		p = new(*p)
		p.Chat = new(*p.Chat)
		p.Chat.Insert = slices.Clone(p.Chat.Insert)
		for i := range p.Chat.Insert {
			texts = append(texts, &p.Chat.Insert[i].Data)
		}
		return p
	}
	switch {
	case m.Request != nil:
		m.Request = new(*m.Request)
		m.Request.State = inPatch(m.Request.State)
	case m.Result != nil:
		m.Result = new(*m.Result)
		m.Result.State = inPatch(m.Result.State)
	case m.Progress != nil:
		m.Progress = new(*m.Progress)
		m.Progress.Texts = slices.Clone(m.Progress.Texts)
		for i := range m.Progress.Texts {
			texts = append(texts, &m.Progress.Texts[i].Output)
		}
	}
	return texts
}

// detach takes the texts for an annex out of their places, and returns them and its size.
func detach(places []*string) (texts []string, size int) {
	for _, text := range places {
		size += len(*text) + 1
	}
	if size < worthAnnexing {
		return nil, 0
	}
	texts = make([]string, len(places))
	for i, text := range places {
		if strings.IndexByte(*text, separator) < 0 && strings.IndexByte(*text, lineFeed) < 0 && utf8.ValidString(*text) {
			texts[i], *text = *text, ""
		}
	}
	return texts, size + 1
}

func appendAnnex(data []byte, texts []string) []byte {
	if texts == nil {
		return data
	}
	start := len(data)
	data = append(data, separator)
	for _, text := range texts {
		data = append(append(data, text...), separator)
	}
	swap(data[start:], '\n', lineFeed)
	return data
}

// attach puts the texts of an annex, after its first separator, in their places.
func attach(annex []byte, places []*string) error {
	if !utf8.Valid(annex) || bytes.Count(annex, []byte{separator}) != len(places) || !bytes.HasSuffix(annex, []byte{separator}) {
		return errors.New("malformed message: its annex does not fit it")
	}
	annex = bytes.Clone(annex)
	swap(annex, lineFeed, '\n')
	rest := unsafe.String(&annex[0], len(annex))
	for _, place := range places {
		var text string
		if text, rest, _ = strings.Cut(rest, string(separator)); text != "" {
			*place = text
		}
	}
	return nil
}

func swap(data []byte, from, to byte) {
	for at := bytes.IndexByte(data, from); at >= 0; at = bytes.IndexByte(data, from) {
		data[at], data = to, data[at+1:]
	}
}
