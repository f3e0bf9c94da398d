// Package parse turns SQL into PostgreSQL's parse trees, and refuses text that would overflow the C parser's stack.
package parse

import (
	"errors"
	"strings"
	"unicode/utf8"

	pg "github.com/pganalyze/pg_query_go/v6"
	"github.com/pganalyze/pg_query_go/v6/parser"

	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Statement parses one statement. It returns nil, nil for a text that has none. Locations in the tree, like the
// positions of errors, count bytes. Nothing in the engine changes a tree, so it may be shared.
func Statement(text string) (*pg.Node, error) {
	if strings.IndexByte(text, 0) >= 0 || !utf8.ValidString(text) {
		return nil, sqlerr.New(sqlerr.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8"`)
	}
	if err := screen(text); err != nil {
		return nil, err
	}
	tree, err := parseAll(text)
	switch {
	case err != nil:
		return nil, translate(err, text)
	case len(tree.Stmts) == 0:
		return nil, nil
	case len(tree.Stmts) > 1:
		return nil, sqlerr.New(sqlerr.SyntaxError, "cannot insert multiple commands into a prepared statement")
	}
	return tree.Stmts[0].Stmt, nil
}

// parseAll takes the quick way, and the library's own if the JSON holds what decode does not know.
func parseAll(text string) (*pg.ParseResult, error) {
	json, err := parser.ParseToJSON(text)
	if err != nil {
		return nil, err
	}
	if tree, ok := decode(json); ok {
		return tree, nil
	}
	return pg.Parse(text)
}

// Expression parses one scalar expression. Its locations, and its errors, point nowhere in text.
func Expression(text string) (*pg.Node, error) {
	stmt, err := Statement("SELECT (" + text + "\n)")
	if err != nil {
		return nil, sqlerr.From(err).At(-1)
	}
	s := stmt.GetSelectStmt()
	if len(s.GetTargetList()) != 1 || closesEarly(text) {
		return nil, sqlerr.New(sqlerr.SyntaxError, "invalid expression %q", text)
	}
	return s.TargetList[0].GetResTarget().Val, nil
}

// closesEarly reports whether text closes a bracket that it did not open.
func closesEarly(text string) bool {
	s, open := lex.Scanner{Text: text}, 0
	for t, _ := s.Next(); t.Kind != lex.End && open >= 0; t, _ = s.Next() {
		if t.Is("(") {
			open++
		} else if t.Is(")") {
			open--
		}
	}
	return open < 0
}

// TypeName parses the name of a type, such as "timestamp(3) with time zone".
func TypeName(text string) (*pg.TypeName, error) {
	expr, err := Expression("NULL::" + text)
	if err != nil {
		return nil, err
	}
	cast := expr.GetTypeCast()
	if cast.GetArg().GetAConst() == nil || cast.TypeName.Setof {
		return nil, sqlerr.New(sqlerr.SyntaxError, "invalid type name %q", text)
	}
	return cast.TypeName, nil
}

// otherCodes are the grammar's errors that are not 42601, by words of their message: the parser reports no code.
var otherCodes = []struct {
	words string
	code  sqlerr.Code
}{
	{"memory exhausted", sqlerr.StatementTooComplex},
	{"frame start", sqlerr.WindowingError},
	{"frame end", sqlerr.WindowingError},
	{"precision for type float", sqlerr.InvalidParameterValue},
	{"invalid byte sequence", sqlerr.CharacterNotInRepertoire},
	{"not yet implemented", sqlerr.FeatureNotSupported},
	{"not implemented", sqlerr.FeatureNotSupported},
	{"no longer supported", sqlerr.FeatureNotSupported},
}

func translate(err error, text string) error {
	var failure *parser.Error
	if !errors.As(err, &failure) {
		// The tree came out of the parser, but is deeper than the protobuf decoder goes.
		return tooDeep()
	}
	code := sqlerr.SyntaxError
	message, _, _ := strings.Cut(failure.Message, " at or near ")
	for _, other := range otherCodes {
		if strings.Contains(message, other.words) {
			code = other.code
			break
		}
	}
	if code == sqlerr.StatementTooComplex {
		return tooDeep()
	}
	return sqlerr.New(code, "%s", failure.Message).At(byteOffset(text, failure.Cursorpos))
}

// byteOffset converts a position in characters, counted from 1. Position 0 is none.
func byteOffset(text string, position int) int {
	if position <= 0 {
		return -1
	}
	for offset := range text {
		if position--; position == 0 {
			return offset
		}
	}
	return len(text)
}
