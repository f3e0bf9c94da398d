package sqltest

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"time"
)

const (
	defaultHashThreshold = 8
	// briefRetry caps a retry that will probably never match: in a rewrite, or
	// once a record has failed.
	briefRetry = 5 * time.Second
)

// A runner holds the state of one file's run.
type runner struct {
	path          string
	options       Options
	sessions      *sessions
	variables     variables
	hashThreshold int
	labelHashes   map[string]string
	engineNames   map[string]bool // nil until a condition asks
	halted        bool

	report Report
	edits  []edit
}

func newRunner(path string, options Options) *runner {
	r := &runner{
		path: path, options: options, sessions: newSessions(options),
		variables: variables{}, hashThreshold: defaultHashThreshold, labelHashes: map[string]string{},
	}
	maps.Copy(r.variables, options.extensions.Variables)
	return r
}

func (r *runner) run(ctx context.Context, records []*record) error {
	for _, rec := range records {
		if err := r.runRecord(ctx, rec); err != nil {
			return fmt.Errorf("%s:%d: %w", r.path, rec.line+1, err)
		}
		if r.halted {
			break
		}
	}
	return nil
}

func (r *runner) runRecord(ctx context.Context, rec *record) error {
	applies, err := r.applies(ctx, rec.conditions)
	switch {
	case err != nil:
		return err
	case !applies:
		if rec.expect != nil {
			r.report.Skipped++
		}
		return nil
	case rec.expect != nil:
		return r.runSQL(ctx, rec)
	}
	args := r.variables.expandAll(rec.args)
	if command, ok := r.options.extensions.Commands[rec.keyword]; ok {
		defer r.sessions.closeBroken(ctx)
		return command(ctx, args)
	}
	return directives[rec.keyword].run(ctx, r, args)
}

func (r *runner) runSQL(ctx context.Context, rec *record) error {
	wrong, err := r.tryUntilRight(ctx, rec)
	switch {
	case err != nil:
		return err
	case wrong == nil:
		r.report.Passed++
	case r.options.Rewrite && wrong.fix != nil:
		r.report.Rewritten++
		r.edits = append(r.edits, *wrong.fix)
	default:
		r.report.Failures = append(r.report.Failures, Failure{File: r.path, Line: rec.line + 1, SQL: rec.sql, Message: wrong.message})
	}
	return nil
}

func (r *runner) tryUntilRight(ctx context.Context, rec *record) (*mismatch, error) {
	patience := rec.retry
	if r.options.Rewrite || len(r.report.Failures) > 0 {
		patience = min(patience, briefRetry)
	}
	deadline := time.Now().Add(patience)
	for wait := 10 * time.Millisecond; ; wait = min(2*wait, 250*time.Millisecond) {
		got, err := r.sessions.run(ctx, rec.connection, r.variables.expand(rec.sql))
		if err != nil {
			return nil, err
		}
		wrong := rec.expect.judge(r, rec, got)
		if wrong == nil || patience <= 0 {
			return wrong, nil
		}
		if time.Now().After(deadline) {
			wrong.message = fmt.Sprintf("after retrying for %s, %s", patience, wrong.message)
			return wrong, nil
		}
		if err := pause(ctx, wait); err != nil {
			return nil, err
		}
	}
}

func (r *runner) applies(ctx context.Context, conditions []condition) (bool, error) {
	if len(conditions) > 0 && r.engineNames == nil {
		if err := r.learnEngineNames(ctx); err != nil {
			return false, err
		}
	}
	for _, c := range conditions {
		if r.engineNames[c.name] != c.wanted {
			return false, nil
		}
	}
	return true, nil
}

// learnEngineNames asks in a session of its own, which no failed transaction can spoil.
func (r *runner) learnEngineNames(ctx context.Context) error {
	probe := newSessions(r.options)
	defer probe.closeAll()
	got, err := probe.run(ctx, "", "SELECT version()")
	if err != nil {
		return err
	}
	r.engineNames = map[string]bool{"postgresql": true, "simple": !r.options.Extended, "extended": r.options.Extended}
	if len(got.rows) == 1 {
		version := strings.ToLower(got.rows[0][0].text)
		major, _, _ := strings.Cut(strings.TrimPrefix(version, "postgresql "), ".")
		r.engineNames["postgresql-"+major] = true
		r.engineNames["plumbline"] = strings.Contains(version, "(plumbline ")
	}
	return nil
}
