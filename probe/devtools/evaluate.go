package devtools

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json"
)

// Script is the source of a JavaScript module that imports nothing, and whose
// exports are declarations at the start of a line.
type Script string

// Function returns an expression for one of the script's functions.
func (s Script) Function(name string) string {
	return fmt.Sprintf("(() => {%s\nreturn %s})()", strings.ReplaceAll(string(s), "\nexport ", "\n"), name)
}

// Call returns an expression that calls one of the script's functions. The
// arguments cross as JSON, so they stay data.
func (s Script) Call(function string, args ...any) string {
	encoded, err := json.Marshal(args, chromedp.DefaultMarshalOptions)
	if err != nil {
		panic(err) // the arguments are the probe's own plain values
	}
	return fmt.Sprintf("%s(...%s)", s.Function(function), encoded)
}

// Evaluate runs an expression in one context of a session, or in its main one if
// id is 0, and waits for the value. The context's CSP applies to it in full.
func Evaluate[T any](ctx context.Context, s *Session, id runtime.ExecutionContextID, expression string) (value T, err error) {
	reply, err := Call(ctx, s, runtime.Evaluate, runtime.EvaluateParams{
		Expression: expression, ContextID: id, AwaitPromise: new(true), ReturnByValue: new(true),
		AllowUnsafeEvalBlockedByCSP: new(false),
	})
	switch {
	case err != nil:
		return value, err
	case reply.ExceptionDetails != nil:
		return value, errors.New(Thrown(reply.ExceptionDetails))
	case len(reply.Result.Value) == 0:
		return value, nil
	}
	return value, json.Unmarshal(reply.Result.Value, &value, chromedp.DefaultUnmarshalOptions)
}

// Thrown is the first line of what an exception says.
func Thrown(details *runtime.ExceptionDetails) string {
	text := details.Text
	if details.Exception != nil && details.Exception.Description != "" {
		text = details.Exception.Description
	}
	line, _, _ := strings.Cut(text, "\n")
	return line
}
