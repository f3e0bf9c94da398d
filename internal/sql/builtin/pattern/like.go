package pattern

import (
	"strings"
	"unicode/utf8"

	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

var (
	errEscapeAtEnd = sqlerr.New(sqlerr.InvalidEscapeSequence, "LIKE pattern must not end with escape character")
	errLongEscape  = sqlerr.New(sqlerr.InvalidEscapeSequence, "invalid escape string").
			WithHint("Escape string must be empty or one character.")
)

func registerLike(r *fn.Registry) {
	const matches, differs = "matches a LIKE pattern", "does not match a LIKE pattern"
	r.Operator("~~", r.Scalar("bytealike(bytea, bytea) bool", matches, lift.Call2(likeBytes)))
	r.Operator("!~~", r.Scalar("byteanlike(bytea, bytea) bool", differs, lift.Call2(predicate(likeBytes).negated)))
	declare := func(args string, test predicate) {
		r.Scalar("like"+args+" bool", matches, lift.Call2(test))
		r.Scalar("notlike"+args+" bool", differs, lift.Call2(test.negated))
	}
	declare("(text, text)", likeText)
	declare("(name, text)", likeText)
	declare("(bytea, bytea)", likeBytes)
	const doc = "rewrite a LIKE pattern to escape with a backslash"
	r.Scalar("like_escape(text, text) text", doc, lift.Call2(width(charWidth).reescape))
	r.Scalar("like_escape(bytea, bytea) bytea", doc, lift.Call2(width(byteWidth).reescape))
}

// A width gives the bytes of what _ matches at the start of a string, and 0 for an empty one.
type width func(s string) int

func byteWidth(s string) int { return min(len(s), 1) }

func charWidth(s string) int {
	_, size := utf8.DecodeRuneInString(s)
	return size
}

func likeText(c *fn.Call, text, pattern string) (bool, error) {
	return width(charWidth).like(c, text, pattern)
}

func likeBytes(c *fn.Call, text, pattern string) (bool, error) {
	return width(byteWidth).like(c, text, pattern)
}

func likeFolded(c *fn.Call, text, pattern string) (bool, error) {
	return likeText(c, types.Lower(text), types.Lower(pattern))
}

// like only ever goes back to the last %, since that can take up whatever an earlier one might have.
func (w width) like(c *fn.Call, text, pattern string) (bool, error) {
	var retryText, retryPattern string
	for text != "" {
		if err := c.Step(); err != nil {
			return false, err
		}
		switch {
		case pattern == `\`:
			return false, errEscapeAtEnd
		case pattern == "%":
			return true, nil
		case strings.HasPrefix(pattern, "%"):
			pattern = pattern[1:]
			retryText, retryPattern = text, pattern
		case strings.HasPrefix(pattern, "_"):
			text, pattern = text[w(text):], pattern[1:]
		default:
			if literal := strings.TrimPrefix(pattern, `\`); literal != "" && literal[0] == text[0] {
				text, pattern = text[1:], literal[1:]
			} else if retryText = retryText[w(retryText):]; retryText != "" {
				text, pattern = retryText, retryPattern
			} else {
				return false, nil
			}
		}
	}
	return strings.TrimLeft(pattern, "%") == "", nil
}

func (w width) reescape(c *fn.Call, pattern, escape string) (string, error) {
	if w(escape) != len(escape) {
		return "", errLongEscape
	}
	if escape == `\` {
		return pattern, nil
	}
	b := fn.Builder{Env: c.Env}
	for escaped := false; pattern != ""; pattern = pattern[w(pattern):] {
		switch char := pattern[:w(pattern)]; {
		case escaped:
			b.Write(char)
			escaped = false
		case char == escape:
			b.Write(`\`)
			escaped = true
		case char == `\`:
			b.Write(`\\`)
		default:
			b.Write(char)
		}
	}
	return b.Result()
}
