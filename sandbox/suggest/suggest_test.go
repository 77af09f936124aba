package suggest

import "testing"

func TestClosest(t *testing.T) {
	known := []string{"vars", "chat", "character", "setChatVar", "getChatVar", "id"}
	for word, want := range map[string]string{
		"var": "vars", "vras": "vars", "CHAT": "chat", "charcter": "character", "getchatvars": "getChatVar",
		"xetChatVar": "setChatVar", "if": "", "persona": "", "": "",
	} {
		if got := Closest(word, known); got != want {
			t.Errorf("Closest(%q) = %q, want %q", word, got, want)
		}
	}
}

func TestHint(t *testing.T) {
	if got := Hint("var", []string{"vars"}) + Hint("x", []string{"vars"}); got != `; did you mean "vars"?` {
		t.Errorf("got %q", got)
	}
}
