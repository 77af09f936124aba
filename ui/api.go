package ui

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/bench/report"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// routes is the API. Only requests that have passed the gate reach it.
func (s *Server) routes() *http.ServeMux {
	mux := http.NewServeMux()
	mux.Handle("GET /api/status", answer(s.status))
	mux.Handle("GET /api/files", answer(s.studio.list))
	mux.Handle("PUT /api/file", answer(s.studio.put))
	mux.Handle("POST /api/open", answer(s.open))

	mux.Handle("POST /api/run/lua", run(s, s.studio.runLua))
	mux.Handle("POST /api/run/regex", run(s, s.studio.runRegex))
	mux.Handle("POST /api/run/world", run(s, s.studio.runWorld))
	mux.Handle("POST /api/run/scene", run(s, s.studio.runScene))
	mux.Handle("POST /api/run/test", run(s, s.studio.saveTest))
	mux.Handle("POST /api/relay/{line}", s.onLine((*line).deliver))
	mux.Handle("POST /api/relay/{line}/end", s.onLine((*line).bury))
	return mux
}

// answer makes a route that replies with one JSON value.
func answer[Out any](handle func(*http.Request) (Out, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		out, err := handle(r)
		if err != nil {
			refuse(w, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = report.JSON(w, out) // a page that has gone needs no answer
	}
}

// run makes a route that runs a bench on the page's Workers.
func run[In, Out any](s *Server, do func(context.Context, bench.Workers, *In) (Out, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		in := new(In)
		if err := decode(r, in); err != nil {
			refuse(w, err)
			return
		}
		s.relayed(w, r, func(ctx context.Context, workers bench.Workers) (any, error) { return do(ctx, workers, in) })
	}
}

// decode reads a request's JSON body. Half of a surrogate pair, which a textarea
// can hold, becomes U+FFFD.
func decode(r *http.Request, into any) error {
	body := http.MaxBytesReader(nil, r.Body, protocol.MaxWire)
	return json.UnmarshalRead(body, into, json.RejectUnknownMembers(true), jsontext.AllowInvalidUTF8(true))
}

// refuse answers with an error, as plain text for the page to show.
func refuse(w http.ResponseWriter, err error) {
	code := http.StatusBadRequest
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		code, err = http.StatusRequestEntityTooLarge, fmt.Errorf("this is past the limit of %s", protocol.Size(int(large.Limit)))
	} else if errors.Is(err, errConflict) {
		code = http.StatusConflict
	}
	http.Error(w, err.Error(), code)
}
