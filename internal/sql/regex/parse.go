package regex

import (
	"strings"
	"unicode/utf8"
)

const (
	maxCount   = 255
	maxNesting = 1000
	spaces     = " \t\n\v\f\r"
	digits     = "0123456789"
)

type parser struct {
	Options
	rest        string
	groups      []*node // nil for one that has not ended yet
	depth       int
	lookarounds int // how many enclose this place
}

func (p *parser) take(token string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, token)
	return found
}

func (p *parser) takeAdvanced(token string) bool { return p.Syntax == Advanced && p.take(token) }

func (p *parser) next() rune {
	r, size := utf8.DecodeRuneInString(p.rest)
	p.rest = p.rest[size:]
	return r
}

func (p *parser) atAny(chars string) bool {
	return p.rest != "" && strings.IndexByte(chars, p.rest[0]) >= 0
}

// skipSpace passes white space and comments, where the options make them such.
func (p *parser) skipSpace() {
	for p.Spaced && p.atAny(spaces+"#") {
		if p.next() == '#' {
			_, p.rest, _ = strings.Cut(p.rest, "\n")
		}
	}
}

func (p *parser) skipComments() {
	for p.skipSpace(); p.takeAdvanced("(?#"); p.skipSpace() {
		_, p.rest, _ = strings.Cut(p.rest, ")")
	}
}

func (p *parser) parse() (*node, error) {
	if len(p.rest) > maxInstructions {
		return nil, errTooComplex
	}
	if err := p.prefixes(); err != nil {
		return nil, err
	}
	if p.Syntax == Literal {
		n := &node{}
		for _, r := range p.rest {
			n.parts = append(n.parts, p.literal(r))
		}
		return n, nil
	}
	return p.alternatives()
}

// prefixes reads the options that a pattern starts with.
func (p *parser) prefixes() error {
	switch {
	case p.Syntax == Literal && (p.Spaced || p.StopAtNewline || p.AnchorAtNewline):
		return errArgument
	case p.Syntax == Literal:
	case p.take("***="):
		p.Syntax = Literal
	case p.take("***:"):
		p.Syntax = Advanced
	}
	if p.Syntax != Advanced || len(p.rest) < 3 || !isLetter(rune(p.rest[2])) || !p.take("(?") {
		return nil
	}
	for !p.take(")") {
		if !p.Set(p.next()) {
			return errOption
		}
	}
	return nil
}

// operator spells a parenthesis or a brace as the syntax does.
func (p *parser) operator(symbol string) string {
	if p.Syntax == Basic {
		return `\` + symbol
	}
	return symbol
}

func (p *parser) alternatives() (*node, error) {
	var branches []*node
	for {
		branch, err := p.branch()
		if err != nil {
			return nil, err
		}
		if branches = append(branches, branch); !p.take("|") {
			return newAlternation(branches), nil
		}
	}
}

func (p *parser) atBranchEnd() bool {
	p.skipComments()
	return p.rest == "" || p.Syntax != Basic && p.atAny("|") || p.depth > 0 && strings.HasPrefix(p.rest, p.operator(")"))
}

func (p *parser) branch() (*node, error) {
	var atoms []*node
	for !p.atBranchEnd() {
		read := p.atom
		if p.Syntax == Basic {
			read = func() (*node, error) { return p.basicAtom(atoms) }
		}
		atom, err := read()
		if err == nil && atom.kind != assert {
			atom, err = p.quantified(atom)
		}
		if err != nil {
			return nil, err
		}
		atoms = append(atoms, atom)
	}
	return newSequence(atoms), nil
}

func (p *parser) atom() (*node, error) {
	if p.takeBound() {
		return nil, errQuantifier
	}
	r := p.next()
	switch r {
	case '(':
		return p.group()
	case ')':
		if p.Syntax == Advanced {
			return nil, errParentheses
		}
	case '*', '+', '?':
		return nil, errQuantifier
	case '^':
		return p.anchor(textStart, lineStart), nil
	case '$':
		return p.anchor(textEnd, lineEnd), nil
	case '\\':
		return p.escapedAtom()
	}
	return p.commonAtom(r)
}

// commonAtom reads, after its first character, an atom that every syntax has.
func (p *parser) commonAtom(first rune) (*node, error) {
	switch {
	case first == '.':
		return charNode(p.complement(&charSet{})), nil
	case first != '[':
		return p.literal(first), nil
	case p.take("[:<:]]"):
		return &node{kind: assert, test: wordStart}, nil
	case p.take("[:>:]]"):
		return &node{kind: assert, test: wordEnd}, nil
	}
	set, err := p.bracket()
	return charNode(set), err
}

func (p *parser) anchor(ofText, ofLine assertion) *node {
	if p.AnchorAtNewline {
		return &node{kind: assert, test: ofLine}
	}
	return &node{kind: assert, test: ofText}
}

func (p *parser) literal(r rune) *node {
	set := &charSet{}
	set.add(r, r, p.IgnoreCase)
	return charNode(set)
}

// group reads from after an opening parenthesis.
func (p *parser) group() (*node, error) {
	for i, mark := range []string{"?=", "?!", "?<=", "?<!"} {
		if p.takeAdvanced(mark) {
			p.lookarounds++
			inner, err := p.enclosed()
			p.lookarounds--
			return &node{kind: assert, test: ahead + assertion(i), parts: []*node{inner}}, err
		}
	}
	if p.takeAdvanced("?:") || p.lookarounds > 0 {
		return p.enclosed()
	}
	p.groups = append(p.groups, nil)
	number := len(p.groups)
	inner, err := p.enclosed()
	if err != nil {
		return nil, err
	}
	p.groups[number-1] = &node{kind: capture, traits: inner.traits | captures, parts: []*node{inner}, group: number}
	return p.groups[number-1], nil
}

func (p *parser) enclosed() (*node, error) {
	if p.depth++; p.depth > maxNesting {
		return nil, errTooComplex
	}
	inner, err := p.alternatives()
	if p.depth--; err == nil && !p.take(p.operator(")")) {
		return nil, errParentheses
	}
	return inner, err
}

func (p *parser) backref(group int) (*node, error) {
	if p.lookarounds > 0 || group > len(p.groups) || p.groups[group-1] == nil {
		return nil, errBackref
	}
	return &node{kind: backref, traits: refersBack, source: p.groups[group-1], min: 1, max: 1}, nil
}
