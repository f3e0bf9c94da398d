// Package lex splits SQL into tokens by PostgreSQL's rules, without cgo and without allocating.
// It assumes standard_conforming_strings = on.
package lex

import (
	"strings"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Kind classifies a token.
type Kind byte

// The kinds of token. Comments and white space are skipped.
const (
	End        Kind = iota
	Word            // a keyword or an unquoted name
	QuotedName      // "name", U&"name"
	String          // 'text', with any prefix or continuation; $tag$text$tag$
	Number
	Param    // $1
	Operator // +, <=, ~~*
	Punct    // ( ) [ ] , ; . : :: and any other character
)

// A Token is a piece of the text, as it was written.
type Token struct {
	Kind  Kind
	Text  string
	Start int // its byte offset
}

// Is reports whether t is the given punctuation or operator, or the given keyword in any case.
func (t Token) Is(text string) bool {
	return len(t.Text) == len(text) && t.Kind != String && t.Kind != QuotedName && strings.EqualFold(t.Text, text)
}

// A Scanner reads the tokens of Text, from Offset on.
type Scanner struct {
	Text   string
	Offset int
}

// Next returns the next token, or one of kind End. It fails on an unterminated string, name or comment; the error
// never quotes the text, which may be a secret.
func (s *Scanner) Next() (Token, error) {
	if err := s.skipSpace(); err != nil {
		return Token{}, err
	}
	start := s.Offset
	kind, closed := s.scan()
	if !closed {
		what := "quoted string"
		if kind == QuotedName {
			what = "quoted identifier"
		}
		return Token{}, sqlerr.New(sqlerr.SyntaxError, "unterminated %s", what).At(start)
	}
	return Token{kind, s.Text[start:s.Offset], start}, nil
}

// at returns the byte n after the current one, or 0 past the end.
func (s *Scanner) at(n int) byte {
	if s.Offset+n < len(s.Text) {
		return s.Text[s.Offset+n]
	}
	return 0
}

func (s *Scanner) skipWhile(test func(byte) bool) {
	for s.Offset < len(s.Text) && test(s.Text[s.Offset]) {
		s.Offset++
	}
}

func (s *Scanner) skipSpace() error {
	for {
		s.skipWhile(isSpace)
		switch {
		case s.at(0) == '-' && s.at(1) == '-':
			s.skipWhile(isInLine)
		case s.at(0) == '/' && s.at(1) == '*':
			if start := s.Offset; !s.skipBlockComment() {
				return sqlerr.New(sqlerr.SyntaxError, "unterminated /* comment").At(start)
			}
		default:
			return nil
		}
	}
}

func (s *Scanner) skipBlockComment() (closed bool) {
	for depth := 0; s.Offset < len(s.Text); {
		switch {
		case s.at(0) == '/' && s.at(1) == '*':
			s.Offset += 2
			depth++
		case s.at(0) == '*' && s.at(1) == '/':
			s.Offset += 2
			if depth--; depth == 0 {
				return true
			}
		default:
			s.Offset++
		}
	}
	return false
}

func (s *Scanner) scan() (kind Kind, closed bool) {
	if s.Offset == len(s.Text) {
		return End, true
	}
	c, next := s.at(0), s.at(1)
	letter := c | 0x20
	switch {
	case c == '\'':
		return String, s.skipString(plainString)
	case c == '"':
		return QuotedName, s.skipQuoted('"', plainString)
	case next == '\'' && letter == 'e':
		s.Offset++
		return String, s.skipString(escapeString)
	case next == '\'' && (letter == 'b' || letter == 'x'):
		s.Offset++
		return String, s.skipString(bitString)
	case next == '&' && letter == 'u' && (s.at(2) == '\'' || s.at(2) == '"'):
		s.Offset += 2
		return s.scan()
	case isWordStart(c):
		s.skipWhile(isWordPart)
		return Word, true
	case isDigit(c), c == '.' && isDigit(next):
		s.skipNumber()
		return Number, true
	case c == '$':
		return s.scanDollar()
	case isOperator(c):
		s.skipOperator()
		return Operator, true
	case c == ':' && (next == ':' || next == '='), c == '.' && next == '.':
		s.Offset++
	}
	s.Offset++
	return Punct, true
}

type quoting byte

const (
	plainString  quoting = iota // a doubled quote is a quote
	escapeString                // and a backslash takes the next byte
	bitString                   // neither
)

// skipString also skips the parts that follow on later lines, which are read by the first part's rules.
func (s *Scanner) skipString(q quoting) (closed bool) {
	for s.skipQuoted('\'', q) {
		if !s.skipToContinuation() {
			return true
		}
	}
	return false
}

func (s *Scanner) skipToContinuation() bool {
	ahead := *s
	for ahead.skipWhile(isSpace); ahead.at(0) == '-' && ahead.at(1) == '-'; ahead.skipWhile(isSpace) {
		ahead.skipWhile(isInLine)
	}
	if ahead.at(0) != '\'' || !strings.ContainsAny(s.Text[s.Offset:ahead.Offset], "\n\r") {
		return false
	}
	*s = ahead
	return true
}

func (s *Scanner) skipQuoted(quote byte, q quoting) (closed bool) {
	for s.Offset++; s.Offset < len(s.Text); s.Offset++ {
		switch c := s.Text[s.Offset]; {
		case c == '\\' && q == escapeString, c == quote && s.at(1) == quote && q != bitString:
			s.Offset++
		case c == quote:
			s.Offset++
			return true
		}
	}
	s.Offset = len(s.Text)
	return false
}

// skipNumber takes trailing letters too, for the parser to accept (0x1F) or refuse (1abc).
func (s *Scanner) skipNumber() {
	s.skipWhile(isDecimal)
	if s.at(0) == '.' && s.at(1) != '.' {
		s.Offset++
		s.skipWhile(isDecimal)
	}
	if s.at(0)|0x20 == 'e' && (s.at(1) == '+' || s.at(1) == '-') && isDigit(s.at(2)) {
		s.Offset += 2
	}
	s.skipWhile(isTagPart)
}

func (s *Scanner) scanDollar() (kind Kind, closed bool) {
	start := s.Offset
	s.Offset++
	if isDigit(s.at(0)) {
		s.skipWhile(isDigit)
		return Param, true
	}
	s.skipWhile(isTagPart)
	if s.at(0) != '$' {
		s.Offset = start + 1
		return Punct, true
	}
	s.Offset++
	tag := s.Text[start:s.Offset]
	length := strings.Index(s.Text[s.Offset:], tag)
	if length < 0 {
		s.Offset = len(s.Text)
		return String, false
	}
	s.Offset += length + len(tag)
	return String, true
}

// maxOperator is the length from which PostgreSQL refuses an operator. Looking no further keeps scanning linear.
const maxOperator = 64

// skipOperator stops before a comment, and leaves a trailing + or - to the next token unless the operator has a
// character that standard SQL lacks.
func (s *Scanner) skipOperator() {
	start := s.Offset
	for s.Offset++; isOperator(s.at(0)) && s.Offset-start < maxOperator; s.Offset++ {
		if (s.at(0) == '-' && s.at(1) == '-') || (s.at(0) == '/' && s.at(1) == '*') {
			break
		}
	}
	if text := s.Text[start:s.Offset]; len(text) > 1 && !strings.ContainsAny(text, "~!@#^&|`?%") {
		s.Offset = start + max(1, len(strings.TrimRight(text, "+-")))
	}
}

func isSpace(c byte) bool     { return c == ' ' || (c >= '\t' && c <= '\r') }
func isInLine(c byte) bool    { return c != '\n' && c != '\r' }
func isDigit(c byte) bool     { return c >= '0' && c <= '9' }
func isDecimal(c byte) bool   { return isDigit(c) || c == '_' }
func isWordStart(c byte) bool { return (c|0x20 >= 'a' && c|0x20 <= 'z') || c == '_' || c >= 0x80 }
func isTagPart(c byte) bool   { return isWordStart(c) || isDigit(c) }
func isWordPart(c byte) bool  { return isTagPart(c) || c == '$' }
func isOperator(c byte) bool  { return strings.IndexByte("+-*/<>=~!@#^&|`?%", c) >= 0 }
