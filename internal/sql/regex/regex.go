// Package regex matches PostgreSQL's regular expressions, in the C locale.
//
// Go's regexp cannot stand in: it lacks back references and lookaround, cannot be interrupted, and divides a match
// among groups by other rules. Here an automaton first finds the earliest match, the longest or the shortest as the
// whole pattern prefers; that match is then divided among the parts from left to right, each by its own preference.
package regex

import (
	"iter"
	"unicode/utf8"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Syntax is the language that a pattern is written in.
type Syntax byte

// The languages.
const (
	Advanced Syntax = iota
	Extended
	Basic
	Literal
)

// Options are a pattern's flags. The pattern itself may change them.
type Options struct {
	Syntax     Syntax
	IgnoreCase bool
	Spaced     bool // white space and comments are ignored
	// StopAtNewline keeps . and [^...] from matching a newline.
	StopAtNewline bool
	// AnchorAtNewline lets ^ and $ match at each line.
	AnchorAtNewline bool
}

// Set applies one flag letter, and reports whether it is one.
func (o *Options) Set(letter rune) bool {
	switch letter {
	case 'b':
		o.Syntax = Basic
	case 'e':
		o.Syntax = Extended
	case 'q':
		o.Syntax = Literal
	case 'c', 'i':
		o.IgnoreCase = letter == 'i'
	case 't', 'x':
		o.Spaced = letter == 'x'
	case 'm', 'n', 'p', 's', 'w':
		o.StopAtNewline, o.AnchorAtNewline = letter != 's' && letter != 'w', letter != 's' && letter != 'p'
	default:
		return false
	}
	return true
}

// A Regexp is a compiled pattern. It holds working memory, so it is not safe for concurrent use.
type Regexp struct {
	root       *node
	main       *program
	groups     int
	ignoreCase bool
}

// Compile reads a pattern. Its errors are 2201B.
func Compile(pattern string, options Options) (*Regexp, error) {
	p := parser{rest: pattern, Options: options}
	root, err := p.parse()
	if err != nil {
		return nil, err
	}
	budget := maxInstructions
	program := compile(root, false, &budget)
	if budget < 0 {
		return nil, errTooComplex
	}
	return &Regexp{root: root, main: program, groups: len(p.groups), ignoreCase: p.IgnoreCase}, nil
}

// Groups is the number of capturing groups.
func (r *Regexp) Groups() int { return r.groups }

// A Span is a run of bytes. That of a group which took no part in a match starts at -1.
type Span struct{ Start, End int }

var unset = Span{-1, -1}

// Matches reports whether the pattern occurs in text. It calls step often, and gives up on its first error.
func (r *Regexp) Matches(text string, step func() error) (bool, error) {
	if r.root.traits&refersBack != 0 {
		spans, err := r.Find(text, 0, step)
		return spans != nil, err
	}
	m := matcher{Regexp: r, text: text, step: step}
	found := m.earliestEnd(0) >= 0
	return found, m.err
}

// Find returns the first match at or after an offset, and then its groups; or nil. It treats step as Matches does.
func (r *Regexp) Find(text string, from int, step func() error) ([]Span, error) {
	m := matcher{Regexp: r, text: text, step: step, spans: make([]Span, r.groups+1)}
	for start := range m.starts(from) {
		for end := range m.ends(r.root, start, len(text)) {
			for i := range m.spans {
				m.spans[i] = unset
			}
			if m.spans[0] = (Span{start, end}); m.divide(r.root, start, end) {
				return m.spans, m.err
			}
		}
	}
	return nil, m.err
}

// starts yields the offsets at which a match may begin. Only back references can make one of them fail.
func (m *matcher) starts(from int) iter.Seq[int] {
	return func(yield func(int) bool) {
		if m.root.traits&refersBack == 0 {
			if start := m.earliestStart(from); start >= 0 {
				yield(start)
			}
			return
		}
		// As in PostgreSQL, offsets are tried in batches, up to where a match could first end, and no batch is begun
		// at the end of the text.
		for first := true; first || from < len(m.text); first = false {
			last := m.earliestEnd(from)
			if last < 0 {
				return
			}
			for from <= last {
				if !yield(from) {
					return
				}
				_, size := utf8.DecodeRuneInString(m.text[from:])
				from += max(size, 1)
			}
		}
	}
}

func invalid(reason string) error {
	return sqlerr.New(sqlerr.InvalidRegularExpression, "invalid regular expression: %s", reason)
}

var (
	errTooComplex  = invalid("regular expression is too complex")
	errParentheses = invalid("parentheses () not balanced")
	errBrackets    = invalid("brackets [] not balanced")
	errBraces      = invalid("braces {} not balanced")
	errCount       = invalid("invalid repetition count(s)")
	errQuantifier  = invalid("quantifier operand invalid")
	errEscape      = invalid(`invalid escape \ sequence`)
	errBackref     = invalid("invalid backreference number")
	errRange       = invalid("invalid character range")
	errClass       = invalid("invalid character class")
	errCollating   = invalid("invalid collating element")
	errOption      = invalid("invalid embedded option")
	errArgument    = invalid("invalid argument to regex function")
)
