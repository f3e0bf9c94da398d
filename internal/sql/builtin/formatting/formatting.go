// Package formatting declares to_char, to_date, to_timestamp and to_number. Names and symbols are the C locale's.
package formatting

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// Register declares them all.
func Register(r *fn.Registry) {
	const doc = "write a value by a template"
	r.Scalar("to_char(timestamp, text) text", doc, func(c *fn.Call, args []types.Value) (types.Value, error) {
		return timestampToChar(c, nil, args)
	}).Stable()
	r.Scalar("to_char(timestamptz, text) text", doc, func(c *fn.Call, args []types.Value) (types.Value, error) {
		return timestampToChar(c, c.TimeZone, args)
	}).Stable()
	r.Scalar("to_char(interval, text) text", doc, intervalToChar).Stable()
	for _, t := range []*types.Type{types.Int4, types.Int8, types.Float4, types.Float8, types.Numeric} {
		r.Scalar("to_char("+t.Name+", text) text", doc, func(c *fn.Call, args []types.Value) (types.Value, error) {
			return numberToChar(c, t, args)
		}).Stable()
	}
	r.Scalar("to_timestamp(text, text) timestamptz", "read a timestamp by a template", toTimestamp).Stable()
	r.Scalar("to_date(text, text) date", "read a date by a template", toDate).Stable()
	r.Scalar("to_number(text, text) numeric", "read a number by a template", toNumber).Stable()
}

// An item is a template's pattern, or one character of its other text.
type item struct {
	pattern string // in upper case; empty for text
	text    string // the pattern as it was spelled, or the character
	quoted  bool
	fill    bool   // FM: no padding
	native  bool   // TM: names are not padded
	ordinal string // TH or th
}

// A syntax lists the spellings of patterns, each before any that it begins with.
type syntax struct {
	spellings []string
	modifiers bool // patterns take a prefix and a suffix
}

// newSyntax takes patterns in upper case, and also allows them in lower case.
func newSyntax(patterns, otherSpellings string, modifiers bool) *syntax {
	spellings := strings.Fields(patterns + " " + strings.ToLower(patterns) + " " + otherSpellings)
	slices.SortStableFunc(spellings, func(a, b string) int { return len(b) - len(a) })
	return &syntax{spellings, modifiers}
}

// A parsedTemplate is a call's last template.
type parsedTemplate struct {
	text  string
	items []item
}

// itemSize is about what an item and its output take.
const itemSize = 80

func (s *syntax) parse(c *fn.Call, template string) ([]item, error) {
	if last, ok := c.Memo.(parsedTemplate); ok && last.text == template {
		return last.items, nil
	}
	if err := c.Memory.CheckValue(int64(len(template)) * itemSize); err != nil {
		return nil, err
	}
	var items []item
	for rest := template; rest != ""; {
		var next item
		if next, rest = s.cutPattern(rest); next.pattern != "" {
			items = append(items, next)
		} else if rest != "" {
			items, rest = appendText(items, rest)
		}
	}
	c.Memo = parsedTemplate{template, items}
	return items, nil
}

// cutPattern takes a prefix even when no pattern follows it.
func (s *syntax) cutPattern(template string) (it item, rest string) {
	var prefix, suffix string
	if rest = template; s.modifiers {
		prefix, rest = cutAny(rest, "FM", "fm", "TM", "tm")
	}
	if it.text, rest = cutAny(rest, s.spellings...); it.text != "" && s.modifiers {
		suffix, rest = cutAny(rest, "TH", "th", "SP")
	}
	it.pattern, it.fill, it.native = strings.ToUpper(it.text), strings.EqualFold(prefix, "FM"), strings.EqualFold(prefix, "TM")
	if suffix != "SP" {
		it.ordinal = suffix
	}
	return it, rest
}

func cutAny(s string, prefixes ...string) (prefix, rest string) {
	for _, prefix := range prefixes {
		if rest, found := strings.CutPrefix(s, prefix); found {
			return prefix, rest
		}
	}
	return "", s
}

func cutCharacter(s string) (character, rest string) {
	_, size := utf8.DecodeRuneInString(s)
	return s[:size], s[size:]
}

// appendText takes one character, or a whole quoted run.
func appendText(items []item, template string) (_ []item, rest string) {
	var character string
	if template[0] != '"' {
		if strings.HasPrefix(template, `\"`) {
			template = template[1:]
		}
		character, rest = cutCharacter(template)
		return append(items, item{text: character}), rest
	}
	for rest = template[1:]; rest != "" && rest[0] != '"'; {
		if rest[0] == '\\' && len(rest) > 1 {
			rest = rest[1:]
		}
		character, rest = cutCharacter(rest)
		items = append(items, item{text: character, quoted: true})
	}
	return items, strings.TrimPrefix(rest, `"`)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// inCaseOf gives a capitalised word the case of a pattern: MONTH, Month or month.
func inCaseOf(spelling, word string) string {
	switch spelling {
	case strings.ToUpper(spelling):
		return strings.ToUpper(word)
	case strings.ToLower(spelling):
		return strings.ToLower(word)
	}
	return word
}

// ordinalSuffix returns what follows digits that end as number does: st, nd, rd or th.
func ordinalSuffix(spelling, number string) string {
	last := number[len(number)-1]
	if len(number) > 1 && number[len(number)-2] == '1' || last < '1' || last > '3' {
		return spelling
	}
	return inCaseOf(spelling, [...]string{"st", "nd", "rd"}[last-'1'])
}

// roman writes 1 to 3999, and #s for any other number.
func roman(n int64) string {
	if n < 1 || n > 3999 {
		return strings.Repeat("#", romanWidth)
	}
	var out strings.Builder
	values := [...]int64{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1}
	for i, numeral := range [...]string{"M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"} {
		for ; n >= values[i]; n -= values[i] {
			out.WriteString(numeral)
		}
	}
	return out.String()
}

const romanWidth = 15
