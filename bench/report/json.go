package report

import (
	"bufio"
	"bytes"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// JSON writes a result as one JSON object on one line, with map keys sorted.
func JSON(w io.Writer, result any) error {
	out := bufio.NewWriterSize(w, 64<<10)
	if err := json.MarshalWrite(safeJSON{out}, result, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)); err != nil {
		return err
	}
	_ = out.WriteByte('\n') // Flush has the error
	return out.Flush()
}

// safeJSON escapes the characters that JSON allows and [Safe] does not. The
// encoder writes whole tokens, so it cuts no character in two.
type safeJSON struct{ out *bufio.Writer }

func (s safeJSON) Write(tokens []byte) (int, error) {
	// Only these bytes start one, and looking for them is quicker than decoding all.
	for _, first := range []byte("\x7f\xc2\xd8\xe2") {
		for rest := tokens; ; rest = rest[1:] {
			at := bytes.IndexByte(rest, first)
			if at < 0 {
				break
			}
			rest = rest[at:]
			if r, _ := utf8.DecodeRune(rest); acts(r) {
				_, err := s.out.WriteString(Safe(string(tokens)))
				return len(tokens), err
			}
		}
	}
	return s.out.Write(tokens)
}
