package protocol

import (
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// LLMAnswer is a scripted model reply. In JSON it is the reply's text, or
// {"fail": reason}.
type LLMAnswer struct {
	// Text is the reply or, if Fail is set, the reason.
	Text string
	Fail bool
}

type failedAnswer struct {
	Fail *string `json:"fail"`
}

// MarshalJSONTo implements [json.MarshalerTo].
func (a LLMAnswer) MarshalJSONTo(enc *jsontext.Encoder) error {
	if a.Fail {
		return json.MarshalEncode(enc, failedAnswer{&a.Text})
	}
	return json.MarshalEncode(enc, a.Text)
}

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (a *LLMAnswer) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '{' {
		*a = LLMAnswer{}
		return json.UnmarshalDecode(dec, &a.Text)
	}
	var failed failedAnswer
	if err := json.UnmarshalDecode(dec, &failed); err != nil {
		return err
	}
	if failed.Fail == nil {
		return errors.New(`a model answer is a text or {"fail": "reason"}`)
	}
	*a = LLMAnswer{Text: *failed.Fail, Fail: true}
	return nil
}
