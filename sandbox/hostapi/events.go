package hostapi

// The names of the events.
const (
	Input       = "input"
	Start       = "start"
	Output      = "output"
	Button      = "button"
	EditInput   = "editInput"
	EditOutput  = "editOutput"
	EditDisplay = "editDisplay"
	EditRequest = "editRequest"
)

// Event is an occasion on which the app runs a script.
type Event struct {
	Name string
	// Handler is the global function that answers it. It is empty for an edit
	// event, which the listeners given to listenEdit answer.
	Handler string
	// Tier is the most that its key allows. [LowLevel] also needs the card's switch.
	Tier Tier
	// Data is set if the script is given a text or a prompt.
	Data bool
	// KeepsLore is set if the app keeps what upsertLocalLoreBook writes.
	KeepsLore bool
}

// IsEdit reports whether listeners answer the event.
func (e Event) IsEdit() bool { return e.Handler == "" }

// Events returns the events that the app defines.
func Events() []Event {
	return []Event{
		{Name: Input, Handler: "onInput", Tier: LowLevel},
		{Name: Start, Handler: "onStart", Tier: LowLevel},
		{Name: Output, Handler: "onOutput", Tier: LowLevel},
		{Name: Button, Handler: "onButtonClick", Tier: LowLevel, Data: true, KeepsLore: true},
		{Name: EditInput, Tier: Normal, Data: true, KeepsLore: true},
		{Name: EditOutput, Tier: Normal, Data: true, KeepsLore: true},
		{Name: EditDisplay, Tier: Display, Data: true, KeepsLore: true},
		{Name: EditRequest, Tier: Normal, Data: true, KeepsLore: true},
	}
}

// EventNamed returns the event with that name or handler. Any other name is a
// trigger, which calls the global function of that name.
func EventNamed(name string) Event {
	for _, e := range Events() {
		if name == e.Name || name == e.Handler && !e.IsEdit() {
			return e
		}
	}
	return Event{Name: name, Handler: name, Tier: LowLevel}
}
