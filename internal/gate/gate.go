// Package gate is `plumbline check`: it has every source and topology checked once, and judges what was found.
// It speaks SQL alone, so it does the same to a running server and to one within the process.
package gate

import (
	"cmp"
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/terminal"
)

// sessions is how many checks are waited for at once.
const sessions = 8

// A Session runs one statement at a time. It returns values as text, with "" for NULL. An error that the server reported
// is a *sqlerr.Error, and any other means that the session is lost.
type Session interface {
	Query(ctx context.Context, sql string) ([][]string, error)
	Close()
}

// A Gate checks one server.
type Gate struct {
	Open     func(context.Context) (Session, error)
	Progress *terminal.Progress
	// NoBaseline is the failure of a source that had no baseline before its check. If it is nil, that is no failure.
	NoBaseline *Failure
	// Vet, if set, may fail a source whose check succeeded.
	Vet func(source string) error
	// SourcesOnly leaves topologies out.
	SourcesOnly bool
}

// A step is one check, and where its failure goes.
type step struct {
	label, statement string
	failure          **Failure
}

// Run returns what a fresh look at everything found. An upstream that cannot be checked is in the report, and no error.
func (g *Gate) Run(ctx context.Context) (*Report, error) {
	session, err := g.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	report, err := g.list(ctx, session)
	if err != nil {
		return nil, err
	}
	if err := g.take(ctx, report.steps()); err != nil {
		return nil, err
	}
	for _, source := range report.Sources {
		if source.Failure == nil && source.IsNew {
			source.Failure = g.NoBaseline
		}
		if source.Failure == nil && g.Vet != nil {
			source.Failure = failureOf(g.Vet(source.Name))
		}
	}
	if err := report.readChanges(ctx, session); err != nil {
		return nil, err
	}
	return report, report.readViolations(ctx, session)
}

func (g *Gate) list(ctx context.Context, session Session) (*Report, error) {
	report := &Report{Sources: []*Source{}, Topologies: []*Topology{}}
	rows, err := session.Query(ctx, `SELECT name, type, schema_outdated IS NULL
		FROM mz_catalog.mz_sources JOIN mz_internal.mz_source_statistics USING (id) WHERE parent_id IS NULL ORDER BY name`)
	for _, row := range rows {
		report.Sources = append(report.Sources, &Source{Name: row[0], Type: row[1], IsNew: row[2] == "t", Changes: []Change{}})
	}
	if err != nil || g.SourcesOnly {
		return report, err
	}
	rows, err = session.Query(ctx, `SELECT name, type FROM conformance.topologies ORDER BY name`)
	for _, row := range rows {
		report.Topologies = append(report.Topologies, &Topology{Name: row[0], Type: row[1], Offenders: []Offender{}, Warnings: []Warning{}})
	}
	if err == nil && len(report.Sources)+len(report.Topologies) == 0 {
		err = errors.New("there is no source or topology to check")
	}
	return report, err
}

func (r *Report) steps() (steps []step) {
	for _, s := range r.Sources {
		steps = append(steps, step{s.Name, "ALTER SOURCE " + lex.QuoteName(s.Name) + " CHECK SCHEMA", &s.Failure})
	}
	for _, t := range r.Topologies {
		steps = append(steps, step{t.Name, "REFRESH TOPOLOGY " + lex.QuoteName(t.Name), &t.Failure})
	}
	return steps
}

func (g *Gate) take(ctx context.Context, steps []step) error {
	g.Progress.Expect(len(steps))
	queue := make(chan step, len(steps))
	for _, s := range steps {
		queue <- s
	}
	close(queue)
	group, working := errgroup.WithContext(ctx)
	for range min(sessions, len(steps)) {
		group.Go(func() error { return g.work(working, queue) })
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

func (g *Gate) work(ctx context.Context, queue <-chan step) error {
	session, err := g.Open(ctx)
	if err != nil {
		return err
	}
	defer session.Close()
	for s := range queue {
		end := g.Progress.Begin(s.label)
		_, err := session.Query(ctx, s.statement)
		end()
		if _, reported := errors.AsType[*sqlerr.Error](err); err != nil && !reported {
			return err
		}
		*s.failure = failureOf(err)
	}
	return nil
}

func failureOf(err error) *Failure {
	if err == nil {
		return nil
	}
	e := sqlerr.From(err)
	return &Failure{Message: e.Message, Hint: e.Hint}
}

// readChanges leaves out a source that could not be checked, whose changes are an earlier check's.
func (r *Report) readChanges(ctx context.Context, session Session) error {
	byName := map[string]*Source{}
	for _, s := range r.Sources {
		byName[s.Name] = s
	}
	rows, err := session.Query(ctx, `SELECT source, object, kind, column_name, old_value, new_value, severity
		FROM mz_internal.mz_source_schema_changes ORDER BY object NULLS FIRST, column_name NULLS FIRST, kind, old_value, new_value`)
	for _, row := range rows {
		if s := byName[row[0]]; s != nil && s.Failure == nil {
			s.Changes = append(s.Changes, Change{Object: row[1], Kind: row[2], Column: row[3], Old: row[4], New: row[5], Severity: row[6]})
		}
	}
	return err
}

// warningsQuery tells the unused zones that were declared here from those that the system itself has.
const warningsQuery = `SELECT topology, kind, message, kind = 'unused_zone' AND NOT EXISTS (
		SELECT FROM conformance.zones z WHERE z.origin <> 'declared' AND
			(z.topology, z.tenant, z.database_name, z.schema_name, z.table_name, z.index_name, z.partition_name) IS NOT DISTINCT FROM
			(w.topology, w.tenant, w.database_name, w.schema_name, w.table_name, w.index_name, w.partition_name))
	FROM conformance.warnings w ORDER BY message`

func (r *Report) readViolations(ctx context.Context, session Session) error {
	byName := map[string]*Topology{}
	for _, t := range r.Topologies {
		if t.Failure == nil {
			byName[t.Name] = t
		}
	}
	rows, err := session.Query(ctx, `SHOW CONFORMANCE`)
	if err != nil {
		return err
	}
	for _, row := range rows {
		if t := byName[row[0]]; t != nil {
			t.Offenders = append(t.Offenders, Offender{Tenant: row[1], Object: row[2], Outlook: row[3], Problem: row[5], Remedy: row[6]})
		}
	}
	rows, err = session.Query(ctx, warningsQuery)
	for _, row := range rows {
		if t := byName[row[0]]; t != nil {
			t.Warnings = append(t.Warnings, Warning{Kind: row[1], Message: row[2], Idle: row[3] == "t"})
		}
	}
	return err
}
