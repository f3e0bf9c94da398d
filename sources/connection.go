package sources

import (
	"context"
	"fmt"
)

// A Connector describes one kind of CREATE CONNECTION. Checkers and topology providers name the kind that they need.
type Connector struct {
	// Kind is the words after TO, in upper case: "POSTGRES", "CONFLUENT SCHEMA REGISTRY".
	Kind string
	// Options are the only ones that the statement accepts.
	Options []Option
	// Check rejects options that cannot be right, without using the network. It may be nil.
	Check func(Connection) error
	// Validate connects and logs in. Its error names the cause.
	Validate func(context.Context, Connection) error
}

// An Option is one entry of a statement's parenthesised list.
type Option struct {
	// Name is in upper case, with single spaces between words: "SSL MODE".
	Name     string
	Type     OptionType
	Required bool
	// Default is the value when the option is left out; "" is none.
	Default string
	// Choices, if any, are the only values allowed. They match in any case, and the one given here is kept.
	Choices     []string
	Description string
}

// OptionType says how an option's value is written.
type OptionType int

// The ways to write a value.
const (
	Text         OptionType = iota // 'text', or a bare word
	Integer                        // 5432
	Boolean                        // true or false; the name alone means true
	Secret                         // SECRET name
	TextOrSecret                   // either
	TextList                       // ('a', 'b')
	TextMap                        // (a 'x', b 'y'), kept as a, x, b, y
)

// Values maps options' names to what was given for them, defaults included. Only a list or a map has several values.
// A secret's name has been replaced by its content, so printing Values shows the names alone.
type Values map[string][]string

// Get returns the option's value, or "" if it has none.
func (v Values) Get(name string) string {
	if len(v[name]) == 0 {
		return ""
	}
	return v[name][0]
}

// Format keeps secrets out of whatever prints v.
func (v Values) Format(f fmt.State, _ rune) {
	_, _ = fmt.Fprintf(f, "(%d options)", len(v))
}

// A Connection is a stored connection, ready to dial.
type Connection struct {
	// ID stays the same for the connection's life.
	ID string
	// Revision changes whenever an option or a secret does: clients made under another revision are out of date.
	Revision string
	Kind     string
	Options  Values
}
