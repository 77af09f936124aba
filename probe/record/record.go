// Package record is what a probe found: the checks, the claim that they support,
// and the block that says so in a release's notes.
package record

import "time"

// Status is the result of one check.
type Status string

// The statuses. A check whose control did not hold is not measured, never passed.
const (
	Pass        Status = "pass"
	Fail        Status = "fail"
	NotMeasured Status = "not-measured"
)

// Claim is the most that a record allows a release to say.
type Claim string

// The claims.
const (
	Failed   Claim = "failed"   // a check failed
	Blocked  Claim = "blocked"  // none failed, but the packaged host is not proved
	Isolated Claim = "isolated" // all passed in the WebView2 that the probed file opened
)

// Mode says how the probe came by its host.
type Mode string

// The modes.
const (
	ModeExe    Mode = "exe"
	ModeURL    Mode = "url"
	ModeAttach Mode = "attach"
)

// Record is the result of one probe. It holds neither token nor launch key.
type Record struct {
	// OK says that every check passed, in WebView2 if that was required.
	OK    bool  `json:"ok"`
	Claim Claim `json:"claim"`
	// Reason says in a sentence why the claim is what it is.
	Reason  string    `json:"reason"`
	Mode    Mode      `json:"mode"`
	Build   Build     `json:"build"`
	OS      string    `json:"os"`
	Runtime Runtime   `json:"runtime"`
	Date    time.Time `json:"date"`
	Checks  []Check   `json:"checks"`
	Facts   []Fact    `json:"facts"`
	// Error says what cut the probe short, if anything did.
	Error *Error `json:"error,omitzero"`
}

// Build names what was probed. Only a file has a SHA-256.
type Build struct {
	Version string `json:"version"`
	SHA256  string `json:"sha256"`
}

// Runtime is the browser in which the checks ran.
type Runtime struct {
	Name     string `json:"name"`
	Version  string `json:"version"`
	WebView2 bool   `json:"webview2"`
	// Own says that the probed file opened this runtime itself.
	Own bool `json:"own"`
	// Wine is the version of Wine that ran the file's listeners, if one did.
	Wine string `json:"wine,omitzero"`
}

// Check is one line of the matrix.
type Check struct {
	ID       string `json:"id"`
	Group    string `json:"group"`
	Status   Status `json:"status"`
	Evidence string `json:"evidence"`
	// Control shows that the check could have seen the fault.
	Control string `json:"control"`
}

// Fact is something that is recorded and not judged.
type Fact struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Error has the shape that every command gives to "could not measure".
type Error struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// Count returns the number of checks with a status.
func (r *Record) Count(status Status) (n int) {
	for _, check := range r.Checks {
		if check.Status == status {
			n++
		}
	}
	return n
}

// Conclude sets OK, Claim and Reason from the rest.
func (r *Record) Conclude(requireWebView2 bool) {
	complete := r.Error == nil && len(r.Checks) > 0 && r.Count(Pass) == len(r.Checks)
	r.Claim = Blocked
	switch {
	case r.Count(Fail) > 0:
		r.Claim, r.Reason = Failed, "Not every check passed."
	case !complete:
		r.Reason = "Nothing failed, but not everything could be measured."
	case r.Mode == ModeExe && r.Runtime.WebView2 && r.Runtime.Own:
		r.Claim, r.Reason = Isolated, "Every check passed in the WebView2 that this file opened."
	case r.Runtime.Wine != "":
		r.Reason = "Every check passed, but with the file's listeners under Wine and its page in a browser, not in its WebView2."
	default:
		r.Reason = "Every check passed, but not in a WebView2 that the probe had the file open."
	}
	r.OK = complete && (r.Claim == Isolated || !requireWebView2)
}

// Heading lists what was probed, where and when, as people read it.
func (r *Record) Heading() []Fact {
	system := r.OS
	if r.Runtime.Wine != "" {
		system += ", listeners under Wine " + r.Runtime.Wine
	}
	runtime := r.Runtime.Name + " " + r.Runtime.Version
	if r.Runtime.Name == "" {
		runtime = "none"
	}
	heading := []Fact{{"Build", r.Build.Version}}
	if r.Build.SHA256 != "" {
		heading = append(heading, Fact{"SHA-256", r.Build.SHA256})
	}
	return append(heading, Fact{"OS", system}, Fact{"Runtime", runtime}, Fact{"Date", r.Date.Format(time.RFC3339)})
}
