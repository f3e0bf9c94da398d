package jsontree

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

const (
	whitespace = " \t\n\r"
	endOfInput = 0
)

// A scanner stands on one token.
type scanner struct {
	text       string
	decode     bool
	start, end int
	token      byte   // its first byte, '0' for any number, or endOfInput
	content    string // of a string, with decode
}

func (s *scanner) peek() byte {
	if s.end < len(s.text) {
		return s.text[s.end]
	}
	return 0
}

func (s *scanner) accept(set string) bool {
	if strings.IndexByte(set, s.peek()) < 0 {
		return false
	}
	s.end++
	return true
}

func (s *scanner) acceptRun(belongs func(byte) bool) bool {
	from := s.end
	for belongs(s.peek()) {
		s.end++
	}
	return s.end > from
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c >= utf8.RuneSelf
}

func (s *scanner) next() error {
	s.acceptRun(func(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' })
	s.start, s.token = s.end, s.peek()
	switch {
	case s.end == len(s.text), s.accept("{}[],:"):
		return nil
	case s.accept(`"`):
		return s.scanString()
	case s.token == '-' || isDigit(s.token):
		return s.scanNumber()
	case !s.acceptRun(isWordByte):
		s.end++
	}
	if word := s.text[s.start:s.end]; word != "true" && word != "false" && word != "null" {
		return s.invalidToken()
	}
	return nil
}

func (s *scanner) invalidToken() error {
	return syntaxError(`Token "%s" is invalid.`, s.text[s.start:s.end])
}

func (s *scanner) scanNumber() error {
	s.token = '0'
	s.accept("-")
	valid := s.accept("0") || s.acceptRun(isDigit)
	if s.accept(".") {
		valid = s.acceptRun(isDigit) && valid
	}
	if s.accept("eE") {
		s.accept("+-")
		valid = s.acceptRun(isDigit) && valid
	}
	if s.acceptRun(isWordByte) || !valid {
		return s.invalidToken()
	}
	return nil
}

func (s *scanner) scanString() error {
	var decoded []byte
	for {
		from := s.end
		s.acceptRun(func(c byte) bool { return c >= ' ' && c != '"' && c != '\\' })
		plain := s.text[from:s.end]
		switch {
		case s.end == len(s.text):
			return s.invalidToken()
		case s.accept(`"`):
			if s.content = plain; decoded != nil {
				s.content = string(append(decoded, plain...))
			}
			return nil
		case !s.accept(`\`):
			return syntaxError("Character with value 0x%02x must be escaped.", s.peek())
		}
		r, err := s.scanEscape()
		if err != nil {
			return err
		}
		if s.decode {
			decoded = utf8.AppendRune(append(decoded, plain...), r)
		}
	}
}

// The letters of the short escapes, and what they stand for.
const (
	escapeLetters = `"\bfnrt/`
	escapedBytes  = "\"\\\b\f\n\r\t/"
)

func (s *scanner) scanEscape() (rune, error) {
	if s.end == len(s.text) {
		return 0, s.invalidToken()
	}
	if i := strings.IndexByte(escapeLetters, s.peek()); i >= 0 {
		s.end++
		return rune(escapedBytes[i]), nil
	}
	if !s.accept("u") {
		r, _ := utf8.DecodeRuneInString(s.text[s.end:])
		return 0, syntaxError(`Escape sequence "\%c" is invalid.`, r)
	}
	r, err := s.scanHex()
	switch {
	case err != nil || !s.decode:
		return r, err
	case r == 0:
		return 0, sqlerr.New(sqlerr.UntranslatableCharacter, "unsupported Unicode escape sequence").
			WithDetail(`\u0000 cannot be converted to text.`)
	case utf16.IsSurrogate(r):
		return s.scanLowSurrogate(r)
	}
	return r, nil
}

func (s *scanner) scanLowSurrogate(high rune) (rune, error) {
	const firstLow = 0xDC00
	if high < firstLow && s.accept(`\`) && s.accept("u") {
		low, err := s.scanHex()
		if r := utf16.DecodeRune(high, low); err != nil || r != utf8.RuneError {
			return r, err
		}
		if utf16.IsSurrogate(low) {
			return 0, syntaxError("Unicode high surrogate must not follow a high surrogate.")
		}
	}
	return 0, syntaxError("Unicode low surrogate must follow a high surrogate.")
}

func (s *scanner) scanHex() (rune, error) {
	for range 4 {
		if s.end == len(s.text) {
			return 0, s.invalidToken()
		}
		if !s.accept("0123456789abcdefABCDEF") {
			return 0, syntaxError(`"\u" must be followed by four hexadecimal digits.`)
		}
	}
	n, err := strconv.ParseUint(s.text[s.end-4:s.end], 16, 16)
	return rune(n), err
}
