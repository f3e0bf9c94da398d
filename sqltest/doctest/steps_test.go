package doctest

import (
	"errors"
	"regexp"
	"strings"
)

// isSQL takes a block with no language for SQL, so that no example is left out by an oversight.
func (b block) isSQL() bool {
	return b.language == "" || strings.EqualFold(b.language, "sql") && b.label != "syntax"
}

// A step is a statement, or a comment on a line of its own.
type step struct {
	line int
	// server is where the statement runs.
	server       string
	sql, comment string
	// rows are the answer that the page shows. If expanded, they are some columns of its one row, as psql's \gx prints them.
	rows     []string
	expanded bool
}

const (
	plumbline = "Plumbline"
	rowPrefix = "--  "
)

var (
	onServer     = regexp.MustCompile(`^-- On (Plumbline|PostgreSQL|MySQL)(?:: (.+))?$`)
	statementEnd = regexp.MustCompile(`(;|\\gx) *(-- .*)?$`)
)

// steps returns the unfinished statement last, with its error.
func (b block) steps() (steps []step, err error) {
	current := step{server: plumbline}
	for i, line := range b.lines {
		if current.sql == "" {
			current.line = b.start + i
		}
		on, end := onServer.FindStringSubmatch(line), statementEnd.FindStringSubmatch(line)
		switch {
		case on != nil && on[2] != "":
			steps = append(steps, step{line: current.line, server: on[1], sql: on[2]})
		case on != nil:
			current.server = on[1]
		case strings.HasPrefix(line, rowPrefix) && len(steps) > 0 && steps[len(steps)-1].sql != "":
			last := &steps[len(steps)-1]
			last.rows = append(last.rows, squeezed(strings.TrimPrefix(line, rowPrefix)))
		case strings.HasPrefix(line, "--"):
			steps = append(steps, step{line: current.line, comment: line})
		case end != nil:
			current.sql, current.expanded = current.sql+strings.TrimSuffix(line, end[0]), end[1] != ";"
			steps, current = append(steps, current), step{server: current.server}
		case strings.TrimSpace(line) != "":
			current.sql += line + "\n"
		}
	}
	if current.sql != "" {
		return append(steps, current), errors.New("the last statement has no semicolon")
	}
	return steps, nil
}

func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }
