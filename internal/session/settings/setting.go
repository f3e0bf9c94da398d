// Package settings declares PostgreSQL's run-time settings as Plumbline has them, and holds one session's values.
package settings

import (
	"math"
	"slices"
	"strconv"
	"strings"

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
	word := strings.ToLower(text)
	abbreviates := func(full string) bool { return word != "" && strings.HasPrefix(full, word) }
	switch {
	case word == "on", word == "1", abbreviates("true"), abbreviates("yes"):
		return "on", nil
	case word == "off", word == "of", word == "0", abbreviates("false"), abbreviates("no"):
		return "off", nil
	}
	return "", sqlerr.New(sqlerr.InvalidParameterValue, "parameter %q requires a Boolean value", s.Name)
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

type multiple struct {
	name string
	size float64
}

// multiples lists what a value in each unit may be written in, largest first.
var multiples = map[string][]multiple{
	"ms": {{"d", 86400000}, {"h", 3600000}, {"min", 60000}, {"s", 1000}, {"ms", 1}, {"us", 0.001}},
	"kB": {{"TB", 1 << 30}, {"GB", 1 << 20}, {"MB", 1 << 10}, {"kB", 1}, {"B", 1.0 / 1024}},
}

func (s *Setting) parseNumber(text string) (string, error) {
	digits, scale := strings.TrimSpace(text), 1.0
	for _, m := range multiples[s.Unit] {
		if rest, found := strings.CutSuffix(digits, m.name); found && strings.TrimRight(rest, "0123456789. ") != rest {
			digits, scale = strings.TrimSpace(rest), m.size
			break
		}
	}
	n, err := strconv.ParseFloat(digits, 64)
	if n *= scale; s.Kind == Integer {
		n = math.RoundToEven(n) + 0 // adding zero drops the sign of a negative zero
	}
	if err != nil || math.IsNaN(n) || s.Kind == Integer && math.Abs(n) > math.MaxInt32 {
		return "", invalidValue(s.Name, text)
	}
	if n < s.Min || n > s.Max {
		return "", sqlerr.New(sqlerr.InvalidParameterValue, "%s is outside the valid range for parameter %q (%s .. %s)",
			strings.TrimSpace(s.Number(n)+" "+s.Unit), s.Name, s.Number(s.Min), s.Number(s.Max))
	}
	return s.Number(n), nil
}

// Number writes a value or a bound of a numeric setting.
func (s *Setting) Number(n float64) string {
	if s.Kind == Integer {
		return strconv.FormatInt(int64(n), 10)
	}
	return strconv.FormatFloat(n, 'g', 6, 64)
}

// Display returns a value as SHOW prints it, in the largest unit that fits exactly.
func (s *Setting) Display(value string) string {
	if n, _ := strconv.ParseFloat(value, 64); s.Unit != "" && n > 0 {
		for _, m := range multiples[s.Unit] {
			if math.Mod(n, m.size) == 0 {
				return s.Number(n/m.size) + m.name
			}
		}
	}
	return value
}
