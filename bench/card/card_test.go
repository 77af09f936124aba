package card

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	rule    = `{"comment": "hp", "in": "a", "out": "b", "type": "editdisplay"}`
	trigger = `{"type": "start", "conditions": [], "effect": [{"type": "triggerlua", "code": "return 1"}]}`
	bare    = `{"spec": "chara_card_v3", "data": {"name": "Mira"}}`
	mira    = `{"spec": "chara_card_v3", "data": {"name": "Mira", "extensions": {"risuai": {"customScripts": [` + rule + `], "triggerscript": [` + trigger + `]}}}}`
	module  = `{"type": "risuModule", "module": {"name": "m", "id": "1", "regex": [` + rule + `], "trigger": [` + trigger + `]}}`
)

func png(card string) string {
	chunk := func(kind, data string) string {
		return string(binary.BigEndian.AppendUint32(nil, uint32(len(data)))) + kind + data + "sum!"
	}
	return pngMagic + chunk("IDAT", "pixels") + chunk("tEXt", "ccv3\x00"+card) + chunk("IEND", "")
}

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// charx zips names and their contents, which come in turn.
func charx(files ...string) string {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for i := 0; i < len(files); i += 2 {
		entry, _ := w.CreateHeader(&zip.FileHeader{Name: files[i]})
		_, _ = io.WriteString(entry, files[i+1])
	}
	_ = w.Close()
	return archive.String()
}

// The tests' own rpack table adds this to each byte.
const madeUpShift = 7

func risum(text string) string {
	coded := binary.LittleEndian.AppendUint32([]byte{risumMark, 0}, uint32(len(text)))
	for _, b := range []byte(text) {
		coded = append(coded, b+madeUpShift)
	}
	return string(coded) + "\x01\x02\x00\x00\x00ab\x00"
}

func readerWithTable(t testing.TB) Reader {
	table := make([]byte, 512)
	for i := range 256 {
		table[i], table[256+i] = byte(i)+madeUpShift, byte(i)-madeUpShift
	}
	path := filepath.Join(t.TempDir(), "table")
	if err := os.WriteFile(path, table, 0o600); err != nil {
		t.Fatal(err)
	}
	return Reader{RpackMap: path}
}

func containers() map[string]string {
	return map[string]string{
		"JSON": mira, "JSON with a BOM": "\uFEFF" + mira, "PNG": png(encoded(mira)), "risum": risum(module),
		"charx":           charx("card.json", mira),
		"exported charx":  charx("card.json", bare, "module.risum", risum(module)),
		"charx as a JPEG": jpegMagic + "picture" + charx("card.json", mira),
	}
}

func TestEachContainerGivesTheSameScriptAndRule(t *testing.T) {
	reader := readerWithTable(t)
	for kind, content := range containers() {
		f, err := reader.Parse("misnamed.txt", content)
		if err != nil || len(f.Scripts) != 1 || f.Scripts[0].Source != "return 1" || f.Set.Len() != 1 || f.Set.RuleName(0) != "hp" {
			t.Errorf("%s: got %+v, %v", kind, f, err)
		}
		for size := 20; size < len(content)-4; size += 7 {
			if _, err := reader.Parse("cut", content[:size]); err == nil {
				t.Errorf("%s, cut off at %d bytes, opened", kind, size)
			}
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	t.Setenv("VAUDE_RPACK_MAP", "")
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	for content, want := range map[string]string{
		risum(module):                "export the card as PNG or JSON",
		png("rcc||secret"):           "encrypted",
		png(encoded(mira))[:60]:      "cut off",
		charx("readme.txt", "x"):     "no card.json",
		"{\n  \"type\": regex\n}":    "file:2:11",
		"return '\xff'":              "save it as UTF-8",
		strings.Repeat("-", 1<<22+1): "past the limit of 4 MiB",
	} {
		if _, err := (Reader{}).Parse("file", content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", content, err, want)
		}
	}
}

// counting counts the bytes that are read.
type counting struct {
	io.ReaderAt
	bytes int
}

func (c *counting) ReadAt(p []byte, at int64) (int, error) {
	c.bytes += len(p)
	return c.ReaderAt.ReadAt(p, at)
}

func TestAssetsStayUnread(t *testing.T) {
	archive := charx("assets/large.png", strings.Repeat("x", 8<<20), "card.json", mira)
	content := &counting{ReaderAt: strings.NewReader(archive)}
	if _, err := (Reader{}).Read("card", content, int64(len(archive))); err != nil || content.bytes > 100_000 {
		t.Errorf("read %d bytes, with the error %v", content.bytes, err)
	}
}

// FuzzRead wants any bytes to give a file with a valid state, or an error.
func FuzzRead(f *testing.F) {
	reader := readerWithTable(f)
	for _, content := range containers() {
		f.Add(content)
	}
	f.Add(`{"type": "risuChat", "ver": 2, "data": {"message": [{"role": "user", "data": "a"}], "scriptstate": {"$a": 1}}}`)
	f.Add("{\"chat_metadata\": {}}\n{\"mes\": \"a\", \"is_user\": true}")
	f.Add(`[{"scriptName": "a", "findRegex": "/a/g", "placement": [1], "minDepth": "2"}]`)
	f.Add("vars: &a {hp: 1}\nglobals: *a\nchat: [{role: user, data: a}]")
	f.Fuzz(func(t *testing.T, content string) {
		for _, parse := range []func(string, string) (*File, error){reader.Parse, reader.ParseState} {
			if file, err := parse("file", content); err == nil {
				if state, err := State(file); err == nil && state.Validate() != nil {
					t.Error("the state is not valid")
				}
			}
		}
	})
}
