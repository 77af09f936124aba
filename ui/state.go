package ui

import (
	"bytes"
	"errors"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vaude-bench/vaude/bench/card"
	"github.com/vaude-bench/vaude/bench/report"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// state reads a state piece, laid over what other files supply. The warnings
// are those of all of them.
func (s *studio) state(p piece, under ...*card.File) (*protocol.State, []protocol.Warning, error) {
	file, err := s.reader.ParseState(p.Name, p.Text)
	if err != nil {
		return nil, nil, err
	}
	files := append(slices.Clip(under), file)
	state, err := card.State(files...)
	return state, card.Warnings(files...), err
}

// stateWith returns the text of the state that a file supplies. A card starts
// afresh, and a module, lorebook or chat adds to the state that is open.
func (s *studio) stateWith(openState string, files ...*card.File) (string, error) {
	if open, err := s.reader.ParseState("state", openState); err == nil && (len(files) == 0 || files[0].Kind != card.KindCard) {
		files = slices.Insert(files, 0, open)
	}
	state := protocol.NewState()
	for _, file := range files {
		file.Apply(state)
	}
	err := state.Validate()
	if err != nil {
		return "", err
	}
	return stateText(state)
}

// stateText writes a state file that has only what differs from the defaults.
func stateText(state *protocol.State) (string, error) {
	patch, err := statePatch(protocol.NewState(), state)
	if err != nil {
		return "", err
	}
	text, err := json.Marshal(patch, json.Deterministic(true), jsontext.WithIndent("  "))
	return string(text) + "\n", err
}

// statePatch returns the keys of a state file that turns one state into another.
func statePatch(from, to *protocol.State) (map[string]any, error) {
	before, errBefore := plain(from)
	after, errAfter := plain(to)
	return mergePatch(before, after), errors.Join(errBefore, errAfter)
}

// plain returns a struct as the maps, lists and scalars of its JSON.
func plain(value any) (object map[string]any, err error) {
	var data bytes.Buffer
	if err = report.JSON(&data, value); err == nil {
		err = json.Unmarshal(data.Bytes(), &object)
	}
	return object, err
}

// mergePatch is RFC 7386's, which is also how a state file is laid over a state:
// maps merge, null deletes, and any other value replaces.
func mergePatch(from, to map[string]any) map[string]any {
	patch := map[string]any{}
	for key := range from {
		if to[key] == nil {
			patch[key] = nil
		}
	}
	for key, value := range to {
		if reflect.DeepEqual(from[key], value) {
			continue
		}
		patch[key] = value
		if before, isMap := from[key].(map[string]any); isMap {
			after, _ := value.(map[string]any)
			patch[key] = mergePatch(before, after)
		}
	}
	return patch
}
