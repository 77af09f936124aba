package ui

import (
	"context"
	"errors"
	"path"
	"slices"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/bench/scene"
	"github.com/vaude-bench/vaude/bench/suite"
)

type recorded struct {
	Path string `json:"path"`
	// Written has, for each document in use, the file that had to be made for it, or nil.
	Written []*entry `json:"written"`
}

// saveTest plays a conversation, and saves a suite that expects what happened.
func (s *studio) saveTest(ctx context.Context, workers bench.Workers, in *sceneInput) (*recorded, error) {
	setup, err := s.setup(in)
	if err != nil {
		return nil, err
	}
	if len(in.Use) == 0 || len(in.Steps) == 0 {
		return nil, errors.New("a test needs a step, and a script or rules that are switched on")
	}
	result, err := scene.Play(ctx, workers, scene.Options{Setup: setup, Steps: in.Steps})
	if err == nil {
		err = result.Lost()
	}
	if err != nil {
		return nil, err
	}
	state, err := s.reader.ParseState(in.State.Name, in.State.Text)
	if err != nil {
		return nil, err
	}
	out, header := &recorded{Written: make([]*entry, len(in.Use))}, suite.Header{State: state.Overlay()}
	for i, doc := range in.Use {
		if !doc.Whole && !s.isUntouched(doc.Path, in.Use) || doc.Path == "" {
			if out.Written[i], err = s.writeNew(doc.Name, doc.Text); err != nil {
				return nil, err
			}
			doc.Path = out.Written[i].Path
		}
		if !slices.Contains(header.Use, doc.Path) {
			header.Use = append(header.Use, doc.Path)
		}
	}
	text, err := suite.Record(header, suite.Played{Name: in.Steps[0].String(), Steps: in.Steps, Result: result})
	if err != nil {
		return nil, err
	}
	saved, err := s.writeNew(stem(header.Use[0])+".test.yaml", string(text))
	if err != nil {
		return nil, err
	}
	out.Path = saved.Path
	return out, nil
}

// isUntouched reports whether all of a card's or module's parts are in use, as they are in its file.
func (s *studio) isUntouched(name string, used []sceneDoc) (untouched bool) {
	_ = withFile(s, name, func(from source) error { // a file that cannot be read is not untouched
		file, err := s.reader.Read(from.name, from.content, from.size)
		untouched = err == nil && !slices.ContainsFunc(exported(file), func(part piece) bool {
			return !slices.ContainsFunc(used, func(doc sceneDoc) bool { return doc.Path == name && doc.Text == part.Text })
		})
		return err
	})
	return untouched
}

// writeNew saves a text at the top of the studio, under a name that is free.
func (s *studio) writeNew(name, text string) (*entry, error) {
	for n := 1; ; n++ {
		saved, err := s.write(numbered(path.Base(name), n), "", text)
		if !errors.Is(err, errConflict) {
			return &saved, err
		}
	}
}
