package stringfn

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

func registerQuoting(r *fn.Registry) {
	quote := lift.Call1(func(c *fn.Call, v types.Value) (string, error) {
		if !v.IsNull() {
			v = types.NewText(asText(c, c.ArgTypes[0], v))
		}
		return join(c, quoteNullable(v))
	})
	r.Scalar("quote_ident(text) text", "write as an identifier",
		lift.Call1(func(c *fn.Call, name string) (string, error) { return join(c, lex.QuoteIdent(name)) }))
	r.Scalar("quote_literal(text) text", "write as a literal", quote)
	r.Scalar("quote_literal(anyelement) text", "write as a literal", quote).Stable()
	r.Scalar("quote_nullable(text) text", "write as a literal, or as NULL", quote).WithNulls()
	r.Scalar("quote_nullable(anyelement) text", "write as a literal, or as NULL", quote).WithNulls().Stable()
	r.Scalar("parse_ident(str text, strict bool = true) text[]", "the parts of a qualified name", lift.Call2(parseIdent))
}

func quoteNullable(v types.Value) string {
	switch {
	case v.IsNull():
		return "NULL"
	case strings.Contains(v.Text(), `\`):
		return "E" + lex.QuoteString(strings.ReplaceAll(v.Text(), `\`, `\\`))
	}
	return lex.QuoteString(v.Text())
}

const scannerSpaces = " \t\n\r\f"

func parseIdent(c *fn.Call, text string, strict bool) (types.Value, error) {
	invalid := invalidParameter(`string is not a valid identifier: "%s"`, text)
	var parts []types.Value
	rest := text
	for more := true; more; {
		var part string
		if part, rest = cutIdent(strings.TrimLeft(rest, scannerSpaces)); part == "" {
			return types.Null, invalid.WithDetail("Part %d is missing, empty or has an unclosed quote.", len(parts)+1)
		}
		parts = append(parts, types.NewText(part))
		if err := c.CheckElements(len(parts)); err != nil {
			return types.Null, err
		}
		rest, more = strings.CutPrefix(strings.TrimLeft(rest, scannerSpaces), ".")
	}
	if strict && rest != "" {
		return types.Null, invalid
	}
	return types.NewArray(types.Text, parts), nil
}

// cutIdent reads the identifier that s starts with. The name is empty if there is none.
func cutIdent(s string) (name, rest string) {
	if strings.HasPrefix(s, `"`) {
		name, rest, _ = lex.CutDelimited(s)
		return name, rest
	}
	for end, r := range s {
		letter := r >= utf8.RuneSelf || r == '_' || unicode.IsLetter(r)
		if !letter && (end == 0 || r != '$' && !unicode.IsDigit(r)) {
			return types.Lower(s[:end]), s[end:]
		}
	}
	return types.Lower(s), ""
}
