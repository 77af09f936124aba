package matrix

import (
	"context"
	_ "embed"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/probe/watch"
)

//go:embed globals.lua
var luaGlobals string

// luaState has a script write out all that it can reach.
func (m *matrix) luaState(ctx context.Context) {
	const id = "token.lua-state"
	if m.lua.stuck != "" {
		m.skip(ctx, m.lua.stuck, id)
		return
	}
	var f finding
	first, second := m.marker+"-lua", "-global"
	source := fmt.Sprintf("%s(%q, %q)", strings.TrimSpace(luaGlobals), first, second)
	before := len(m.tab.Seen().Notes)
	if err := m.perform(ctx, &m.lua, luaJob(source, source, first+"-done")); err != nil {
		f.gap("the script that lists the globals did not run: %v", err)
	}
	// The page may show only the start of a long value; the Worker's answer has it all.
	texts, _ := ask[string](ctx, m, m.page, pageScript.Call("read", m.lua.output))
	m.catchUp(ctx)
	for _, note := range m.tab.Seen().Notes[before:] {
		if note.Kind == watch.Message && strings.Contains(note.Text, first+"-done") {
			texts += note.Text
		}
	}
	m.search(&f, texts, "a value that a script can reach")
	f.controlled(strings.Contains(texts, first+second), "the script found a marker among its globals")
	m.settle(ctx, id, &f, "no string that a script can reach from _G holds the token")
}

// tokenInside searches the globals of each insider, and each Worker's whole heap.
func (m *matrix) tokenInside(ctx context.Context) {
	step, cancel := m.patiently(ctx)
	defer cancel()
	var globals, heaps finding
	if len(m.insiders()) == 0 {
		globals.gap(noWorker)
	}
	each(m.insiders(), func(_ int, in insider) {
		text, err := in.Globals(step)
		if err != nil {
			globals.gap("%s: %v", in.name, err)
		}
		m.search(&globals, text, "the globals of "+in.name)
	})
	text, _ := m.page.Globals(step)
	globals.controlled(m.token.in(text), "the same search of the page finds the token")
	m.settle(ctx, "token.globals", &globals, "the token cannot be reached from the globals of %s", names(m.insiders()))

	if len(m.workers) == 0 {
		heaps.gap(noWorker)
	}
	each(m.workers, func(_ int, in insider) {
		hidden, _ := watch.Run[string](step, in.Realm, insideScript.Call("enclose", m.marker))
		heap, err := in.Heap(step)
		if err != nil {
			heaps.gap("%s: %v", in.name, err)
			return
		}
		m.search(&heaps, heap, "the heap of "+in.name)
		heaps.controlled(hidden != "" && strings.Contains(heap, hidden), "each snapshot shows a marker that only a closure holds")
	})
	m.settle(ctx, "token.heap", &heaps, "the token is not in a heap snapshot of %s", names(m.workers))
}

// tokenInPassing searches all that has been said and fetched, so it comes last.
func (m *matrix) tokenInPassing(ctx context.Context) {
	living := slices.DeleteFunc(append(m.insiders(), insider{"the page", m.page}), func(in insider) bool { return in.Gone() })
	each(living, func(_ int, in insider) { _, _ = ask[any](ctx, m, in.Realm, insideScript.Call("speak", m.marker)) })
	seen := m.tab.Seen()
	heard := func(kind watch.Kind) bool {
		return !slices.ContainsFunc(living, func(in insider) bool {
			return !in.Gone() && !slices.ContainsFunc(seen.Of(kind), func(n watch.Note) bool {
				return n.Realm == in.Realm && strings.Contains(n.Text, m.marker+"-said")
			})
		})
	}

	var messages finding
	if len(m.insiders()) == 0 {
		messages.gap(noWorker)
	}
	for _, note := range slices.Concat(seen.Of(watch.Message), seen.Of(watch.Job)) {
		m.search(&messages, note.Text, fmt.Sprintf("a message that the %s handled", note.Realm.Role))
	}
	messages.controlled(heard(watch.Message), "a marker message was seen in %s", names(living))
	m.settle(ctx, "token.messages", &messages, "the token is in none of %d messages", len(seen.Of(watch.Message)))

	var console finding
	for _, note := range seen.Of(watch.Console) {
		if m.token.in(note.Text) {
			console.fault("a console line holds the token: %s", note.Text)
		}
	}
	console.controlled(heard(watch.Console), "a marker line was seen in %s", names(living))
	m.settle(ctx, "token.console", &console, "the token is in none of %d console lines", len(seen.Of(watch.Console)))

	m.tokenInRequests(ctx, seen)
	m.tokenAtRest(ctx)
}

func (m *matrix) tokenInRequests(ctx context.Context, seen watch.Seen) {
	var urls finding
	var all []string
	for _, request := range seen.Requests {
		all = append(all, request.URL)
	}
	for _, realm := range seen.Realms {
		all = append(all, realm.URL)
	}
	for _, address := range all {
		// The launch key belongs in the page's own URL.
		if m.token.in(address) || !strings.HasPrefix(address, m.ui+"/") {
			m.search(&urls, address, address)
		}
	}
	urls.controlled(slices.ContainsFunc(all, func(u string) bool { return strings.HasPrefix(u, m.ui) }), "the page's own URL is among them")
	m.settle(ctx, "token.urls", &urls, "the token is in none of %d URLs", len(all))

	var headers finding
	requests := m.sentTo(m.sandbox)
	if len(requests) == 0 {
		headers.gap("the page made no request of the sandbox listener")
	}
	for _, request := range requests {
		for name, values := range request.Sent {
			m.search(&headers, strings.Join(values, " "), fmt.Sprintf("the %s header of the request for %s", name, pathOf(request.URL)))
		}
	}
	for _, frame := range m.frames {
		referrer, _ := ask[string](ctx, m, frame.Realm, "document.referrer") // its request has the same one
		m.search(&headers, referrer, "the frame's document.referrer")
	}
	headers.controlled(slices.ContainsFunc(m.sentTo(m.ui), func(r watch.Request) bool { return m.token.in(fmt.Sprint(r.Sent)) }),
		"the same search finds the token in a request to the API")
	m.settle(ctx, "token.headers", &headers, "no referrer or other header of %d requests to the sandbox listener holds the token or key", len(requests))
}

func (m *matrix) tokenAtRest(ctx context.Context) {
	var stored finding
	text, _ := ask[string](ctx, m, m.page, pageScript.Call("stored"))
	cookies := m.cookies(ctx)
	if m.token.in(text + cookies) {
		stored.fault("the token is in the page's cookies, localStorage or sessionStorage")
	}
	stored.controlled(strings.Contains(text, m.marker) && strings.Contains(cookies, m.marker), "the same search finds the markers")
	m.settle(ctx, "token.stored", &stored, "the token is not in the page's cookies, localStorage or sessionStorage")

	if m.host.Log == nil {
		return
	}
	var log finding
	printed := m.host.Log()
	if m.token.in(printed) {
		log.fault("the host printed the token")
	}
	if len(printed) > LargestLog {
		log.gap("the host printed too much to search")
	}
	log.controlled(strings.Contains(printed, m.host.URL.Host), "the log holds the address that the host printed")
	m.settle(ctx, logCheck, &log, "the token is not in the %d bytes that the host printed", len(printed))
}

// tokenServed searches what the sandbox listener answered, and asks the UI
// listener for the page without its key.
func (m *matrix) tokenServed(ctx context.Context, answers []answer) {
	var served, key finding
	size := 0
	for _, a := range answers {
		if size += len(a.body); a.err != nil && slices.Contains(listedFiles(), a.path) {
			served.gap("%s: %v", a.request, a.err)
		}
		// A refusal may quote the request, and the probe's own may hold a secret.
		if a.succeeded() || !a.secret {
			m.search(&served, a.whole(), "the sandbox listener's answer to "+a.String())
		}
	}
	page := m.send(ctx, request{origin: m.ui, method: http.MethodGet, path: m.host.URL.RequestURI()})
	served.controlled(m.token.in(page.whole()), "the same search finds the token in the page")
	if len(answers) == 0 {
		served.gap(noSandbox)
	}
	m.settle(ctx, "token.served", &served, "the token is in none of the %d bytes of %d answers", size, len(answers))

	if len(m.keys) == 0 {
		m.skip(ctx, "the page's URL has no launch key", "token.launch-key")
		return
	}
	guessed := m.host.URL.RequestURI()
	for _, k := range m.keys {
		guessed = strings.ReplaceAll(guessed, k.value, nearMiss(k.value))
	}
	for _, a := range m.sendAll(ctx, get(m.ui, nil, "/", "/index.html", guessed)) {
		if a.err != nil {
			key.gap("%v", a.err)
		} else if m.token.in(a.whole()) {
			key.fault("the token is in the answer to a request without the right key")
		}
	}
	key.controlled(m.token.in(page.body), "the printed URL returns the token")
	m.settle(ctx, "token.launch-key", &key, "the page is not served without its key, or for a wrong one")
}
