// Package ui serves the workshop: a page on one loopback origin, and on a second
// the Workers in which the page's scripts and rules run.
//
// [Start] opens both listeners. gate.go and page.go are the UI listener's checks
// and documents, api.go its routes, and sandbox.go is the other listener. The
// JavaScript is in web/page and web/sandbox, and is served as it is written.
//
// # A run
//
// The server runs the same bench functions as the command line, over sessions
// whose transport is the page (relay.go, web/page/relay.js). The page parses no
// protocol message and holds no rule or script logic.
//
//	server ── orders ──▶ page ── postMessage ──▶ frame ──▶ Worker + glue.wasm
//	       ◀── POST ───       ◀───────────────         ◀──
//
// The page posts a bench's input to /api/run/NAME. The response stays open, and
// is one JSON order a line:
//
//	{"type": "open", "line": ID, "kind": "lua" or "regex"}  connect a Worker
//	{"type": "send", "line": ID, "text": MESSAGE}           pass it a message
//	{"type": "kill", "line": ID}                            terminate it
//	{"type": "result", "result": …} or {"type": "error", "text": …}
//
// The page posts a Worker's messages, its hello first, one a line, to
// /api/relay/ID, and the Worker's death to /api/relay/ID/end. If the response
// breaks off, the page terminates the run's Workers and the server abandons the
// run. Nothing outlives a run on the server.
//
// # The frame
//
// Only a document on the sandbox origin can start a Worker there, so the page
// embeds /sandbox/frame.html, credentialless because cookies ignore ports. Each
// end checks the origin and the source of every message. N is a number that the
// page chooses.
//
//	page to frame
//	{type: "start", worker: N, kind: "lua" or "regex"}
//	{type: "send", worker: N, text: MESSAGE}
//	{type: "stop", worker: N}
//
//	frame to page
//	{type: "ready"}
//	{type: "message", worker: N, text: MESSAGE}
//	{type: "idle", worker: N}    it has answered a message
//	{type: "grown", worker: N}   it holds too much memory to be used again
//	{type: "ended", worker: N, cause: TEXT, outOfMemory: BOOLEAN}
//
// The frame sends a new Worker the compiled WebAssembly.Module, and from then on
// each MESSAGE as a string. The Worker posts the last three messages above,
// without the worker key.
package ui
