package jsontree

import (
	"cmp"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A mode says how much of the text a parser keeps.
type mode byte

const (
	validate mode = iota
	outline
	verbatim
	binary
)

// Validate checks text as the input of json does: escapes must be well formed, but need not stand for a character.
func Validate(text string) error {
	_, err := parse(text, validate)
	return err
}

// ParseOutline returns a verbatim tree whose strings and keys are not decoded. It takes whatever Validate does.
func ParseOutline(text string) (*Node, error) { return parse(text, outline) }

// ParseVerbatim returns a verbatim tree.
func ParseVerbatim(text string) (*Node, error) { return parse(text, verbatim) }

// Parse returns a jsonb tree.
func Parse(text string) (*Node, error) { return parse(text, binary) }

type parser struct {
	scanner
	mode   mode
	growth int // the bytes that writing out exponents has added
}

func parse(text string, m mode) (*Node, error) {
	p := parser{scanner: scanner{text: text, decode: m >= verbatim}, mode: m}
	if err := p.next(); err != nil {
		return nil, err
	}
	n, err := p.value(0)
	if err == nil && p.token != endOfInput {
		err = p.expected("end of input")
	}
	return n, err
}

func (p *parser) expected(what string) error {
	if p.token == endOfInput {
		return syntaxError("The input string ended unexpectedly.")
	}
	return syntaxError(`Expected %s, but found "%s".`, what, p.text[p.start:p.end])
}

func syntaxError(detail string, args ...any) error {
	return sqlerr.New(sqlerr.InvalidTextRepresentation, "invalid input syntax for type json").WithDetail(detail, args...)
}

// value reads the value that starts at the current token, and moves past it.
func (p *parser) value(depth int) (n *Node, err error) {
	start := p.start
	switch p.token {
	case '[':
		n, err = p.container(Array, ']', depth+1)
	case '{':
		n, err = p.container(Object, '}', depth+1)
	case '"', '0', 't', 'f', 'n':
		if n, err = p.scalar(); err != nil {
			err = cmp.Or(p.next(), err) // a malformed token after it counts for more
		}
	default:
		err = p.expected("JSON value")
	}
	if err != nil {
		return nil, err
	}
	if p.mode == outline || p.mode == verbatim {
		n.Source = p.text[start:p.end]
	}
	return n, p.next()
}

// maxGrowth bounds what a short text such as [1e99999,1e99999] can become.
const maxGrowth = 16 << 20

func (p *parser) scalar() (*Node, error) {
	if p.mode == validate {
		return NullNode, nil
	}
	n := &Node{Kind: Boolean, Text: p.text[p.start:p.end]}
	switch p.token {
	case '"':
		n.Kind, n.Text = String, p.content
	case 'n':
		n.Kind = Null
	case '0':
		if n.Kind = Number; p.mode == binary {
			plain, err := plainNumber(n.Text)
			if err != nil {
				return nil, err
			}
			if p.growth += len(plain) - len(n.Text); p.growth > maxGrowth {
				return nil, sqlerr.New(sqlerr.ProgramLimitExceeded, "jsonb value has too many very long numbers")
			}
			n.Text = plain
		}
	}
	return n, nil
}

// container stops at the closing bracket.
func (p *parser) container(kind Kind, closing byte, depth int) (*Node, error) {
	if err := CheckDepth(depth); err != nil {
		return nil, err
	}
	if err := p.next(); err != nil {
		return nil, err
	}
	var members []Member
	for first := true; p.token != closing; first = false {
		if !first {
			if err := p.take(',', `"," or "`+string(closing)+`"`); err != nil {
				return nil, err
			}
		}
		m, err := p.member(kind, first, depth)
		if err != nil {
			return nil, err
		}
		if p.mode != validate {
			members = append(members, m)
		}
	}
	if p.mode == binary {
		return NewContainer(kind, members), nil
	}
	return container(kind, members), nil
}

func (p *parser) member(kind Kind, first bool, depth int) (m Member, err error) {
	if kind == Object {
		what := "string"
		if first {
			what = `string or "}"`
		}
		m.Key = p.content
		if err := p.take('"', what); err != nil {
			return m, err
		}
		if err := p.take(':', `":"`); err != nil {
			return m, err
		}
	}
	m.Value, err = p.value(depth)
	return m, err
}

func (p *parser) take(token byte, what string) error {
	if p.token != token {
		return p.expected(what)
	}
	return p.next()
}

// IsNumber reports whether all of text is a JSON number.
func IsNumber(text string) bool {
	s := scanner{text: text}
	return s.next() == nil && s.token == '0' && s.start == 0 && s.end == len(text)
}

// KindOf returns the kind of the value in valid text.
func KindOf(text string) Kind {
	switch strings.TrimLeft(text, whitespace)[0] {
	case '{':
		return Object
	case '[':
		return Array
	case '"':
		return String
	case 't', 'f':
		return Boolean
	case 'n':
		return Null
	}
	return Number
}
