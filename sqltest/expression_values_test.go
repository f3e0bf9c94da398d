package sqltest_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

func choices(list string) []string { return strings.Split(list, "|") }

var edgeTexts = choices(`|a|A|abc|abcabc|b|,|a,b,,c| |  padded  |Hello, wORLD 1st|é|žluťoučký 🐎|ａé|\|a\b|it's|"q"|%|_|0|1|-1|12.5|NULL|{}|select|a.b|` +
	"two\nlines")

var edgeJSON = choices(`null|true|1|-1.50|1e3|"a"|"é\n"|""|[]|{}|[1,2,3]|[[1,"a"],{"a":null}]|["a","b","a"]|{"a":1,"b":[2,{"c":"x"}]}|` +
	`{"b": 1, "a": {"b": null}, "b": 2}|{"abc":"1","0":true}|[{"a":1},{"a":2}]|"\ud83d\udc0e"`)

var edgeTimestamps = choices(`2000-01-01 00:00|1999-12-31 23:59:59.999999|2024-02-29 12:34:56.789|2021-03-14 02:30|2021-11-07 01:30|` +
	`1970-01-01 00:00+05:30|2020-12-31 18:00-08|1900-03-01 06:00|0001-01-01 00:00|0044-03-15 12:00 BC|4714-11-24 12:00 BC|` +
	`294276-12-30 23:59|2038-01-19 03:14:08|infinity|-infinity`)

// edgeValues holds text forms that sit at the limits of each type, or of the functions that take it.
var edgeValues = map[*types.Type][]string{
	types.Bool: choices("t|f|yes|off"),
	types.Int2: choices("0|1|-1|2|3|-7|15|16|181|32767|-32768"),
	types.Int4: choices("0|0|1|1|1|-1|2|2|-2|3|4|5|7|12|-13|31|32|100|255|2024|46341|2147483647|-2147483648"),
	types.Int8: choices("0|1|-1|2|5|-20|63|64|10240|20971008|4294967295|4294967296|3037000500|9007199254740993|" +
		"9223372036854775807|-9223372036854775808"),
	types.Float4: choices("0|-0|1|-1|0.5|2.5|-3.5|0.1|1e6|123456.7|32767.5|2147483648|3.4028235e38|1e-45|1.1754944e-38|NaN|Infinity|-Infinity"),
	types.Float8: choices("0|-0|1|-1|0.5|0.25|-0.5|2.5|0.1|30|45|90|-135|720|710|1e15|1e23|2147483647.5|9.223372036854775808e18|" +
		"1.7976931348623157e308|5e-324|1e-200|NaN|Infinity|-Infinity"),
	types.Numeric: choices("0|0.000|1|-1|1.0|2|-3|10|0.5|-2.5|0.1|0.9|1.1|1.000001|0.00001234|9999|10000|99.995|32767.5|1e20|1e-30|" +
		"9223372036854775807.5|123456789012345678901234567890.123456789|NaN|Infinity|-Infinity"),
	types.Text: edgeTexts, types.Varchar: edgeTexts, types.BPChar: edgeTexts,
	types.Name:        append(choices(strings.Repeat("é", 40)), edgeTexts...),
	types.Char:        choices(`a|A||\377|\001|é|ab`),
	types.Bytea:       choices(`|a|abc|\x00|\x00ff10|\xc3a9|\xff|\\|a\000b|%|_|\x1234567890|` + strings.Repeat("xyz", 19)),
	types.UUID:        choices("00000000-0000-0000-0000-000000000000|{A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11}|ffffffffffffffffffffffffffffffff"),
	types.Oid:         choices("0|1|4294967295|2147483648|-2"),
	types.Xid:         choices("0|1|4294967295|0x10|010"),
	types.Int2Vector:  choices("|1|1 2 3|-5 0"),
	types.OidVector:   choices("|23|23 25|1 2 3"),
	types.Date:        choices("2000-01-01|1999-12-31|2024-02-29|2021-01-03|2021-03-14|1582-10-10|0001-01-01|0001-12-31 BC|4714-11-24 BC|5874897-12-31|infinity|-infinity"),
	types.Time:        choices("00:00|24:00|12:00|23:59:59.999999|01:02:03.5|4:05 PM"),
	types.Timestamp:   edgeTimestamps,
	types.TimestampTZ: edgeTimestamps,
	types.Interval: choices("0|1 day|24 hours|1 month|-1 mon 30 days|1 year 2 months 3 days 04:05:06.7|-00:00:00.000001|15 minutes|" +
		"1.5 weeks ago|P1Y2M3DT4H|100000 years|36 hours|-2 days +03:00"),
	types.JSON: edgeJSON, types.JSONB: edgeJSON,
}

// vocabularies holds the words that some functions take as text, by a part of the function's name.
var vocabularies = []struct{ functions, words string }{
	{"regex|similar|substring", `a|b|(a)(x)?|a*?|^.|\w+|[[:alpha:],]|\s*|(?i)A|$|i|g|gi|n|\1-\&|%#"b#"%|#`},
	{"like", `a%|%b%|_|a\%|%\|%_c|a#%|#`},
	{"^format", `%s|%s %s|%I.%L|%2$s %1$s|%5s<|%-5s<|%*s|%1$*2$s|%%|%|%0$s|%d|%*1$s`},
	{"code", `hex|base64|escape|HEX|YWJj|YQ==|YWI=YQ==|6162 ff|\001\\|Y`},
	{"convert|length", "UTF8|utf-8|LATIN1|SQL_ASCII|WIN1252|nonsense"},
	{"normal", "NFC|NFD|nfkc|NFKD"},
	{"unistr", `\0061|d\+000061t|\u00e9\\|\U0001F40E|\d83d\dc0e|\d83d|\0000|\12`},
	{"parse_ident", `a.b|"A b" . c|"a""b"|a.|.a|a b|""|1a|A$1.É|"x`},
	{"size_bytes", "1|1 kB|-1.5MB|1e3 gb|.5 TB|9 PB|1e30|1 B|kB|+.|1e"},
	{"date_|extract", "year|month|day|hour|minute|second|epoch|dow|isodow|doy|week|quarter|century|decade|millennium|" +
		"milliseconds|microseconds|isoyear|julian|timezone|UTC"},
	{"timezone|timestamptz", "UTC|Europe/Oslo|America/Los_Angeles|PST|+05:30|UTC-3|Nowhere"},
	{"to_char|to_number", "999|S999,999.99|FM990.0099|9.99EEEE|RN|999PR|MI000|99th|99V9|L9G999D9|-1,234.5"},
	{"to_char|to_date|to_timestamp", "YYYY-MM-DD|HH24:MI:SS.US|FMDay, DDth Mon YY|IYYY-IW-ID|HH12 AM TZ|J|Q CC DDD|2024-02-29|12:30:01.5"},
	{"json", "a|b|0|1|-1|c"},
}

// text makes the text form of a value of type t, for the function of that name.
func (g *expressionGenerator) text(t *types.Type, function string) string {
	if t == types.Text || t == types.Name {
		var words []string
		for _, v := range vocabularies {
			if slices.ContainsFunc(choices(v.functions), func(part string) bool { return strings.Contains("^"+function, part) }) {
				words = append(words, choices(v.words)...)
			}
		}
		if words != nil && !g.oneIn(3) {
			return pickOne(g.Rand, words)
		}
	}
	switch {
	case (t == types.Numeric || t == types.Float8 || t == types.Float4) && g.oneIn(3):
		return fmt.Sprintf("%.*fe%d", g.IntN(18), g.NormFloat64(), int(g.NormFloat64()*4))
	case edgeValues[t] != nil:
		return pickOne(g.Rand, edgeValues[t])
	case t.Elem != nil:
		return g.array(t.Elem, function)
	}
	return pickOne(g.Rand, choices("0|4294967295")) // the reg* types
}

func (g *expressionGenerator) array(elem *types.Type, function string) string {
	shape := pickOne(g.Rand, choices("{}|{?}|{?,?}|{?,?}|{?,?,?}|{?,?,?,?}|{{?,?},{?,?}}|{{?},{?}}|[0:1]={?,?}|[-2:-2][3:4]={{?,?}}"))
	parts := strings.Split(shape, "?")
	for i := range parts[1:] {
		if g.oneIn(8) {
			parts[i] += "NULL"
		} else {
			parts[i] += `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(g.text(elem, function)) + `"`
		}
	}
	return strings.Join(parts, "")
}

// mutate makes a small mistake in a text form, or none.
func (g *expressionGenerator) mutate(text string) string {
	runes := []rune(text)
	at := g.IntN(len(runes) + 1)
	inserted := pickOne(g.Rand, choices(`|| |-|+|.|e|0|9|x|_|,|"|\|{|}|:`))
	return string(runes[:at]) + inserted + string(runes[min(at+g.IntN(2), len(runes)):])
}

// scramble makes a literal of up to so many of the pieces.
func (g *expressionGenerator) scramble(pieces string, most int) string {
	var text string
	for range g.IntN(most + 1) {
		text += pickOne(g.Rand, strings.Split(pieces, " "))
	}
	return lex.QuoteString(text)
}

func (g *expressionGenerator) subject() string { return g.scramble("a a a a b b b c A é - 1 \n", 8) }

var (
	regexpAtoms       = strings.Fields(`a a a a b b b c . . [ab] [^a] \w \W \d [[:upper:]] [a-c-] é \1 \1 \2 \x61 \- []a]`)
	regexpAssertions  = strings.Fields(`^ $ \m \M \y \Y \A \Z`)
	regexpQuantifiers = choices("|||||||*|*|+|+|?|*?|+?|??|{2}|{0,2}|{1,2}?|{2,}|{1}|{0}|{1,1}?")
)

func (g *expressionGenerator) pattern(depth int) (pattern string) {
	for range 1 + g.IntN(3) {
		switch n := g.IntN(20); {
		case n < 6 && depth > 0:
			pattern += pickOne(g.Rand, choices("(|(|(|(?:")) + g.pattern(depth-1) + ")" + pickOne(g.Rand, regexpQuantifiers)
		case n == 6 && depth > 0:
			pattern += pickOne(g.Rand, choices("(?=|(?!|(?<=|(?<!")) + g.pattern(0) + ")"
		case n == 7:
			pattern += pickOne(g.Rand, regexpAssertions)
		case n == 8 || n == 9:
			pattern += "|"
		default:
			pattern += pickOne(g.Rand, regexpAtoms) + pickOne(g.Rand, regexpQuantifiers)
		}
	}
	if depth == 3 && g.oneIn(10) {
		return g.mutate(pattern)
	}
	return pattern
}
