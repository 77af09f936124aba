package bench

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/session"
)

// StreamReport says how a text fared while it arrived.
type StreamReport struct {
	// Prefixes is how many were tried, and Length the whole text's characters.
	Prefixes int `json:"prefixes"`
	Length   int `json:"length"`
	// Stall is a prefix at which a ceiling was reached; see [RegexResult.Error].
	Stall *StreamStall `json:"stall,omitzero"`
}

// StreamStall is a prefix that stalls.
type StreamStall struct {
	// Length counts its characters, and Tail is how it ends.
	Length int    `json:"length"`
	Tail   string `json:"tail"`
}

const (
	// everyPrefix is the size in bytes up to which all prefixes are tried.
	everyPrefix = 2048
	// streamTime bounds a replay in which many prefixes are slow and none stalls.
	streamTime = 30 * time.Second
	tailBytes  = 80
)

// stream replays the job's text, and adds the first stall that it finds.
func (r *RegexResult) stream(ctx context.Context, workers Workers, job RulesJob, onProgress func(done, total int)) error {
	text := job.Texts[0].Text
	pieces := streamPieces(text)
	r.Stream = &StreamReport{Length: utf8.RuneCountInString(text)}
	limited, cancel := context.WithTimeout(ctx, streamTime)
	defer cancel()
	for r.Stream.Prefixes < len(pieces) && r.Error == nil {
		done := r.Stream.Prefixes
		err := r.findStall(limited, workers.Regex, job, pieces[done:], func(step int) {
			if r.Stream.Prefixes = done + step; onProgress != nil {
				onProgress(r.Stream.Prefixes, len(pieces))
			}
		})
		if err != nil && ctx.Err() == nil && limited.Err() != nil {
			r.Error = protocol.Failf(protocol.KindTimeout, "the stream stopped after %v, at %d of %d prefixes: none stalled, but the rules are too slow to try the rest",
				streamTime, r.Stream.Prefixes, len(pieces))
		} else if err != nil {
			return err
		}
	}
	return nil
}

// findStall runs pieces until one fails. That counts only if the whole prefix
// that it ends fails too.
func (r *RegexResult) findStall(ctx context.Context, worker *session.Session, job RulesJob, pieces [][2]int, onStep func(int)) error {
	failure, at, err := runPieces(ctx, worker, job, pieces, onStep)
	if err != nil {
		return err
	}
	if failure == nil {
		onStep(len(pieces))
		return nil
	}
	onStep(at.Step + 1)
	piece := pieces[at.Step]
	if piece[0] > 0 {
		if failure, at, err = runPieces(ctx, worker, job, [][2]int{{0, piece[1]}}, func(int) {}); failure == nil {
			return err
		}
	}
	prefix := job.Texts[0].Text[:piece[1]]
	stall := &StreamStall{Length: utf8.RuneCountInString(prefix), Tail: strings.ToValidUTF8(prefix[max(0, len(prefix)-tailBytes):], "")}
	failure.Message += fmt.Sprintf(" on the first %d of %d characters", stall.Length, r.Stream.Length)
	r.Stream.Stall, r.Error = stall, blame(failure, at.Item, job.Sets, r.Rules)
	return nil
}

func runPieces(ctx context.Context, worker *session.Session, job RulesJob, pieces [][2]int, onStep func(int)) (*protocol.Failure, protocol.Place, error) {
	request := protocol.RegexRequest{Sets: job.Sets, Texts: job.Texts, Stream: &protocol.StreamRequest{Pieces: pieces}}
	reply, err := worker.Do(ctx, session.Job{
		Request:    protocol.Request{Regex: &request, Limits: job.Limits},
		State:      job.State,
		OnProgress: func(reply *session.Reply) { onStep(reply.At.Step) },
	})
	switch {
	case err != nil:
		return nil, protocol.Place{}, err
	case reply.Regex != nil && reply.Regex.Stall != nil:
		return reply.Error, *reply.Regex.Stall, nil
	}
	return reply.Error, reply.At, nil
}

// streamPieces chooses what to run, as pairs of offsets, so that the work grows
// in line with the text and not with its square.
//
// The start of the text gets every prefix. Further on, a prefix is stood in for
// by its end alone: short ends at close intervals, for a rule that explodes a few
// words after an opening tag, and ever longer ends at wider ones, for a rule that
// needs much text to stall.
func streamPieces(text string) [][2]int {
	const shortest, growth, perLength = 1024, 8, 16
	var pieces [][2]int
	add := func(start, end int) {
		if utf8.RuneStart(text[end]) {
			pieces = append(pieces, [2]int{runeStart(text, max(0, start)), end})
		}
	}
	for end := 1; end < min(len(text), everyPrefix); end++ {
		add(0, end)
	}
	// A paired rule has the most left open just before its closing bracket.
	for end, last := everyPrefix, 0; end < len(text); end++ {
		if strings.IndexByte(">])}", text[end]) >= 0 && end-last >= perLength {
			add(end-shortest, end)
			last = end
		}
	}
	for length := shortest; length/growth < len(text); length *= growth {
		for end := len(text) - 1; end >= everyPrefix; end -= min(length, len(text)) / perLength {
			add(end-length, runeStart(text, end))
		}
	}
	return spread(pieces)
}

func runeStart(text string, at int) int {
	for at > 0 && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

// spread orders pieces from coarse to fine. In the text's own order, a stall
// would come only after all the prefixes that nearly stall.
func spread(pieces [][2]int) [][2]int {
	order := make([]int, len(pieces))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(bits.Reverse(uint(a)), bits.Reverse(uint(b))) })
	out := make([][2]int, len(pieces))
	for i, from := range order {
		out[i] = pieces[from]
	}
	return out
}
