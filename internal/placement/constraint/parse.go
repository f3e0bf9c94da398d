package constraint

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxAtoms bounds one value, because checks compare its atoms in pairs.
const maxAtoms = 512

// ParseSet reads '[+region=a, -hdd]' or '{"+region=a,+ssd": 2, +region=b: 1}'. It checks the syntax alone, and
// accepts a count of 0, which bounds can produce.
func ParseSet(text string) (Set, error) {
	p := parser{rest: text}
	var terms []Term
	switch p.peek() {
	case '[':
		if all := p.conjunction(); len(all) > 0 {
			terms = []Term{{Conjunction: all}}
		}
	case '{':
		p.list('{', '}', func() { terms = append(terms, p.term(terms)) })
	default:
		p.fail(errors.New("expected a list such as [+region=a] or counts such as {+region=a: 2}"))
	}
	return NewSet(terms...), p.finish()
}

// ParseChoices reads '[[+region=a, +zone=x], [+region=b]]'.
func ParseChoices(text string) (Choices, error) {
	p := parser{rest: text}
	var entries []Conjunction
	p.list('[', ']', func() {
		if p.peek() != '[' {
			p.fail(errors.New("expected a list of lists such as [[+region=a], [+region=b]]"))
		}
		entries = append(entries, p.conjunction())
	})
	return NewChoices(entries...), p.finish()
}

// ParseConjunction reads '[+region=a, -hdd]'.
func ParseConjunction(text string) (Conjunction, error) {
	p := parser{rest: text}
	all := p.conjunction()
	return all, p.finish()
}

// ParseAtom reads '+region=a' or '-hdd'.
func ParseAtom(text string) (Atom, error) {
	if text == "" {
		return Atom{}, errors.New("a constraint is empty")
	}
	if text[0] != '+' && text[0] != '-' {
		return Atom{}, fmt.Errorf("constraint %q must start with + (required) or - (forbidden)", text)
	}
	if i := strings.IndexFunc(text, reserved); i >= 0 {
		r, _ := utf8.DecodeRuneInString(text[i:])
		return Atom{}, fmt.Errorf("constraint %q must not contain %q", text, r)
	}
	atom := Atom{Forbidden: text[0] == '-', Value: text[1:]}
	key, value, tier := strings.Cut(atom.Value, "=")
	if tier {
		atom.Key, atom.Value = key, value
	}
	if strings.Contains(value, "=") {
		return Atom{}, fmt.Errorf("constraint %q has more than one =", text)
	}
	if atom.Value == "" || tier && key == "" {
		return Atom{}, fmt.Errorf("constraint %q must name key=value or an attribute", text)
	}
	return atom, nil
}

func reserved(r rune) bool {
	return strings.ContainsRune(`,[]{}"'`, r) || unicode.IsSpace(r) || unicode.IsControl(r) || r == utf8.RuneError
}

// parser reads the part of YAML's flow style that zones use. It keeps its first error, and then reads nothing more.
type parser struct {
	rest  string
	atoms int
	err   error
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err, p.rest = err, ""
	}
}

func (p *parser) finish() error {
	if p.peek(); p.rest != "" {
		p.fail(fmt.Errorf("unexpected %q after the end", p.rest))
	}
	return p.err
}

// peek skips white space and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	if p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace); p.rest == "" {
		return 0
	}
	return p.rest[0]
}

func (p *parser) expect(want byte) {
	switch {
	case p.peek() == want:
		p.rest = p.rest[1:]
	case p.rest == "":
		p.fail(fmt.Errorf("expected %q at the end", want))
	default:
		p.fail(fmt.Errorf("expected %q before %q", want, p.rest))
	}
}

func (p *parser) list(opening, closing byte, item func()) {
	p.expect(opening)
	for p.peek() != closing && p.rest != "" {
		item()
		if p.peek() != ',' {
			break
		}
		p.expect(',')
	}
	p.expect(closing)
}

// scalar reads a quoted string, or bare text up to the next punctuation.
func (p *parser) scalar() (text string, quoted bool) {
	if quote := p.peek(); quote == '"' || quote == '\'' {
		text, rest, closed := strings.Cut(p.rest[1:], string(quote))
		if p.rest = rest; !closed {
			p.fail(fmt.Errorf("the quote before %q is not closed", text))
		}
		return text, true
	}
	end := strings.IndexAny(p.rest, ",[]{}")
	if end < 0 {
		end = len(p.rest)
	}
	text, p.rest = p.rest[:end], p.rest[end:]
	return text, false
}

func (p *parser) atom(text string) Atom {
	atom, err := ParseAtom(strings.TrimSpace(text))
	if err != nil {
		p.fail(err)
	}
	if p.atoms++; p.atoms > maxAtoms {
		p.fail(fmt.Errorf("there are more than %d constraints", maxAtoms))
	}
	return atom
}

func (p *parser) conjunction() Conjunction {
	var all Conjunction
	p.list('[', ']', func() {
		if next := p.peek(); next == '[' || next == '{' {
			p.fail(fmt.Errorf("expected a constraint such as +region=a before %q", p.rest))
		}
		text, _ := p.scalar()
		all = append(all, p.atom(text))
	})
	return all
}

func (p *parser) term(earlier []Term) Term {
	key, quoted := p.scalar()
	var count string
	if quoted {
		p.expect(':')
		count, _ = p.scalar()
	} else if colon := strings.LastIndexByte(key, ':'); colon >= 0 {
		key, count = key[:colon], key[colon+1:]
	} else {
		p.fail(fmt.Errorf(`%q has no count; several constraints with one count are quoted, as in {"+region=a,+ssd": 2}`, key))
	}
	var term Term
	for text := range strings.SplitSeq(key, ",") {
		term.Conjunction = append(term.Conjunction, p.atom(text))
	}
	count = strings.TrimSpace(count)
	n, err := strconv.ParseInt(count, 10, 32)
	if err != nil || n < 0 {
		p.fail(fmt.Errorf("the count of %s must be a whole number of at least 1, not %q", key, count))
	}
	term.Count = int(n)
	for _, other := range earlier {
		if other.Conjunction.Key() == term.Conjunction.Key() {
			p.fail(fmt.Errorf("%s is given twice", key))
		}
	}
	return term
}
