package pattern

import (
	"cmp"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/regex"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func registerSimilar(r *fn.Registry) {
	const doc = "rewrite a SIMILAR TO pattern as a regular expression"
	r.Scalar("similar_to_escape(text) text", doc, lift.Padded(lift.Call2(similarToRegexp), types.NewText(`\`)))
	r.Scalar("similar_to_escape(text, text) text", doc, lift.Call2(similarToRegexp))
	r.Scalar("similar_escape(text, text) text", doc, lift.Call2(similarEscape)).WithNulls()
	r.Scalar("substring(text, text) text", "the first match of a regular expression, or its first group", lift.Call2(firstMatch))
	r.Scalar("substring(text, text, text) text", "the marked part of a match of a SIMILAR TO pattern",
		lift.Call3(func(c *fn.Call, text, pattern, escape string) (types.Value, error) {
			pattern, err := similarToRegexp(c, pattern, escape)
			if err != nil {
				return types.Null, err
			}
			return firstMatch(c, text, pattern)
		}))
}

// similarEscape is the older form, in which a NULL escape means a backslash.
func similarEscape(c *fn.Call, pattern, escape types.Value) (types.Value, error) {
	if pattern.IsNull() {
		return pattern, nil
	}
	if escape.IsNull() {
		escape = types.NewText(`\`)
	}
	rewritten, err := similarToRegexp(c, pattern.Text(), escape.Text())
	return types.NewText(rewritten), err
}

func firstMatch(c *fn.Call, text, pattern string) (types.Value, error) {
	re, err := compile(c, pattern, regex.Options{})
	if err != nil {
		return types.Null, err
	}
	spans, err := re.Find(text, 0, c.Step)
	if spans == nil {
		return types.Null, err
	}
	return textOf(text, spans[min(1, re.Groups())]), err
}

var (
	similarSymbols = map[rune]string{'%': ".*", '_': ".", '(': "(?:", '\\': `\\`, '.': `\.`, '^': `\^`, '$': `\$`}
	// partSeparators stand for the two escaped quotes. The part before them is to be short, and that between them long.
	partSeparators = []string{"){1,1}?(", "){1,1}(?:"}
)

func similarToRegexp(c *fn.Call, pattern, escape string) (string, error) {
	if types.CharCount(escape) > 1 {
		return "", errLongEscape
	}
	b := fn.Builder{Env: c.Env}
	b.Write("^(?:")
	var class bracketState
	separators, escaped := partSeparators, false
	for _, r := range pattern {
		switch char := string(r); {
		case escaped && r == '"' && class.depth == 0:
			if len(separators) == 0 {
				return "", sqlerr.New(sqlerr.InvalidUseOfEscapeCharacter,
					"SQL regular expression may not contain more than two escape-double-quote separators")
			}
			b.Write(separators[0])
			separators, escaped = separators[1:], false
		case escaped:
			b.Write(`\` + char)
			escaped, class.hasMember = false, true
		case char == escape:
			escaped = true
		case class.depth > 0:
			b.Write(strings.ReplaceAll(char, `\`, `\\`))
			class.read(r)
		case r == '[':
			b.Write(char)
			class = bracketState{depth: 1}
		default:
			b.Write(cmp.Or(similarSymbols[r], char))
		}
	}
	b.Write(")$")
	return b.Result()
}

// A bracketState finds the end of a bracket expression, inside which SIMILAR TO's symbols mean themselves.
type bracketState struct {
	depth              int
	negated, hasMember bool
}

func (s *bracketState) read(r rune) {
	switch {
	case r == '^' && !s.negated:
		s.negated = true
		return
	case r == ']' && s.hasMember:
		s.depth--
	case r == '[':
		s.depth++
	}
	s.hasMember = true
}
