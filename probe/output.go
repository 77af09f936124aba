package probe

import (
	"errors"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/vaude-bench/vaude/probe/matrix"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// output is what a launched host has printed.
type output struct{ out, err stream }

// stream keeps what is written to it. Past [matrix.LargestLog] it only drains.
type stream struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *stream) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.text.Len() <= matrix.LargestLog {
		s.text.Write(data)
	}
	return len(data), nil
}

func (s *stream) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

func (o *output) all() string { return o.out.String() + o.err.String() }

// address returns the first URL in a finished line of standard output, or nil if there is none yet.
func (o *output) address() (*url.URL, error) {
	text := o.out.String()
	found := regexp.MustCompile(`https?://[^\s"<>\x1b]+`).FindString(text[:strings.LastIndexByte(text, '\n')+1])
	if found == "" {
		return nil, nil
	}
	if address, ok := matrix.Loopback(found); ok {
		return address, nil
	}
	return nil, errors.New("the host printed an address that is not HTTP on loopback, and the probe goes nowhere else")
}

// lastWords quotes the start of standard error, to follow a sentence. The token
// may not be known yet, so all that could be a secret is left out.
func (o *output) lastWords() string {
	const longest = 300
	text := o.err.String()
	if strings.Contains(text, "bcryptprimitives") {
		return ": this Wine prefix cannot run Go programs, so run `make wine`"
	}
	text = regexp.MustCompile(`[?#]\S+|[\w-]{17,}`).ReplaceAllString(text[:min(len(text), 4*longest)], "…")
	if words := strings.Join(strings.Fields(text), " "); words != "" {
		return ", having printed: " + protocol.Clip(words, longest)
	}
	return ""
}
