package lex

import (
	"slices"
	"strconv"
	"strings"
)

// Template returns a SELECT with $1, $2 and so on in the place of some literals, and those literals. Statements that
// differ only in them can share a plan. It returns no literals if there are none to take, or if the text has parameters.
//
// It takes a plain integer or string only where a parameter is sure to mean the same: in a whole condition of the form
// "column < literal", in the statement's own WHERE. Elsewhere a literal may be a position (ORDER BY 1), decide what is
// folded and so which errors arise (CASE), or make an expression equal to another (GROUP BY).
func Template(text string) (template string, literals []Token) {
	scanner := Scanner{Text: text}
	if first, _ := scanner.Next(); !first.Is("SELECT") {
		return text, nil
	}
	var (
		state           conditionState
		depth           int
		previous, token Token
		err             error
	)
	for {
		previous = token
		if token, err = scanner.Next(); err != nil || token.Kind == Param {
			return text, nil
		}
		if state == afterLiteral && endsCondition(token) {
			literals = append(literals, previous)
		}
		switch {
		case token.Kind == End:
			return replaced(text, literals), literals
		case token.Is("("):
			depth++
		case token.Is(")"):
			depth--
		}
		if depth == 0 && token.Is("WHERE") && !previous.Is("AS") && !previous.Is(".") {
			state = atStart
		} else if state != outside {
			state = state.after(token)
		}
	}
}

// A conditionState says how much of "column < literal" has been read.
type conditionState byte

const (
	outside conditionState = iota // of WHERE, or of the part of it that is simple enough
	atStart
	afterName
	afterComparison
	afterLiteral
	inOther
)

func (s conditionState) after(t Token) conditionState {
	switch {
	case t.isAny("SELECT", "VALUES", "TABLE", "CASE") || startsClause(t):
		return outside
	case t.isAny("AND", "OR", "("), s == atStart && t.Is("NOT"), s == afterName && t.Is("."):
		return atStart
	case s == atStart && (t.Kind == QuotedName || t.Kind == Word && !t.isAny("TRUE", "FALSE", "NULL")):
		return afterName
	case s == afterName && t.isAny("=", "<", ">", "<=", ">=", "<>", "!="):
		return afterComparison
	case s == afterComparison && isPlainLiteral(t):
		return afterLiteral
	}
	return inOther
}

func (t Token) isAny(texts ...string) bool { return slices.ContainsFunc(texts, t.Is) }

func startsClause(t Token) bool {
	return t.Kind == Word && t.isAny("GROUP", "HAVING", "WINDOW", "ORDER", "LIMIT", "OFFSET", "FETCH", "FOR", "UNION", "INTERSECT", "EXCEPT")
}

func endsCondition(t Token) bool {
	return t.Kind == End || t.isAny("AND", "OR", ")") || startsClause(t)
}

// isPlainLiteral is true of a string in plain quotes, and of digits that a bigint is sure to hold.
func isPlainLiteral(t Token) bool {
	const maxDigits = 18
	return t.Kind == String && t.Text[0] == '\'' ||
		t.Kind == Number && len(t.Text) <= maxDigits && !strings.ContainsFunc(t.Text, func(r rune) bool { return r < '0' || r > '9' })
}

func replaced(text string, literals []Token) string {
	if len(literals) == 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text) + 4*len(literals))
	from := 0
	for i, literal := range literals {
		out.WriteString(text[from:literal.Start])
		out.WriteByte('$')
		out.WriteString(strconv.Itoa(i + 1))
		out.WriteByte(' ') // a keyword may follow a quote directly, but not a digit
		from = literal.Start + len(literal.Text)
	}
	out.WriteString(text[from:])
	return out.String()
}
