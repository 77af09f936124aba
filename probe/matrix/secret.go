package matrix

import (
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// secret is a value that must not leak, with the spellings in which it might.
type secret struct {
	value     string
	spellings []string
}

func newSecret(value string) secret {
	digits := hex.EncodeToString([]byte(value))
	spellings := []string{value, strings.ToLower(value), strings.ToUpper(value), url.QueryEscape(value), digits, strings.ToUpper(digits)}
	// Base64 spells a text in three ways, by its offset in what is encoded.
	for skip := range 3 {
		if whole := (len(value) - skip) / 3 * 3; whole >= 9 {
			part := []byte(value[skip : skip+whole])
			spellings = append(spellings, base64.StdEncoding.EncodeToString(part), base64.URLEncoding.EncodeToString(part))
		}
	}
	// A half is still unmistakable, and finds a value that was sent in two parts.
	if len(value) >= 24 {
		spellings = append(spellings, value[len(value)/2:])
	}
	return secret{value, slices.Compact(spellings)}
}

func (s secret) in(text string) bool {
	return slices.ContainsFunc(s.spellings, func(spelling string) bool { return strings.Contains(text, spelling) })
}

// launchKeys returns the parts of a page's URL that are long enough to be a key.
func launchKeys(page *url.URL) (keys []secret) {
	parts := append(strings.Split(page.Path, "/"), page.Fragment)
	for name, values := range page.Query() {
		if parts = append(parts, values...); values[0] == "" {
			parts = append(parts, name)
		}
	}
	for _, part := range parts {
		if len(part) >= 12 && !strings.HasSuffix(part, ".html") {
			keys = append(keys, newSecret(part))
		}
	}
	return keys
}

// search notes a fault if the text holds the token, or a launch key that would fetch it.
func (m *matrix) search(f *finding, text, where string) {
	if m.token.in(text) {
		f.fault("the token is in %s", where)
	} else if slices.ContainsFunc(m.keys, func(key secret) bool { return key.in(text) }) {
		f.fault("the launch key is in %s", where)
	}
}

// tidy makes a text fit for a record: no secret, and not too long.
func (m *matrix) tidy(text string) string {
	const longest = 400
	for _, s := range append(slices.Clone(m.keys), m.token) {
		for _, spelling := range s.spellings {
			text = strings.ReplaceAll(text, spelling, "[secret]")
		}
	}
	if query := m.host.URL.RawQuery; query != "" {
		text = strings.ReplaceAll(text, "?"+query, "?[secret]") // a key may be too short to search for
	}
	return protocol.Clip(text, longest)
}
