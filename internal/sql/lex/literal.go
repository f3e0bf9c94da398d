package lex

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// NameOf returns the identifier that a token spells: folded to lower case, or unquoted. It does not read U&"...".
func NameOf(t Token) (name string, isName bool) {
	switch {
	case t.Kind == Word:
		return strings.Map(lowerASCII, t.Text), true
	case t.Kind == QuotedName && t.Text[0] == '"' && len(t.Text) > 2:
		return strings.ReplaceAll(t.Text[1:len(t.Text)-1], `""`, `"`), true
	}
	return "", false
}

func lowerASCII(r rune) rune {
	if r >= 'A' && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}

// StringOf returns the text that a String token spells. It reads plain, E and dollar-quoted strings.
func StringOf(t Token) (string, error) {
	s, q := Scanner{Text: t.Text}, plainString
	switch t.Text[0] {
	case '$':
		tag := strings.IndexByte(t.Text[1:], '$') + 2
		return t.Text[tag : len(t.Text)-tag], nil
	case 'e', 'E':
		s.Offset, q = 1, escapeString
	case '\'':
		if body := t.Text[1 : len(t.Text)-1]; !strings.ContainsAny(body, "'\x00") && utf8.ValidString(body) {
			return body, nil
		}
	default:
		return "", sqlerr.Unsupported("this kind of string").WithHint("Write 'text', E'text' or $$text$$.")
	}
	var text []byte
	for more := true; more; more = s.skipToContinuation() {
		start := s.Offset
		s.skipQuoted('\'', q)
		var valid bool
		if text, valid = appendUnquoted(text, t.Text[start+1:s.Offset-1], q); !valid {
			return "", sqlerr.New(sqlerr.InvalidEscapeSequence, "invalid escape in a string")
		}
	}
	if !utf8.Valid(text) || strings.ContainsRune(string(text), 0) {
		return "", sqlerr.New(sqlerr.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8"`)
	}
	return string(text), nil
}

func appendUnquoted(dst []byte, body string, q quoting) (_ []byte, valid bool) {
	for body != "" {
		switch {
		case body[0] == '\'':
			dst, body = append(dst, '\''), body[2:]
		case body[0] == '\\' && q == escapeString:
			if dst, body, valid = appendEscape(dst, body[1:]); !valid {
				return nil, false
			}
		default:
			dst, body = append(dst, body[0]), body[1:]
		}
	}
	return dst, true
}

// appendEscape reads what follows a backslash.
func appendEscape(dst []byte, text string) (_ []byte, rest string, valid bool) {
	if i := strings.IndexByte("bfnrt", text[0]); i >= 0 {
		return append(dst, "\b\f\n\r\t"[i]), text[1:], true
	}
	if n, length := leadingNumber(text, 8, 3); length > 0 {
		return append(dst, byte(n)), text[length:], true
	}
	if n, length := leadingNumber(text[1:], 16, 2); text[0] == 'x' && length > 0 {
		return append(dst, byte(n)), text[1+length:], true
	}
	if i := strings.IndexByte("uU", text[0]); i >= 0 {
		n, length := leadingNumber(text[1:], 16, 4<<i)
		return utf8.AppendRune(dst, rune(n)), text[1+length:], length == 4<<i && utf8.ValidRune(rune(n))
	}
	return append(dst, text[0]), text[1:], true
}

func leadingNumber(text string, base, maxDigits int) (n uint64, length int) {
	for length = min(maxDigits, len(text)); length > 0; length-- {
		if n, err := strconv.ParseUint(text[:length], base, 32); err == nil {
			return n, length
		}
	}
	return 0, 0
}

// QuoteString writes text as a string literal.
func QuoteString(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// QuoteName writes a name for Plumbline's own statements, which reserve no words, quoting it only where it must.
func QuoteName(name string) string {
	s := Scanner{Text: name}
	if t, _ := s.Next(); t.Kind == Word {
		if folded, _ := NameOf(t); folded == name {
			return name
		}
	}
	return Delimit(name)
}

// Delimit puts a name in double quotes, whether or not it needs them.
func Delimit(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// CutDelimited reads the name in double quotes that text begins with. It fails if the quotes are never closed.
func CutDelimited(text string) (name, rest string, ok bool) {
	for rest = text; strings.HasPrefix(rest, `"`); {
		if _, rest, ok = strings.Cut(rest[1:], `"`); !ok {
			break
		}
	}
	if !ok {
		return "", "", false
	}
	return strings.ReplaceAll(text[1:len(text)-len(rest)-1], `""`, `"`), rest, true
}
