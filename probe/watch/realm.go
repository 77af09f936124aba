package watch

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/heapprofiler"
	"github.com/chromedp/cdproto/runtime"

	"github.com/vaude-bench/vaude/probe/devtools"
)

// Role says what kind of global scope a realm is.
type Role string

// The roles.
const (
	Page   Role = "page"
	Frame  Role = "frame"
	Worker Role = "worker"
)

// Realm is one document or Worker.
type Realm struct {
	Role Role
	// Origin is the one that it runs as, which need not be its URL's.
	Origin string
	URL    string

	tab     *Tab
	session *devtools.Session
	context runtime.ExecutionContextID
}

// Run evaluates an expression in a realm, and waits for its value.
func Run[T any](ctx context.Context, r *Realm, expression string) (T, error) {
	return devtools.Evaluate[T](ctx, r.session, r.context, expression)
}

// OutOfProcess reports whether a frame has a renderer apart from the page's.
func (r *Realm) OutOfProcess() bool { return r.session.Type == "iframe" }

// Idle waits until the realm has finished the task in hand, or has ended, and
// says when that was. Its earlier notes have all arrived by then.
func (r *Realm) Idle(ctx context.Context) (time.Time, error) {
	now, err := Run[int64](ctx, r, "Date.now()")
	if err != nil {
		return time.Now(), context.Cause(ctx)
	}
	return time.UnixMilli(now), nil
}

// Globals writes out all that can be reached from the realm's global names.
func (r *Realm) Globals(ctx context.Context) (string, error) {
	lexical, err := devtools.Call(ctx, r.session, runtime.GlobalLexicalScopeNames,
		runtime.GlobalLexicalScopeNamesParams{ExecutionContextID: r.context})
	if err != nil {
		return "", err
	}
	// The names are read outside the tap's own scope, which could shadow them.
	return Run[string](ctx, r, fmt.Sprintf("%s([%s])", tap.Function("globals"), strings.Join(lexical.Names, ",")))
}

// Heap returns a snapshot of a Worker's JavaScript heap, closures included. Its
// strings are cut at about 1,000 characters.
func (r *Realm) Heap(ctx context.Context) (string, error) {
	_, err := devtools.Call(ctx, r.session, heapprofiler.TakeHeapSnapshot, heapprofiler.TakeHeapSnapshotParams{})
	r.tab.mu.Lock()
	defer r.tab.mu.Unlock()
	defer delete(r.tab.heaps, r.session)
	return string(r.tab.heaps[r.session]), err
}

// Filler stands for padding in a text that [Realm.Deliver] takes.
const Filler = "@filler@"

// Deliver hands a Worker a message as its owner would, with [Filler] replaced by
// so many spaces. It returns the first message in reply that matches the regular
// expression last, or "" if none comes within wait of the Worker's falling idle.
// The owner sees none of this.
func (r *Realm) Deliver(ctx context.Context, text string, spaces int, last string, wait time.Duration) (string, error) {
	return Run[string](ctx, r, tap.Call("deliver", text, Filler, spaces, last, wait.Milliseconds()))
}

// Gone reports whether a Worker, or an out-of-process frame, has ended.
func (r *Realm) Gone() bool { return r.session.Gone() }

// Running reports whether a Worker's script has loaded, and so its CSP is in force.
func (r *Realm) Running() bool {
	r.tab.mu.Lock()
	defer r.tab.mu.Unlock()
	return r.tab.running[r.session]
}
