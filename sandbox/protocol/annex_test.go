package protocol

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestAnnexedTextsArriveAsOthersDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "가", "\n", "\r", `"[{\`, "\v", "\x1f", "\xff", "\x00"}
	for range 200 {
		chat := []ChatMessage{{Role: RoleUser, Data: strings.Repeat("[", worthAnnexing)}}
		for range random.IntN(6) {
			text := ""
			for range random.IntN(4) {
				text += pieces[random.IntN(len(pieces))]
			}
			chat = append(chat, ChatMessage{Role: RoleChar, Data: text})
		}
		sent := slices.Clone(chat)
		data, err := Encode(&Message{Type: TypeResult, Result: &Result{State: &Patch{Chat: &Splice[ChatMessage]{Insert: sent}}}})
		if err != nil || !slices.Equal(sent, chat) {
			t.Fatalf("%#v: %v, or the sender's chat has changed", chat[1:], err)
		}
		if !utf8.Valid(data) || bytes.Contains(data, []byte("\n")) || data[len(data)-1] != separator {
			t.Fatalf("%#v does not give one line of text with an annex", chat[1:])
		}
		for i := range chat {
			chat[i].Data = string([]rune(chat[i].Data))
		}
		if m, err := Decode(data); err != nil || !slices.Equal(m.Result.State.Chat.Insert, chat) {
			t.Fatalf("%#v did not arrive: %v", chat[1:], err)
		}
	}
}

func TestAnAnnexMustFitItsMessage(t *testing.T) {
	const oneText = `{"v":1,"type":"progress","id":1,"progress":{"texts":[{}]}}`
	for _, message := range []string{
		accepted[0] + "\x1f", accepted[0] + "\x1ftoken\x1f",
		oneText + "\x1fa", oneText + "\x1fa\x1ftoken", oneText + "\x1fa\x1ftoken\x1f", oneText + "\x1f\xff\x1f",
	} {
		if _, err := Decode([]byte(message)); err == nil || !strings.Contains(err.Error(), "annex") {
			t.Errorf("%q gave %v", message, err)
		}
	}
}
