package protocol

// WorldRequest runs a Luau script in the object sandbox.
type WorldRequest struct {
	Script *Script `json:"script"`
}

func (r *WorldRequest) validate() error { return r.Script.validate() }
func (r *WorldRequest) steps() int      { return 1 }

// WorldResult is what the script returned and did.
type WorldResult struct{}
