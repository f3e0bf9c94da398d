package regex

import (
	"math"
	"strconv"
	"strings"
)

var (
	charEscapes      = map[rune]rune{'a': '\a', 'b': '\b', 'B': '\\', 'e': 0x1b, 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t', 'v': '\v'}
	classEscapes     = map[rune]string{'d': "digit", 's': "space", 'w': "word"}
	assertionEscapes = map[rune]assertion{'A': textStart, 'Z': textEnd, 'm': wordStart, 'M': wordEnd, 'y': wordBoundary, 'Y': notWordBoundary}
)

func isLetter(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' }

// escapedAtom reads from after a backslash, outside brackets.
func (p *parser) escapedAtom() (*node, error) {
	if p.rest == "" {
		return nil, errEscape
	}
	if p.Syntax != Advanced {
		return p.literal(p.next()), nil
	}
	if test, found := assertionEscapes[rune(p.rest[0])]; found {
		p.next()
		return &node{kind: assert, test: test}, nil
	}
	if set := p.escapedClass(); set != nil {
		return charNode(set), nil
	}
	if group := p.groupNumber(); group > 0 {
		return p.backref(group)
	}
	r, err := p.escapedChar()
	return p.literal(r), err
}

// escapedClass takes the letter of a class such as \d or \W, or returns nil.
func (p *parser) escapedClass() *charSet {
	if !p.atAny("dswDSW") {
		return nil
	}
	letter := p.next()
	set := classNamed(classEscapes[letter|0x20])
	if letter < 'a' {
		set.invert()
	}
	return set
}

// groupNumber takes the digits of a back reference, or returns 0. Several digits that name no group are octal.
func (p *parser) groupNumber() int {
	length := len(p.rest) - len(strings.TrimLeft(p.rest, digits))
	group, _ := strconv.Atoi(p.rest[:length])
	if group == 0 || p.atAny("0") || length > 1 && group > len(p.groups) {
		return 0
	}
	p.rest = p.rest[length:]
	return group
}

func (p *parser) escapedChar() (rune, error) {
	if p.atAny(digits) {
		if p.atAny("4567") {
			return p.code(8, 1, 2) // a third digit would not fit a byte
		}
		return p.code(8, 1, 3)
	}
	r := p.next()
	switch {
	case !isLetter(r):
		return r, nil
	case charEscapes[r] != 0:
		return charEscapes[r], nil
	case r == 'c' && p.rest != "":
		return p.next() & 0x1f, nil
	case r == 'u':
		return p.code(16, 4, 4)
	case r == 'U':
		return p.code(16, 8, 8)
	case r == 'x':
		return p.code(16, 1, 255)
	}
	return 0, errEscape
}

// code reads a character's number.
func (p *parser) code(base, fewest, most int) (rune, error) {
	allowed := "0123456789abcdefABCDEF"
	if base == 8 {
		allowed = allowed[:8]
	}
	length := min(len(p.rest)-len(strings.TrimLeft(p.rest, allowed)), most)
	n, err := strconv.ParseInt(p.rest[:length], base, 32)
	if err != nil || length < fewest || n == math.MaxInt32 {
		return 0, errEscape
	}
	p.rest = p.rest[length:]
	return rune(n), nil
}

// basicAtom reads an atom of the basic syntax, where ^, $ and * are special only in some places.
func (p *parser) basicAtom(before []*node) (*node, error) {
	switch r := p.next(); {
	case r == '^' && len(before) == 0:
		return p.anchor(textStart, lineStart), nil
	case r == '$' && p.atBranchEnd():
		return p.anchor(textEnd, lineEnd), nil
	case r == '*' && len(before) > 0 && (before[len(before)-1].kind != assert || before[len(before)-1].test >= wordStart):
		return nil, errQuantifier
	case r != '\\':
		return p.commonAtom(r)
	case p.take("("):
		return p.group()
	case p.take(")"):
		return nil, errParentheses
	case p.take("{"):
		return nil, errQuantifier
	case p.take("<"):
		return &node{kind: assert, test: wordStart}, nil
	case p.take(">"):
		return &node{kind: assert, test: wordEnd}, nil
	case p.atAny(digits[1:]):
		return p.backref(int(p.next() - '0'))
	}
	return p.escapedAtom()
}
