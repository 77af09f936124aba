package card

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/vaude-bench/vaude/bench/document"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// The limits on what is read. Those on what then runs are in package protocol.
const (
	// MaxContainer is for a PNG, .charx or .risum, whose assets stay unread.
	MaxContainer = 2047 * protocol.MiB
	// MaxPiped is for a pipe, which has to be held in memory.
	MaxPiped = 256 * protocol.MiB
	// MaxJSON is for a JSON file, and for the JSON unpacked from a container.
	MaxJSON = 128 * protocol.MiB
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Reader reads files. Its zero value is ready, and safe for concurrent use.
type Reader struct {
	// RpackMap is the path of the rpack table. If it is empty, the table is
	// looked for in $VAUDE_RPACK_MAP and then in the user's config folder.
	RpackMap string
	// App chooses between the rules of a card that has them for both RisuAI and
	// SillyTavern. Empty means RisuAI.
	App protocol.Dialect
	// Stdin is read for the path "-". If it is nil, "-" is a file's name.
	Stdin io.Reader
}

// ParseApp reads a name for [Reader.App].
func ParseApp(name string) (protocol.Dialect, error) {
	switch strings.ToLower(name) {
	case "risu", "risuai":
		return protocol.Risu, nil
	case "sillytavern", "st":
		return protocol.SillyTavern, nil
	}
	return "", errors.New("the app is risu or sillytavern")
}

// Open reads a file of any kind. Text that is not JSON is a script.
func (r Reader) Open(path string) (*File, error) { return open(r, path, r.Read) }

// OpenState reads a file that supplies state: a state file, or a chat, card,
// module or lorebook. Text that is not JSON is YAML.
func (r Reader) OpenState(path string) (*File, error) { return open(r, path, r.ReadState) }

// Read is [Reader.Open] for content that is at hand.
func (r Reader) Read(name string, content io.ReaderAt, size int64) (*File, error) {
	return r.read(name, io.NewSectionReader(content, 0, size), r.anyText)
}

// ReadState is [Reader.OpenState] for content that is at hand.
func (r Reader) ReadState(name string, content io.ReaderAt, size int64) (*File, error) {
	f, err := r.read(name, io.NewSectionReader(content, 0, size), r.stateText)
	if err == nil && f.supply == nil {
		return nil, fmt.Errorf("%s is a %s, not a state file or a chat export", name, f.Kind)
	}
	return f, err
}

// Parse is [Reader.Read] for a string, such as a text box's.
func (r Reader) Parse(name, content string) (*File, error) {
	return r.Read(name, strings.NewReader(content), int64(len(content)))
}

// ParseState is [Reader.ReadState] for a string.
func (r Reader) ParseState(name, content string) (*File, error) {
	return r.ReadState(name, strings.NewReader(content), int64(len(content)))
}

// Document reads a JSON or YAML file that a person typed, for [document.Decode].
func (r Reader) Document(path string) (*document.Node, error) {
	return open(r, path, func(name string, content io.ReaderAt, size int64) (*document.Node, error) {
		data, err := readText(name, io.NewSectionReader(content, 0, size))
		if err != nil {
			return nil, err
		}
		return document.Parse(name, data)
	})
}

// OpenOr reads a card, module or other file of an app's, or else a document:
// any YAML, and the JSON that isDocument claims.
func (r Reader) OpenOr(path string, isDocument func(*document.Node) bool) (f *File, root *document.Node, err error) {
	f, err = open(r, path, func(name string, content io.ReaderAt, size int64) (*File, error) {
		return r.read(name, io.NewSectionReader(content, 0, size), func(f *File, data []byte) (err error) {
			if root, err = document.Parse(name, data); err != nil || !document.IsJSON(data) || isDocument(root) {
				return err
			}
			root = nil
			return r.json(f, data, false)
		})
	})
	if root != nil {
		f = nil
	}
	return f, root, err
}

// Text reads UTF-8 text of at most limit bytes exactly as it is: a byte order
// mark, line ends and a final line break all stay.
func (r Reader) Text(path string, limit int) (string, error) {
	return openUpTo(r, path, limit, func(name string, content io.ReaderAt, size int64) (string, error) {
		data, err := readAll(name, io.NewSectionReader(content, 0, size), limit)
		if err != nil {
			return "", err
		}
		return string(data), checkUTF8(name, data)
	})
}

func open[T any](r Reader, path string, read func(string, io.ReaderAt, int64) (T, error)) (T, error) {
	return openUpTo(r, path, MaxPiped, read)
}

// openUpTo gives read a file's content. It holds up to piped bytes of one that
// cannot seek.
func openUpTo[T any](r Reader, path string, piped int, read func(string, io.ReaderAt, int64) (T, error)) (result T, err error) {
	name, stream := "stdin", r.Stdin
	if path != Stdin || stream == nil {
		file, err := os.Open(path)
		if err != nil {
			return result, unreadable(path, err)
		}
		defer file.Close()
		info, err := file.Stat()
		switch {
		case err != nil:
			return result, unreadable(path, err)
		case info.IsDir():
			return result, fmt.Errorf("%s is a folder, not a file", path)
		case info.Mode().IsRegular():
			return read(path, file, info.Size())
		}
		name, stream = path, file
	}
	data, err := io.ReadAll(io.LimitReader(stream, int64(piped)+1))
	switch {
	case err != nil:
		return result, unreadable(name, err)
	case len(data) > piped:
		return result, tooLarge(name, piped)
	}
	return read(name, bytes.NewReader(data), int64(len(data)))
}

func unreadable(name string, err error) error {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return cutOff(name)
	}
	return fmt.Errorf("%s: %w", name, err)
}

func cutOff(name string) error { return fmt.Errorf("%s is cut off; save or download it again", name) }

// tooLarge refuses a file as unreadable. Only a ceiling is a [*protocol.Failure].
func tooLarge(name string, limit int) error {
	return errors.New(protocol.TooLarge(name, limit).Message)
}

// read unpacks a container, or hands text to fromText.
func (r Reader) read(name string, content *io.SectionReader, fromText func(*File, []byte) error) (*File, error) {
	if content.Size() > MaxContainer {
		return nil, tooLarge(name, MaxContainer)
	}
	head := make([]byte, min(content.Size(), 16))
	if _, err := io.ReadFull(io.NewSectionReader(content, 0, 16), head); err != nil {
		return nil, unreadable(name, err)
	}
	f := &File{Name: name, packed: true}
	var err error
	switch magic := string(head); {
	case strings.HasPrefix(magic, pngMagic[:4]):
		err = r.png(f, content)
	case strings.HasPrefix(magic, zipMagic), strings.HasPrefix(magic, jpegMagic):
		err = r.charx(f, content, strings.HasPrefix(magic, jpegMagic))
	case isRisum(head):
		err = r.risum(f, content)
	default:
		var data []byte
		if data, err = readText(name, content); err == nil {
			f.packed = false
			err = fromText(f, data)
		}
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

func readAll(name string, content *io.SectionReader, limit int) ([]byte, error) {
	if content.Size() > int64(limit) {
		return nil, tooLarge(name, limit)
	}
	data := make([]byte, content.Size())
	if _, err := io.ReadFull(content, data); err != nil {
		return nil, unreadable(name, err)
	}
	return data, nil
}

func readText(name string, content *io.SectionReader) ([]byte, error) {
	data, err := readAll(name, content, MaxJSON)
	if err != nil {
		return nil, err
	}
	return toText(name, data)
}

// toText returns UTF-8 with no byte order mark.
func toText(name string, data []byte) ([]byte, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, unreadable(name, err)
	}
	if bytes.IndexByte(data[:min(len(data), 8)], 0) >= 0 {
		return nil, fmt.Errorf("%s is not UTF-8 text, a PNG card, a .charx or a .risum", name)
	}
	return data, checkUTF8(name, data)
}

func checkUTF8(name string, data []byte) error {
	if utf8.Valid(data) {
		return nil
	}
	for at := 0; ; {
		r, size := utf8.DecodeRune(data[at:])
		if r == utf8.RuneError && size == 1 {
			if !utf8.FullRune(data[at:]) {
				return cutOff(name)
			}
			return document.PlaceOf(name, data, at).Errorf("the byte 0x%02X is not UTF-8; if this is a text file, save it as UTF-8", data[at])
		}
		at += size
	}
}

// anyText reads JSON or a script. No Lua statement starts with a bracket.
func (r Reader) anyText(f *File, data []byte) error {
	if start := bytes.TrimSpace(data); len(start) > 0 && (start[0] == '{' || start[0] == '[') {
		return r.json(f, data, false)
	}
	f.Kind = KindScript
	return f.addScript(f.Name, string(data))
}

func (r Reader) stateText(f *File, data []byte) error {
	if document.IsJSON(data) {
		return r.json(f, data, true)
	}
	root, err := document.Parse(f.Name, data)
	if err != nil {
		return err
	}
	return f.state(root)
}

func (f *File) addScript(name, source string) error {
	if len(source) > protocol.MaxSource {
		return protocol.TooLarge("the script "+name, protocol.MaxSource)
	}
	f.Scripts = append(f.Scripts, &protocol.Script{Name: name, Source: source})
	return nil
}
