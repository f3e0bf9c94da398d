package settings

import (
	"strconv"
	"strings"
	"unicode"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/bind"
	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Flatten turns the values that SET was given into the setting's text.
func (s *Setting) Flatten(args []*pg.Node) (string, error) {
	if s.list == notList && len(args) > 1 {
		return "", sqlerr.New(sqlerr.InvalidParameterValue, "SET %s takes only one argument", s.Name)
	}
	parts := make([]string, len(args))
	for i, arg := range args {
		if cast := arg.GetTypeCast(); cast != nil { // the grammar allows only SET TIME ZONE INTERVAL '...'
			return flattenInterval(cast)
		}
		switch constant := arg.GetAConst(); {
		case constant == nil:
			return "", sqlerr.New(sqlerr.SyntaxError, "SET takes only constants")
		case constant.GetIval() != nil:
			parts[i] = strconv.Itoa(int(constant.GetIval().Ival))
		case constant.GetFval() != nil:
			parts[i] = constant.GetFval().Fval
		case s.list == nameList:
			parts[i] = lex.QuoteIdent(constant.GetSval().GetSval())
		default:
			parts[i] = constant.GetSval().GetSval()
		}
	}
	return strings.Join(parts, ", "), nil
}

// flattenInterval spells the interval so that it needs no fields after it: '5' HOUR becomes '05:00:00'.
func flattenInterval(cast *pg.TypeCast) (string, error) {
	_, modifier, err := bind.Type(cast.TypeName)
	if err != nil {
		return "", err
	}
	env := types.DefaultEnv()
	span, err := types.ParseInterval(env, cast.Arg.GetAConst().GetSval().GetSval(), modifier)
	if err != nil {
		return "", err
	}
	return "INTERVAL " + lex.QuoteString(string(types.Interval.AppendText(env, nil, span))), nil
}

// An Assignment is a setting's name and text, as a client gave them.
type Assignment struct{ Name, Text string }

// ParseOptions reads the start-up parameter "options": -c name=value, or --name=value, any number of times.
func ParseOptions(options string) ([]Assignment, error) {
	var list []Assignment
	for words := splitOptions(options); len(words) > 0; words = words[1:] {
		word := words[0]
		if word == "-c" && len(words) > 1 {
			words = words[1:]
			word += words[0]
		}
		name, text, found := strings.Cut(word, "=")
		if !found || !strings.HasPrefix(name, "-c") && !strings.HasPrefix(name, "--") {
			return nil, sqlerr.New(sqlerr.SyntaxError, "invalid command-line argument for server process: %s", word).
				WithHint("Write each option as -c name=value.")
		}
		list = append(list, Assignment{strings.ReplaceAll(name[2:], "-", "_"), text})
	}
	return list, nil
}

// splitOptions cuts at white space, except where a backslash escapes it.
func splitOptions(options string) (words []string) {
	var word []rune
	escaped := false
	for _, r := range options {
		switch {
		case escaped, r != '\\' && !unicode.IsSpace(r):
			word, escaped = append(word, r), false
		case r == '\\':
			escaped = true
		case len(word) > 0:
			words, word = append(words, string(word)), nil
		}
	}
	if len(word) > 0 {
		words = append(words, string(word))
	}
	return words
}
