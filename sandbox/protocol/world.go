package protocol

import (
	"errors"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxInstances is the number of Instances that a world may start with.
const MaxInstances = 200_000

// InstancesFailure is the failure of a world that is past [MaxInstances].
func InstancesFailure() *Failure {
	return Failf(KindLimit, "the world is past the limit of %d Instances", MaxInstances)
}

// WorldRequest runs a Luau script in the object sandbox.
type WorldRequest struct {
	Script *Script `json:"script"`
	World  World   `json:"world"`
}

// World is a tree of Instances and what the trusted side does with it. The zero
// World has the default services and the default policy.
//
// In it, a path is the names from below game, joined by dots. A value is plain
// JSON, in which an object such as {"ref": path} or {"Vector3": [1, 2, 3]}
// stands for what JSON lacks; docs/object-sandbox.md lists them.
type World struct {
	// Instances is the tree, flat so that its depth is not the message's.
	Instances []PlacedInstance `json:"instances,omitempty"`
	WorldSetup
}

// PlacedInstance is an Instance and its place in the tree.
type PlacedInstance struct {
	// Parent is an earlier item of [World.Instances], from 1, or 0 for game.
	Parent int `json:"parent,omitzero"`
	Instance
}

// Instance is one object, under the keys of a world file.
type Instance struct {
	Class string `json:"class"`
	// Name is the class's name if empty.
	Name string `json:"name,omitzero"`
	// Properties and Attributes are objects of values.
	Properties jsontext.Value    `json:"properties,omitzero"`
	Attributes jsontext.Value    `json:"attributes,omitzero"`
	Tags       []string          `json:"tags,omitempty"`
	Methods    map[string]Method `json:"methods,omitempty"`
	Signals    []string          `json:"signals,omitempty"`
	// Callbacks are members to which a script may assign a function.
	Callbacks []string `json:"callbacks,omitempty"`
	// Source is a ModuleScript's Luau.
	Source string `json:"source,omitzero"`
}

// Response is what a scripted call does: it raises Error or else returns.
type Response struct {
	Returns []jsontext.Value `json:"returns,omitempty"`
	Error   jsontext.Value   `json:"error,omitzero"`
}

// Method is a scripted method.
type Method struct {
	Response
	// CallsBack makes it first call each function that it is given with these
	// arguments. What the last one returns follows Returns.
	CallsBack *[]jsontext.Value `json:"callsBack,omitzero"`
	// PassIn leaves its arguments wrapped. PassOut leaves its results unwrapped,
	// which leaks any Instance among them.
	PassIn  bool `json:"passIn,omitzero"`
	PassOut bool `json:"passOut,omitzero"`
}

// WorldSetup is all of a world file but its tree.
type WorldSetup struct {
	Allow []PolicyEntry `json:"allow,omitempty"`
	Deny  []PolicyEntry `json:"deny,omitempty"`
	// Drop lists paths whose entries in the default policy do not apply.
	Drop []string `json:"drop,omitempty"`
	// ForbiddenClasses are refused, with their subclasses. DisallowedClasses
	// only cannot be created.
	ForbiddenClasses  []string `json:"forbiddenClasses,omitempty"`
	DisallowedClasses []string `json:"disallowedClasses,omitempty"`
	// SandboxModule is the path of the Instance that stands for the sandbox
	// itself. No entry admits it or its descendants.
	SandboxModule string `json:"sandboxModule,omitzero"`
	// Script is the path of the Instance that the script runs as.
	Script string `json:"script,omitzero"`
	// Globals adds or replaces globals; false removes one.
	Globals map[string]jsontext.Value `json:"globals,omitempty"`
	Hooks   []Hook                    `json:"hooks,omitempty"`
	Fire    []Firing                  `json:"fire,omitempty"`
	// Until ends the run when the virtual clock would pass that many seconds.
	Until *float64 `json:"until,omitzero"`
}

// PolicyEntry allows or denies an Instance, alone or with its descendants.
type PolicyEntry struct {
	Path        string `json:"path"`
	Descendants bool   `json:"descendants,omitzero"`
}

// Hook replaces what one use of an Instance's member does. Exactly one of Read,
// Write and Call names the member.
type Hook struct {
	Path  string `json:"path"`
	Read  string `json:"read,omitzero"`
	Write string `json:"write,omitzero"`
	Call  string `json:"call,omitzero"`
	Response
}

// Firing fires a signal or invokes a callback, each named as "path.Member".
type Firing struct {
	Signal   string           `json:"signal,omitzero"`
	Callback string           `json:"callback,omitzero"`
	Args     []jsontext.Value `json:"args,omitempty"`
	// At is the time on the virtual clock. Without it the firing waits until the
	// chunk has ended, or waits for a signal itself.
	At *float64 `json:"at,omitzero"`
}

func (r *WorldRequest) steps() int { return 1 }

func (r *WorldRequest) validate() error {
	if len(r.World.Instances) > MaxInstances {
		return InstancesFailure()
	}
	for i := range r.World.Instances {
		switch instance := &r.World.Instances[i]; {
		case instance.Parent < 0 || instance.Parent > i:
			return errors.New("an Instance comes before its parent")
		case len(instance.Source) > MaxSource:
			return TooLarge("a module", MaxSource)
		}
	}
	return r.Script.validate()
}

// WorldResult is what the script returned and did, up to its error if it had one.
type WorldResult struct {
	// Mistake, if set, is why the world could not be built. Nothing ran.
	Mistake *WorldMistake  `json:"mistake,omitzero"`
	Value   jsontext.Value `json:"value,omitzero"`
	// Clock is the virtual clock at the end, in seconds.
	Clock float64 `json:"clock,omitzero"`
	Audit Audit   `json:"audit"`
}

// WorldMistake is a fault in a [World], such as a path that leads nowhere.
type WorldMistake struct {
	// Instance is the item of [World.Instances], from 1, or 0 for the setup.
	Instance int `json:"instance,omitzero"`
	// Pointer is a JSON pointer from there.
	Pointer string `json:"pointer"`
	Message string `json:"message"`
}

// Audit is what a script did to a world, each list in order of first occurrence.
type Audit struct {
	// Touched lists the Instances that the script got hold of and did not create.
	Touched     []AuditEntry `json:"touched"`
	Created     []AuditEntry `json:"created"`
	Changed     []AuditEntry `json:"changed"`
	Connections []AuditEntry `json:"connections"`
	// Calls lists calls of scripted, hooked and disabled methods with their
	// arguments, and Callbacks what the script's callbacks gave the trusted side.
	Calls     []AuditEntry `json:"calls"`
	Callbacks []AuditEntry `json:"callbacks"`
	Refusals  []AuditEntry `json:"refusals"`
	// Omitted counts the entries for which a list had no more room.
	Omitted int `json:"omitted,omitzero"`
}

// AuditEntry is one thing that happened to one Instance.
type AuditEntry struct {
	// Path is the Instance's full name at the time; a created one's, at the end.
	Path  string `json:"path"`
	Class string `json:"class"`
	// Line is in the script or, if Module is set, in the module of that path.
	// It is 0 where no line of either was at work.
	Line   int    `json:"line,omitzero"`
	Module string `json:"module,omitzero"`
	// Member is what was changed, connected or called, or what a refused
	// Instance came through. Value is the latest value, written for people.
	Member string `json:"member,omitzero"`
	Value  string `json:"value,omitzero"`
	// Route is how a refused Instance would have reached the script, and Rule
	// the policy entry that decided.
	Route Route  `json:"route,omitzero"`
	Rule  string `json:"rule,omitzero"`
	// Times is how often it happened, if more than once.
	Times int `json:"times,omitzero"`
}

// Route is a way by which a value reaches a script.
type Route string

// The routes.
const (
	RouteGlobal   Route = "global"
	RouteProperty Route = "property"
	RouteChild    Route = "child"
	RouteResult   Route = "result"
	RouteError    Route = "error"
	RouteSignal   Route = "signal"
	RouteCallback Route = "callback"
	RouteRequire  Route = "require"
	RouteNew      Route = "new"
)
