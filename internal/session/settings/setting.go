// Package settings declares PostgreSQL's run-time settings as Plumbline has them, and holds one session's values.
package settings

import (
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A Setting is one row of pg_settings. Values are kept as its setting column shows them.
type Setting struct {
	Name     string
	Doc      string
	Category string
	Kind     Kind
	Default  string
	Unit     string // "ms", "kB" or none
	Min, Max float64
	Choices  []string
	// Fixed settings cannot be set by a session.
	Fixed bool
	// Reported settings are sent to the client whenever they change.
	Reported bool
	// Hidden settings are left out of pg_settings and SHOW ALL, and RESET ALL passes over them.
	Hidden bool

	list  listStyle
	clean func(text, current string) (string, error) // checks a value, and spells it in the standard way
	// onlyDefault is set when another value would change answers in a way that the engine does not follow.
	onlyDefault bool
}

// Kind is pg_settings.vartype.
type Kind string

// The kinds of setting.
const (
	Bool    Kind = "bool"
	Integer Kind = "integer"
	Real    Kind = "real"
	Enum    Kind = "enum"
	String  Kind = "string"
)

// listStyle says what becomes of the several values that SET can be given.
type listStyle byte

const (
	notList listStyle = iota
	plainList
	nameList
)

// parse checks text, and returns it as it is kept.
func (s *Setting) parse(text, current string) (value string, err error) {
	switch s.Kind {
	case Bool:
		value, err = s.parseBool(text)
	case Integer, Real:
		value, err = s.parseNumber(text)
	case Enum:
		value, err = s.parseChoice(text)
	case String:
		if value = text; s.clean != nil {
			value, err = s.clean(text, current)
		}
	}
	if err == nil && s.onlyDefault && value != s.Default {
		return "", sqlerr.Unsupported("setting %s to %q", s.Name, text).WithHint("The only value is %q.", s.Default)
	}
	return value, err
}

func invalidValue(name, text string) *sqlerr.Error {
	return sqlerr.New(sqlerr.InvalidParameterValue, `invalid value for parameter "%s": "%s"`, name, text)
}

func (s *Setting) parseBool(text string) (string, error) {
	switch flag, err := types.Bool.Parse(nil, text); {
	case err != nil || text != strings.TrimSpace(text):
		return "", sqlerr.New(sqlerr.InvalidParameterValue, "parameter %q requires a Boolean value", s.Name)
	case flag.Bool():
		return "on", nil
	}
	return "off", nil
}

func (s *Setting) parseChoice(text string) (string, error) {
	word := strings.ToLower(text)
	if flag, err := s.parseBool(text); err == nil {
		word = flag
	}
	if !slices.Contains(s.Choices, word) {
		return "", invalidValue(strings.ToLower(s.Name), text).WithHint("Available values: %s.", strings.Join(s.Choices, ", "))
	}
	return word, nil
}
