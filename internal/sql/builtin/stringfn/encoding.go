package stringfn

import (
	"cmp"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func registerEncodings(r *fn.Registry) {
	r.Scalar("convert(bytea, name, name) bytea", "convert between two encodings", lift.Call3(convert)).Stable()
	r.Scalar("convert_from(bytea, name) text", "read text in an encoding",
		lift.Call2(func(c *fn.Call, data, from string) (string, error) { return convert(c, data, from, "UTF8") })).Stable()
	r.Scalar("convert_to(text, name) bytea", "write text in an encoding",
		lift.Call2(func(c *fn.Call, text, to string) (string, error) { return convert(c, text, "UTF8", to) })).Stable()
	r.Scalar("length(bytea, name) int4", "length in the characters of an encoding", lift.Try2(encodedLength)).Stable()
}

// A charset is UTF8, SQL_ASCII (whose bytes mean nothing, and are never converted), or has a table.
type charset struct {
	name  string
	table *charmap.Charmap
}

var (
	utf8Charset = &charset{name: "UTF8"}
	rawCharset  = &charset{name: "SQL_ASCII"}
	latin1      = &charset{"LATIN1", charmap.ISO8859_1}
	win1252     = &charset{"WIN1252", charmap.Windows1252}

	// charsets is keyed by the letters and digits of each name.
	charsets = map[string]*charset{
		"utf8": utf8Charset, "unicode": utf8Charset, "sqlascii": rawCharset,
		"latin1": latin1, "iso88591": latin1, "win1252": win1252, "windows1252": win1252,
		"win1250": {"WIN1250", charmap.Windows1250}, "win1251": {"WIN1251", charmap.Windows1251},
	}
	nameNoise = regexp.MustCompile(`[^a-z0-9]`)
	// otherCharsets matches the names of the rest of PostgreSQL's encodings.
	otherCharsets = regexp.MustCompile(`^(abc|alt|big5|euc..|eucjis2004|gb18030|gbk|iso8859\d+|johab|koi8[ru]?|latin\d+|` +
		`mskanji|muleinternal|shiftjis(2004)?|sjis|tcvn(5712)?|uhc|vscii|win\d*|windows\d+)$`)
)

func charsetNamed(name, role string) (*charset, error) {
	key := nameNoise.ReplaceAllString(types.Lower(name), "")
	switch {
	case charsets[key] != nil:
		return charsets[key], nil
	case otherCharsets.MatchString(key):
		return nil, sqlerr.Unsupported(`encoding "%s"`, name).WithHint("Use UTF8, LATIN1, WIN1250, WIN1251 or WIN1252.")
	}
	return nil, invalidParameter(`invalid %sencoding name "%s"`, role, name)
}

func (c *charset) check(data string) error {
	if c == utf8Charset {
		return types.CheckText(data)
	}
	if strings.IndexByte(data, 0) >= 0 {
		return sqlerr.New(sqlerr.CharacterNotInRepertoire, `invalid byte sequence for encoding "%s": 0x00`, c.name)
	}
	return nil
}

func encodedLength(data, name string) (int64, error) {
	set, err := charsetNamed(name, "")
	if err != nil {
		return 0, err
	}
	if set == utf8Charset {
		return types.CharCount(data), set.check(data)
	}
	return int64(len(data)), set.check(data)
}

func convert(c *fn.Call, data, fromName, toName string) (string, error) {
	from, fromErr := charsetNamed(fromName, "source ")
	to, toErr := charsetNamed(toName, "destination ")
	if err := cmp.Or(fromErr, toErr); err != nil {
		return "", err
	}
	switch err := from.check(data); {
	case err != nil, from == to, to == rawCharset, data == "":
		return data, err
	case from == rawCharset:
		return data, to.check(data)
	case from != utf8Charset && to != utf8Charset:
		return "", sqlerr.New(sqlerr.UndefinedFunction,
			`default conversion function for encoding "%s" to "%s" does not exist`, from.name, to.name)
	}
	var converted []byte
	for data != "" {
		r, size := utf8.DecodeRuneInString(data)
		var exists bool
		if from == utf8Charset {
			var b byte
			b, exists = to.table.EncodeRune(r)
			converted = append(converted, b)
		} else {
			r, size = from.table.DecodeByte(data[0]), 1
			converted, exists = utf8.AppendRune(converted, r), r != utf8.RuneError
		}
		if !exists {
			return "", sqlerr.New(sqlerr.UntranslatableCharacter,
				`character with byte sequence % #x in encoding "%s" has no equivalent in encoding "%s"`, data[:size], from.name, to.name)
		}
		data = data[size:]
	}
	return string(converted), c.Memory.CheckValue(int64(len(converted)))
}
