// Package sqltest runs sqllogictest files against a server that speaks
// PostgreSQL's protocol, and rewrites their expected results.
//
// It reads SQLite's original format, and adds a row-per-line layout, error
// codes, notices, retries, variables and named connections. docs/testing.md
// describes the format.
package sqltest

import (
	"cmp"
	"context"
	"fmt"
	"time"
)

// Options say where and how a file runs.
type Options struct {
	// URL is the server under test, in any form that libpq accepts.
	URL string
	// Password is for URL, where neither it nor PostgreSQL's own variables and files give one.
	Password string
	// Extended sends SQL by the extended query protocol, not the simple one.
	Extended bool
	// Rewrite stores the actual results in the file where they differ. A record
	// that should succeed and does not, or the reverse, still fails.
	Rewrite bool
	// Timeout bounds each statement, and each `retry` that names no duration.
	// Zero means a minute.
	Timeout time.Duration

	extensions extensions
}

// extensions are what this package's golden files add to the format.
type extensions struct {
	// Connections holds the URLs, postgres:// or mysql://, that
	// `connection NAME` can use. Each is opened at its first use.
	Connections map[string]string
	// Variables holds the values of ${NAME}.
	Variables map[string]string
	// Commands adds one-line records, keyed by their first word. An error ends the run.
	Commands map[string]func(ctx context.Context, args []string) error
}

// Report counts a file's statements and queries by their outcome.
type Report struct {
	Passed    int
	Skipped   int
	Rewritten int
	Failures  []Failure
}

// Failure is a record whose outcome was not the expected one.
type Failure struct {
	File string
	Line int
	// SQL is as written: variables, which may be secret, are not filled in.
	SQL string
	// Message says what differed, often as a diff.
	Message string
}

// String gives the place, the SQL and the message.
func (f Failure) String() string {
	return fmt.Sprintf("%s:%d:\n%s\n%s", f.File, f.Line, indent(f.SQL), f.Message)
}

// RunFile runs one file in new sessions, going on past records that fail.
//
// An error means that the file could not be run to its end: it is malformed, a
// server cannot be reached, or ctx is done. The report then covers what did
// run, and the file is not rewritten.
func RunFile(ctx context.Context, path string, options Options) (Report, error) {
	options.Timeout = cmp.Or(options.Timeout, time.Minute)
	file, err := readScript(path)
	if err != nil {
		return Report{}, err
	}
	records, err := parse(file, options)
	if err != nil {
		return Report{}, err
	}
	r := newRunner(path, options)
	defer r.sessions.closeAll()
	if err := r.run(ctx, records); err != nil {
		return r.report, err
	}
	if len(r.edits) > 0 {
		err = file.rewrite(r.edits)
	}
	return r.report, err
}
