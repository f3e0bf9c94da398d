package stringfn

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func registerUnicode(r *fn.Registry) {
	r.Scalar("ascii(text) int4", "code point of the first character", lift.Pure1(func(s string) int64 {
		r, size := utf8.DecodeRuneInString(s)
		return int64(r) * int64(min(size, 1))
	}))
	r.Scalar("chr(int4) text", "the character with a code point", lift.Try1(character))
	r.Scalar("unistr(text) text", "read Unicode escapes", lift.Try1(unescape))
	r.Scalar("normalize(text, text = NFC) text", "in a Unicode normal form", lift.Call2(normalize))
	r.Scalar("is_normalized(text, text = NFC) bool", "whether a string is in a Unicode normal form",
		lift.Call2(func(c *fn.Call, s, form string) (bool, error) {
			normal, err := normalize(c, s, form)
			return normal == s, err
		}))
}

func character(code int64) (string, error) {
	switch {
	case code < 0:
		return "", invalidParameter("character number must be positive")
	case code == 0:
		return "", sqlerr.New(sqlerr.ProgramLimitExceeded, "null character not permitted")
	case code > unicode.MaxRune:
		return "", sqlerr.New(sqlerr.ProgramLimitExceeded, "requested character too large for encoding: %d", code)
	case !utf8.ValidRune(rune(code)):
		return "", sqlerr.New(sqlerr.ProgramLimitExceeded, "requested character not valid for encoding: %d", code)
	}
	return string(rune(code)), nil
}

var normalForms = map[string]norm.Form{"nfc": norm.NFC, "nfd": norm.NFD, "nfkc": norm.NFKC, "nfkd": norm.NFKD}

func normalize(c *fn.Call, s, formName string) (string, error) {
	form, known := normalForms[types.Lower(formName)]
	if !known {
		return "", invalidParameter("invalid normalization form: %s", formName)
	}
	b := fn.Builder{Env: c.Env}
	var segments norm.Iter
	for segments.InitString(form, s); !segments.Done() && b.Err() == nil; {
		b.Write(string(segments.Next()))
	}
	normal, err := b.Result()
	// The library breaks up long runs of combining marks with a joiner. PostgreSQL does not.
	if strings.Count(normal, norm.GraphemeJoiner) > strings.Count(s, norm.GraphemeJoiner) {
		return "", sqlerr.Unsupported("normalizing more than 30 combining marks in a row")
	}
	return normal, err
}

var errSurrogates = sqlerr.New(sqlerr.SyntaxError, "invalid Unicode surrogate pair")

func unescape(s string) (string, error) {
	var text []byte
	for {
		plain, rest, escaped := strings.Cut(s, `\`)
		if text = append(text, plain...); !escaped {
			return string(text), nil
		}
		if strings.HasPrefix(rest, `\`) {
			text, s = append(text, '\\'), rest[1:]
			continue
		}
		r, rest, err := readEscape(rest)
		if err == nil && utf16.IsSurrogate(r) {
			r, rest, err = readSecondSurrogate(r, rest)
		}
		if err != nil {
			return "", err
		}
		text, s = utf8.AppendRune(text, r), rest
	}
}

func readSecondSurrogate(first rune, s string) (r rune, rest string, err error) {
	if first >= 0xDC00 || !strings.HasPrefix(s, `\`) || strings.HasPrefix(s, `\\`) {
		return 0, "", errSurrogates
	}
	second, rest, err := readEscape(s[1:])
	if r = utf16.DecodeRune(first, second); err == nil && r == utf8.RuneError {
		err = errSurrogates
	}
	return r, rest, err
}

// readEscape reads what follows a backslash.
func readEscape(s string) (r rune, rest string, err error) {
	digits := 4
	if s != "" {
		if marked := map[byte]int{'u': 4, '+': 6, 'U': 8}[s[0]]; marked > 0 {
			s, digits = s[1:], marked
		}
	}
	code, err := strconv.ParseUint(s[:min(digits, len(s))], 16, 32)
	switch {
	case err != nil || len(s) < digits:
		return 0, "", sqlerr.New(sqlerr.SyntaxError, "invalid Unicode escape").
			WithHint(`Write \XXXX, \+XXXXXX, \uXXXX or \UXXXXXXXX.`)
	case code == 0 || code > unicode.MaxRune:
		return 0, "", invalidParameter("invalid Unicode code point: %04X", code)
	}
	return rune(code), s[digits:], nil
}
