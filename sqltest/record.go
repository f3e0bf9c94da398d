package sqltest

import "time"

// A record is a directive, or SQL with what to expect of it.
type record struct {
	line int // index of the line that holds keyword
	prefixes
	keyword string
	args    []string

	sql      string
	expect   expectation // nil for a directive
	expected block
}

// prefixes are the lines that stack before a record, and apply to it alone.
type prefixes struct {
	conditions []condition
	connection string
	retry      time.Duration
}

// A condition is `onlyif name` if wanted, else `skipif name`.
type condition struct {
	name   string
	wanted bool
}

// A block is the text under "----".
type block struct {
	present  bool
	lines    []string
	from, to int // the file's lines that it takes, "----" included
}

// An expectation judges what the server answered.
type expectation interface {
	// judge returns nil if the outcome is the expected one.
	judge(r *runner, rec *record, got outcome) *mismatch
}

// A mismatch says why a record failed.
type mismatch struct {
	message string
	// fix makes the record expect the actual outcome. It is nil where a rewrite
	// would hide a failure.
	fix *edit
}

func (rec *record) replaceHeader(header string) *edit {
	return &edit{from: rec.line, to: rec.line + 1, lines: []string{header}}
}

func (rec *record) replaceBlock(lines []string) *edit {
	return &edit{from: rec.expected.from, to: rec.expected.to, lines: append([]string{separator}, lines...)}
}
