package console

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/lex"
)

// A statement is SQL of our own, and the text of its parameters. Relations are named with their schemas, since a user's
// view could hide them.
type statement struct {
	sql  string
	args []string
}

var placeholder = regexp.MustCompile(`\$\d+`)

// shown is for people to copy: it has the parameters as literals, and is never run here.
func (s statement) shown() string {
	return placeholder.ReplaceAllStringFunc(s.sql, func(mark string) string {
		n, _ := strconv.Atoi(mark[1:])
		return lex.QuoteString(s.args[n-1])
	}) + ";"
}

// A query is a SELECT in parts, so that it can be narrowed, counted and paged. Its order must be total.
type query struct {
	columns, from, order string
	// searched lists the expressions in which a page's filter looks.
	searched string

	conditions, args []string
}

// where adds a condition that has no OR at its top. Each ? in it stands for one of args.
func (q query) where(condition string, args ...string) query {
	for _, arg := range args {
		q.args = append(slices.Clip(q.args), arg)
		condition = strings.Replace(condition, "?", "$"+strconv.Itoa(len(q.args)), 1)
	}
	q.conditions = append(slices.Clip(q.conditions), condition)
	return q
}

// whereGiven narrows the query to a column's value, unless that is empty.
func (q query) whereGiven(column, value string) query {
	if value == "" {
		return q
	}
	return q.where(column+" = ?", value)
}

// matching keeps the rows that hold every word, in any case. Double quotes do not count, since pages put them around names.
func (q query) matching(words []string) query {
	for _, word := range words {
		q = q.where(`strpos(lower(replace(concat_ws(' ', `+q.searched+`), '"', '')), lower(?)) > 0`, strings.ReplaceAll(word, `"`, ""))
	}
	return q
}

func (q query) selecting(columns, tail string) statement {
	sql := "SELECT " + columns + "\nFROM " + q.from
	if len(q.conditions) > 0 {
		sql += "\nWHERE " + strings.Join(q.conditions, "\n  AND ")
	}
	return statement{sql + tail, q.args}
}

func (q query) all() statement { return q.selecting(q.columns, "") }

func (q query) count() statement { return q.selecting("count(*)", "") }

func (q query) window(offset, limit int) statement {
	tail := "\nORDER BY " + q.order + "\nLIMIT " + strconv.Itoa(limit)
	if offset > 0 {
		tail += " OFFSET " + strconv.Itoa(offset)
	}
	return q.selecting(q.columns, tail)
}
