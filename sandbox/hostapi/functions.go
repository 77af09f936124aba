package hostapi

// The types that many arguments share.
const (
	text      = "string"
	integer   = "integer"
	number    = "number"
	boolean   = "boolean"
	anything  = "any"
	role      = `"user"|"char"`
	editEvent = `"editInput"|"editOutput"|"editDisplay"|"editRequest"`
	listener  = "fun(id: string, value: any, meta: {index: integer?}): any"
)

// functions is constant data, which costs nothing at start-up.
var functions = []Function{
	// Variables.
	{Name: "getChatVar", Params: []Param{{"name", text, false}}, Returns: text,
		Help: "Reads a chat variable: its value, else the card's default, else the text `\"null\"`."},
	{Name: "setChatVar", Tier: Display, Params: []Param{{"name", text, false}, {"value", anything, false}},
		Help: "Stores a value as text; nil unsets the variable."},
	{Name: "setChatVarChanged", Tier: Display, Params: []Param{{"name", text, false}, {"value", anything, false}}, Returns: "true?", Later: true,
		Help: "`setChatVar` that returns true if the stored value changed."},
	{Name: "getGlobalVar", Params: []Param{{"name", text, false}}, Returns: text,
		Help: "Reads a global variable, or the text `\"null\"`."},
	{Name: "getState", Params: []Param{{"name", text, false}}, Returns: anything, Wraps: "getChatVar",
		Help: "Reads the variable `__name` as JSON; nil if it is unset."},
	{Name: "setState", Tier: Display, Params: []Param{{"name", text, false}, {"value", anything, false}}, Wraps: "setChatVar",
		Help: "Stores a value as JSON in the variable `__name`."},
	{Name: "setStateChanged", Tier: Display, Params: []Param{{"name", text, false}, {"value", anything, false}}, Returns: "true?", Wraps: "setChatVarChanged", Later: true,
		Help: "`setState` that returns true if the stored value changed."},

	// The chat.
	{Name: "getChatLength", Returns: integer, Help: "Counts the messages. The greeting is not one."},
	{Name: "getChat", Params: []Param{{"index", integer, false}}, Returns: "Message?", Wraps: "getChatMain",
		Help: "Reads a message. Indices start at 0, and negative ones count from the end."},
	{Name: "getChatData", Params: []Param{{"index", integer, false}}, Returns: text, Later: true,
		Help: "Reads a message's text, or `\"\"`."},
	{Name: "getChatRole", Params: []Param{{"index", integer, false}}, Returns: text, Later: true,
		Help: "Reads a message's role, or `\"\"`."},
	{Name: "getFullChat", Returns: "Message[]", Wraps: "getFullChatMain", Help: "Reads all messages, as a list that starts at 1."},
	{Name: "getRecentChats", Params: []Param{{"count", integer, false}}, Returns: "Message[]", Wraps: "getRecentChatsMain", Later: true,
		Help: "Reads the last messages, oldest first."},
	{Name: "getUserLastMessage", Returns: text, Help: "Reads the user's last message, or `\"\"`."},
	{Name: "getCharacterLastMessage", Returns: text, Help: "Reads the character's last message, or the greeting."},
	{Name: "setFullChat", Tier: Normal, Params: []Param{{"messages", "Message[]", false}}, Wraps: "setFullChatMain",
		Help: "Replaces the chat, and keeps only each `role` and `data`."},
	{Name: "setChat", Tier: Normal, Params: []Param{{"index", integer, false}, {"text", text, false}},
		Help: "Replaces a message's text."},
	{Name: "setChatRole", Tier: Normal, Params: []Param{{"index", integer, false}, {"role", role, false}},
		Help: "Sets a message's role. Anything but `\"user\"` becomes `\"char\"`."},
	{Name: "addChat", Tier: Normal, Params: []Param{{"role", role, false}, {"text", text, false}}, Help: "Appends a message."},
	{Name: "insertChat", Tier: Normal, Params: []Param{{"index", integer, false}, {"role", role, false}, {"text", text, false}},
		Help: "Inserts a message before an index."},
	{Name: "removeChat", Tier: Normal, Params: []Param{{"index", integer, false}}, Help: "Removes a message."},
	{Name: "cutChat", Tier: Normal, Params: []Param{{"from", integer, false}, {"to", integer, true}},
		Help: "Keeps the messages from `from` up to, but without, `to`, and removes the others."},
	{Name: "stopChat", Tier: Normal, Help: "Raises the stop flag, which cancels the send in `onStart`. The script runs on."},

	// The card and the persona.
	{Name: "getName", Returns: text, Help: "Reads the character's name."},
	{Name: "setName", Tier: Normal, Params: []Param{{"name", text, false}},
		Help: "Sets the character's name. Anything but a string raises."},
	{Name: "getDescription", Tier: Normal, Returns: text, Help: "Reads the character's description."},
	{Name: "setDescription", Tier: Normal, Params: []Param{{"text", text, false}},
		Help: "Sets the character's description. It always raises in editRequest."},
	{Name: "getCharacterFirstMessage", Returns: text, Help: "Reads the greeting."},
	{Name: "setCharacterFirstMessage", Tier: Normal, Params: []Param{{"text", text, false}}, Returns: boolean,
		Help: "Sets the greeting; false for anything but a string."},
	{Name: "getBackgroundEmbedding", Tier: Normal, Returns: text, Help: "Reads the background HTML."},
	{Name: "setBackgroundEmbedding", Tier: Normal, Params: []Param{{"html", text, false}}, Returns: boolean,
		Help: "Sets the background HTML; false for anything but a string."},
	{Name: "getAuthorsNote", Returns: text, Help: "Reads the chat's author's note."},
	{Name: "getPersonaName", Returns: text, Help: "Reads the user's name."},
	{Name: "getPersonaDescription", Returns: text, Help: "Reads the user's description, with its macros expanded."},
	{Name: "getCharacterImage", Returns: text, Timing: Awaits, Wraps: "getCharacterImageMain",
		Help: "Gives the character's picture as `{{inlayed::ID}}`, or `\"\"`."},
	{Name: "getPersonaImage", Returns: text, Timing: Awaits, Wraps: "getPersonaImageMain",
		Help: "Gives the user's picture as `{{inlayed::ID}}`, or `\"\"`."},

	// Lorebooks.
	{Name: "getLoreBooks", Params: []Param{{"name", text, false}}, Returns: "LoreEntry[]", Wraps: "getLoreBooksMain",
		Help: "Reads the entries with exactly this name, the chat's first, with their macros expanded."},
	{Name: "upsertLocalLoreBook", Tier: Normal, Params: []Param{{"name", text, false}, {"content", text, false}, {"options", "LoreOptions", false}},
		Help: "Replaces or adds an entry of the chat's lorebook. The app keeps it only in button and edit events."},
	{Name: "loadLoreBooks", Tier: LowLevel, Returns: "Message[]", Timing: Awaits, Wraps: "loadLoreBooksMain",
		Help: "Reads the entries that are active now, as `{data, role}`."},

	// Dialogs and the screen.
	{Name: "alertNormal", Tier: Normal, Params: []Param{{"text", text, false}}, Help: "Shows a message."},
	{Name: "alertError", Tier: Normal, Params: []Param{{"text", anything, false}},
		Help: "Shows an error. Anything but a string is shown as JSON."},
	{Name: "alertInput", Tier: Normal, Params: []Param{{"question", text, false}}, Returns: text, Timing: PromiseIfAllowed,
		Help: "Asks for a text."},
	{Name: "alertConfirm", Tier: Normal, Params: []Param{{"question", text, false}}, Returns: boolean, Timing: PromiseIfAllowed,
		Help: "Asks for yes or no."},
	{Name: "alertSelect", Tier: Normal, Params: []Param{{"options", "string[]", false}}, Returns: text, Timing: PromiseIfAllowed,
		Help: "Asks for a choice, and gives its index from 0 as a string."},
	{Name: "reloadDisplay", Tier: Normal, Help: "Redraws the chat."},
	{Name: "reloadChat", Tier: Normal, Params: []Param{{"index", integer, false}}, Help: "Redraws one message."},

	// Models and the network.
	{Name: "LLM", Tier: LowLevel, Params: []Param{{"prompt", "PromptMessage[]", false}, {"multimodal", boolean, true}, {"options", "ModelOptions", true}}, Returns: "Reply", Timing: Awaits, Wraps: "LLMMain",
		Help: "Asks the main model, and returns `{success, result}`."},
	{Name: "axLLM", Tier: LowLevel, Params: []Param{{"prompt", "PromptMessage[]", false}, {"multimodal", boolean, true}, {"options", "ModelOptions", true}}, Returns: "Reply", Timing: Awaits, Wraps: "axLLMMain",
		Help: "Asks the auxiliary model, and returns `{success, result}`."},
	{Name: "simpleLLM", Tier: LowLevel, Params: []Param{{"text", text, false}}, Returns: "Reply", Timing: Promise,
		Help: "Sends one user message to the main model."},
	{Name: "request", Tier: LowLevel, Params: []Param{{"url", text, false}}, Returns: text, Timing: Promise,
		Help: "Fetches an https URL, and gives the JSON text `{\"status\":…,\"data\":…}`."},
	{Name: "similarity", Tier: LowLevel, Params: []Param{{"text", text, false}, {"candidates", "string[]", false}}, Returns: "string[]", Timing: Promise,
		Help: "Sorts the candidates, most similar first."},
	{Name: "generateImage", Tier: LowLevel, Params: []Param{{"prompt", text, false}, {"negative", text, true}}, Returns: text, Timing: Promise,
		Help: "Draws a picture, and gives `{{inlay::ID}}` or an error text."},
	{Name: "getTokens", Tier: Normal, Params: []Param{{"text", text, false}}, Returns: integer, Timing: Promise,
		Help: "Counts the tokens in a text."},

	// Tools.
	{Name: "hash", Params: []Param{{"text", text, false}}, Returns: text, Timing: Promise,
		Help: "Gives the SHA-256 of a text in lower-case hex."},
	{Name: "sleep", Tier: Normal, Params: []Param{{"ms", number, false}}, Returns: boolean, Timing: PromiseIfAllowed,
		Help: "Waits, and gives true."},
	{Name: "cbs", Params: []Param{{"text", text, false}}, Returns: text, Keyless: true, Help: "Expands macros."},
	{Name: "log", Params: []Param{{"value", anything, false}}, Keyless: true, Wraps: "logMain",
		Help: "Writes one value to the console, through `json.encode`."},
	{Name: "listenEdit", Params: []Param{{"event", editEvent, false}, {"listener", listener, false}}, Keyless: true,
		Help: "Adds a listener `f(id, value, meta)` to an edit event. It must return the value."},
	{Name: "async", Params: []Param{{"body", "function", false}}, Returns: "function", Keyless: true,
		Help: "Wraps a function so that it can await. The wrapper returns a promise."},

	// Raw forms.
	{Name: "getChatMain", Params: []Param{{"index", integer, false}}, Returns: text, Raw: true, Help: "`getChat` as JSON text."},
	{Name: "getFullChatMain", Returns: text, Raw: true, Help: "`getFullChat` as JSON text."},
	{Name: "getRecentChatsMain", Params: []Param{{"count", integer, false}}, Returns: text, Raw: true, Later: true,
		Help: "`getRecentChats` as JSON text."},
	{Name: "setFullChatMain", Tier: Normal, Params: []Param{{"json", text, false}}, Raw: true,
		Help: "`setFullChat` from JSON text."},
	{Name: "getLoreBooksMain", Params: []Param{{"name", text, false}}, Returns: text, Raw: true,
		Help: "`getLoreBooks` as JSON text."},
	{Name: "loadLoreBooksMain", Tier: LowLevel, Params: []Param{{"reserve", integer, true}}, Returns: text, Raw: true, Timing: Promise,
		Help: "`loadLoreBooks` as JSON text."},
	{Name: "LLMMain", Tier: LowLevel, Params: []Param{{"json", text, false}, {"multimodal", boolean, true}, {"options", text, true}}, Returns: text, Raw: true, Timing: Promise,
		Help: "`LLM` from and to JSON text."},
	{Name: "axLLMMain", Tier: LowLevel, Params: []Param{{"json", text, false}, {"multimodal", boolean, true}, {"options", text, true}}, Returns: text, Raw: true, Timing: Promise,
		Help: "`axLLM` from and to JSON text."},
	{Name: "getCharacterImageMain", Returns: text, Raw: true, Timing: Promise, Help: "`getCharacterImage` as a promise."},
	{Name: "getPersonaImageMain", Returns: text, Raw: true, Timing: Promise, Help: "`getPersonaImage` as a promise."},
	{Name: "logMain", Params: []Param{{"json", text, false}}, Raw: true, Keyless: true, Help: "`log` from JSON text."},
}
