package report

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/bench/diff"
	"github.com/vaude-bench/vaude/sandbox/hostapi"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Lua writes what RisuAI scripts did, with the verdict last.
func Lua(p *Printer, opts *bench.LuaOptions, result *bench.LuaResult) {
	event := hostapi.EventNamed(opts.Event)
	edit := opts.Event != "" && event.IsEdit()
	section := func(title string, items int, write func(*Printer)) {
		if items > 0 {
			p.Printf("%s", Bold.Of(title))
			write(p.Indented(2))
			p.Printf("")
		}
	}
	section("Host calls", len(result.Calls), func(p *Printer) { p.hostCalls(result.Calls, result.MoreCalls) })
	section("Log", len(result.Log), func(p *Printer) { p.Log(result.Log) })
	section("Dialogs", len(result.Alerts), func(p *Printer) { p.Alerts(result.Alerts) })
	section("Model calls", len(result.LLM), func(p *Printer) { p.ModelCalls(result.LLM) })
	section("Changes", len(result.Changes), func(p *Printer) { p.Changes(result.Changes) })

	var edited string
	if edit && json.Unmarshal(result.Value, &edited) == nil && edited != opts.Data && len(result.Value) > 0 {
		section("Edit", 1, func(p *Printer) { p.Diff(diff.Text(opts.Data, edited)) })
	}
	if opts.Event == "" {
		p.handlers(result)
	}
	if result.OK || len(result.Value) > 0 {
		p.Value(result.Value)
	}
	switch {
	case result.Stopped && event.Name == hostapi.Start:
		p.Printf("%s the message is not sent", Bold.Of("stopped:"))
	case result.Stopped:
		p.Printf("%s the flag is up, but the app heeds it only in the start event", Bold.Of("stopped:"))
	}
	p.Warnings(result.Warnings)
	if result.Error != nil {
		p.Fault(result.Error)
		if opts.Event != "" {
			p.inApp(result.Error, edit)
		}
	}
}

// Log writes a script's log.
func (p *Printer) Log(lines []string) {
	for _, line := range lines {
		p.Printf("%s", line)
	}
}

// Alerts writes the dialogs that the app would show.
func (p *Printer) Alerts(alerts []protocol.Alert) {
	for _, alert := range alerts {
		p.Printf("%s %s", Cyan.Of(alert.Kind+":"), alert.Text)
	}
}

// ModelCalls writes the prompts that scripts sent.
func (p *Printer) ModelCalls(calls []protocol.LLMCall) {
	for _, call := range calls {
		p.Printf("%s model", call.Model)
		for _, message := range call.Messages {
			p.Indented(2).Printf("%s %s", Cyan.Of(message.Role+":"), message.Content)
		}
	}
}

// Value writes a script's result, which is JSON or empty.
func (p *Printer) Value(value jsontext.Value) {
	const oneLine = 100
	switch value = value.Clone(); {
	case len(value) == 0 || value.Kind() == 'n':
		value = jsontext.Value("nil")
	case len(value) > oneLine:
		_ = value.Indent(jsontext.WithIndent("  ")) // what cannot be indented stays as it is
	}
	p.Printf("%s %s", Bold.Of("value:"), string(value))
}

// Fault writes a failure as file:line, then the line's text and the calls that led there.
func (p *Printer) Fault(fault *bench.LuaFault) {
	place := fault.File
	if fault.Line > 0 {
		place += fmt.Sprintf(":%d", fault.Line)
	}
	p.Printf("%s %s: %s", Red.Of("error:"), OneLine(place), fault.Message)
	p = p.Indented(2)
	if fault.Source != "" {
		p.Printf("%s %s", Dim.Of(fmt.Sprintf("%d |", fault.Line)), fault.Source)
	}
	for _, frame := range fault.Stack {
		p.Printf("%s", Dim.Of(OneLine(fmt.Sprintf("in %s (%s:%d)", frame.Function, fault.File, frame.Line))))
	}
}

// inApp says what a user of the app would see of a fault.
func (p *Printer) inApp(fault *bench.LuaFault, edit bool) {
	switch {
	case !fault.Kind.IsOwn(), strings.Contains(fault.Message, hostapi.NoAnswer):
	case edit:
		p.Printf("RisuAI would go on with the unedited value, and show no error.")
	case fault.Loading:
		p.Printf("RisuAI would show an error dialog and end the turn.")
	default:
		p.Printf("RisuAI would keep the effects so far and go on with the turn.")
	}
}

func (p *Printer) handlers(result *bench.LuaResult) {
	if len(result.Handlers) > 0 {
		p.Printf("%s %s %s", Bold.Of("events:"), strings.Join(result.Handlers, ", "), Dim.Of("(run one with --event)"))
	}
	if len(result.Functions) > 0 {
		p.Printf("%s %s", Bold.Of("global functions:"), OneLine(strings.Join(result.Functions, ", ")))
	}
}

func (p *Printer) hostCalls(calls []protocol.HostCall, more int) {
	for _, call := range calls {
		result := ""
		if call.Result != "" {
			result = " → " + call.Result
		}
		p.Printf("%s %s(%s)%s", Dim.Of(fmt.Sprintf("line %-4d", call.Line)), call.Name, OneLine(strings.Join(call.Args, ", ")), OneLine(result))
	}
	if more > 0 {
		p.Printf("%s", Dim.Of("and "+Count(more, "more call")))
	}
}
