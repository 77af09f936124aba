package protocol

// CheckRequest lints a script and rule sets.
type CheckRequest struct {
	Script *Script `json:"script"`
}

func (r *CheckRequest) validate() error { return r.Script.validate() }
func (r *CheckRequest) steps() int      { return 1 }

// CheckResult lists what the linter found.
type CheckResult struct{}
