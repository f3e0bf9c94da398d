package ofrep

import (
	"encoding/json"
	"strings"
)

// TargetingKey is the one attribute that every Context must have.
const TargetingKey = "targetingKey"

// A Context holds the attributes that flags are evaluated against, each as JSON.
type Context map[string]json.RawMessage

// Text returns an attribute that is text, a number or a boolean, and otherwise "".
func (c Context) Text(name string) string {
	text, _ := scalarText(c[name])
	return text
}

// Quote returns text as JSON.
func Quote(text string) json.RawMessage {
	quoted, _ := json.Marshal(text) // never fails on a string
	return quoted
}

func scalarText(value json.RawMessage) (text string, isScalar bool) {
	switch {
	case len(value) == 0, strings.ContainsRune("{[n", rune(value[0])):
		return "", false
	case value[0] == '"':
		err := json.Unmarshal(value, &text)
		return text, err == nil && !strings.ContainsRune(text, 0)
	}
	return string(value), true
}

type evaluationRequest struct {
	Context Context `json:"context"`
}

// A Flag is one evaluation: a value with its reason, or an error.
type Flag struct {
	Key      string                     `json:"key,omitempty"`
	Value    json.RawMessage            `json:"value,omitempty"`
	Reason   string                     `json:"reason,omitempty"`
	Variant  string                     `json:"variant,omitempty"`
	Metadata map[string]json.RawMessage `json:"metadata,omitempty"`

	ErrorCode    string `json:"errorCode,omitempty"`
	ErrorDetails string `json:"errorDetails,omitempty"`
}

type bulkReply struct {
	Flags []Flag `json:"flags"`
}
