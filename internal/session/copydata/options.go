// Package copydata reads and writes the three formats of COPY: text, csv and binary.
package copydata

import (
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A Format is a way to lay out the rows of one COPY.
type Format struct {
	columns     []types.Field
	binary, csv bool

	header, matchHeader      bool
	delimiter, quote, escape byte
	null                     string

	forceQuote, forceNotNull, forceNull []bool // by column
}

// Binary reports whether the rows are in the binary format.
func (f *Format) Binary() bool { return f.binary }

// NewFormat reads the options of a COPY of these columns.
func NewFormat(statement *pg.CopyStmt, columns []types.Field) (*Format, error) {
	given, formatAt := options{}, -1
	for _, node := range statement.Options {
		option := node.GetDefElem()
		if _, repeated := given[option.Defname]; repeated {
			return nil, sqlerr.New(sqlerr.SyntaxError, "conflicting or redundant options").At(int(option.Location))
		}
		if _, known := optionRules[option.Defname]; !known {
			return nil, sqlerr.New(sqlerr.SyntaxError, "option %q not recognized", option.Defname).At(int(option.Location))
		}
		if given[option.Defname] = option.Arg; option.Defname == "format" {
			formatAt = int(option.Location)
		}
	}
	f := &Format{columns: columns}
	switch name := given.text("format", "text"); name {
	case "text", "csv", "binary":
		f.csv, f.binary = name == "csv", name == "binary"
	default:
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "COPY format %q not recognized", name).At(formatAt)
	}
	for _, step := range []func(options, bool) error{f.readHeader, f.checkApplicable, f.readPunctuation, f.readForced} {
		if err := step(given, statement.IsFrom); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// optionRules says where each option applies.
var optionRules = map[string]struct{ notBinary, csvOnly, toOnly, fromOnly bool }{
	"format": {}, "freeze": {}, "encoding": {}, "header": {},
	"delimiter":      {notBinary: true},
	"null":           {notBinary: true},
	"quote":          {csvOnly: true},
	"escape":         {csvOnly: true},
	"force_quote":    {csvOnly: true, toOnly: true},
	"force_not_null": {csvOnly: true, fromOnly: true},
	"force_null":     {csvOnly: true, fromOnly: true},
}

type options map[string]*pg.Node

func (o options) text(name, fallback string) string {
	node, given := o[name]
	switch {
	case !given:
		return fallback
	case node == nil:
		return "true"
	case node.GetBoolean() != nil:
		return strconv.FormatBool(node.GetBoolean().Boolval)
	case node.GetInteger() != nil:
		return strconv.Itoa(int(node.GetInteger().Ival))
	}
	return node.GetString_().GetSval()
}

func (f *Format) checkApplicable(given options, from bool) error {
	for name := range given {
		switch rule, words := optionRules[name], strings.ReplaceAll(name, "_", " "); {
		case rule.notBinary && f.binary:
			return sqlerr.New(sqlerr.SyntaxError, "cannot specify %s in BINARY mode", strings.ToUpper(name))
		case rule.csvOnly && !f.csv:
			return sqlerr.New(sqlerr.FeatureNotSupported, "COPY %s available only in CSV mode", words)
		case rule.toOnly && from:
			return sqlerr.New(sqlerr.FeatureNotSupported, "COPY %s only available using COPY TO", words)
		case rule.fromOnly && !from:
			return sqlerr.New(sqlerr.FeatureNotSupported, "COPY %s only available using COPY FROM", words)
		}
	}
	encoding := given.text("encoding", "utf8")
	if !slices.Contains([]string{"utf8", "utf-8", "unicode", "sql_ascii"}, strings.ToLower(encoding)) {
		return sqlerr.Unsupported("COPY in the encoding %q", encoding).WithHint("Use UTF8.")
	}
	return nil
}

func (f *Format) readHeader(given options, from bool) error {
	switch choice := strings.ToLower(given.text("header", "false")); choice {
	case "false", "off", "0":
		return nil
	case "true", "on", "1", "match":
		f.header, f.matchHeader = true, choice == "match"
	default:
		return sqlerr.New(sqlerr.SyntaxError, `header requires a Boolean value or "match"`)
	}
	if f.binary {
		return sqlerr.New(sqlerr.FeatureNotSupported, "cannot specify HEADER in BINARY mode")
	}
	if f.matchHeader && !from {
		return sqlerr.New(sqlerr.FeatureNotSupported, `cannot use "match" with HEADER in COPY TO`)
	}
	return nil
}

func (f *Format) readPunctuation(given options, _ bool) error {
	delimiter, null := "\t", `\N`
	if f.csv {
		delimiter, null = ",", ""
	}
	quote := given.text("quote", `"`)
	for _, mark := range []struct {
		name, fallback string
		target         *byte
	}{{"delimiter", delimiter, &f.delimiter}, {"quote", quote, &f.quote}, {"escape", quote, &f.escape}} {
		text := given.text(mark.name, mark.fallback)
		if len(text) != 1 {
			return sqlerr.New(sqlerr.FeatureNotSupported, "COPY %s must be a single one-byte character", mark.name)
		}
		*mark.target = text[0]
	}
	f.null = given.text("null", null)

	switch {
	case f.delimiter == '\r', f.delimiter == '\n':
		return sqlerr.New(sqlerr.InvalidParameterValue, "COPY delimiter cannot be newline or carriage return")
	case strings.ContainsAny(f.null, "\r\n"):
		return sqlerr.New(sqlerr.InvalidParameterValue, "COPY null representation cannot use newline or carriage return")
	case !f.csv && strings.IndexByte(`\.abcdefghijklmnopqrstuvwxyz0123456789`, f.delimiter) >= 0:
		return sqlerr.New(sqlerr.InvalidParameterValue, `COPY delimiter cannot be "%c"`, f.delimiter)
	case f.csv && f.delimiter == f.quote:
		return sqlerr.New(sqlerr.InvalidParameterValue, "COPY delimiter and quote must be different")
	case strings.IndexByte(f.null, f.delimiter) >= 0:
		return sqlerr.New(sqlerr.FeatureNotSupported, "COPY delimiter must not appear in the NULL specification")
	case f.csv && strings.IndexByte(f.null, f.quote) >= 0:
		return sqlerr.New(sqlerr.FeatureNotSupported, "CSV quote character must not appear in the NULL specification")
	}
	return nil
}

func (f *Format) readForced(given options, _ bool) error {
	for name, target := range map[string]*[]bool{
		"force_quote": &f.forceQuote, "force_not_null": &f.forceNotNull, "force_null": &f.forceNull,
	} {
		node, isGiven := given[name]
		if isGiven && node.GetAStar() == nil && node.GetList() == nil {
			return sqlerr.New(sqlerr.InvalidParameterValue, "argument to option %q must be a list of column names", name)
		}
		*target = slices.Repeat([]bool{node.GetAStar() != nil}, len(f.columns))
		for _, item := range node.GetList().GetItems() {
			column := item.GetString_().GetSval()
			i := slices.IndexFunc(f.columns, func(c types.Field) bool { return c.Name == column })
			if i < 0 {
				return sqlerr.New(sqlerr.UndefinedColumn, "column %q does not exist", column)
			}
			(*target)[i] = true
		}
	}
	return nil
}
