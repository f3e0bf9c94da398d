package server_test

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/plumbline-db/plumbline/cmd/plumbline/app"
	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/server"
	"github.com/plumbline-db/plumbline/internal/session"
	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/sources"
)

// stillUpstream answers in place of every upstream, so that no host that a fuzzer makes up is dialled.
type stillUpstream struct{}

func (stillUpstream) Check(context.Context, sources.Request) (schema sources.Schema, _ error) {
	for _, name := range []string{"orders", "users"} {
		schema.Tables = append(schema.Tables, sources.Table{
			TableName: sources.TableName{Namespace: "public", Name: name}, Columns: []sources.Column{{Name: "note", Type: "text"}},
		})
	}
	return schema, nil
}

func (stillUpstream) Close() error { return nil }

func (stillUpstream) Observe(context.Context, conformance.Target) (*conformance.Observation, error) {
	return &conformance.Observation{}, nil
}

// undialled returns the built-in plugins with all of their options and checks, and without the network.
func undialled() server.Plugins {
	plugins := server.Plugins(app.Builtin())
	for i := range plugins.Connectors {
		plugins.Connectors[i].Validate = func(context.Context, sources.Connection) error { return nil }
	}
	for i, adapter := range plugins.Sources {
		plugins.Sources[i].Open = func(source sources.Source) (sources.Checker, error) {
			checker, err := adapter.Open(source)
			if err != nil {
				return nil, err
			}
			return stillUpstream{}, checker.Close()
		}
	}
	for i, kind := range plugins.Topologies {
		if kind.Connector != "" {
			plugins.Topologies[i].Provider = stillUpstream{}
		}
	}
	return plugins
}

func wholeGrammar(t testing.TB) *command.Grammar {
	features, err := server.Declared(undialled())
	succeed(t, err)
	return features.Grammar
}

func exampleStatements(t testing.TB) (texts []string) {
	script, err := os.ReadFile("testdata/statements/examples.sql")
	succeed(t, err)
	statements, err := lex.Split(string(script))
	succeed(t, err)
	for _, statement := range statements {
		texts = append(texts, statement.Text)
	}
	return texts
}

// A furnished server is in memory, and has an object of every kind.
type furnished struct {
	t             *testing.T
	admin, reader *session.Local
}

func furnish(t *testing.T) furnished {
	alone, err := server.StartStandalone(t.Context(), server.Config{
		Init: "testdata/statements/setup.sql", FilesDir: "testdata/statements", Plugins: undialled(), Log: slog.New(slog.DiscardHandler),
	}, nil)
	succeed(t, err)
	t.Cleanup(alone.Stop)
	open := func(role string) *session.Local {
		local, err := alone.SessionOf(role)
		succeed(t, err)
		t.Cleanup(local.Close)
		return local
	}
	f := furnished{t, open("plumbline"), open("reader")}
	succeed(t, f.admin.Exec(t.Context(), "ALTER SOURCE shop CHECK SCHEMA"))
	return f
}

func (f furnished) column(index int, query string) (values []string) {
	f.t.Helper()
	result, err := f.admin.Query(f.t.Context(), query)
	if err != nil {
		f.t.Fatalf("%s: %v", query, err)
	}
	for _, row := range result.Rows {
		values = append(values, *row[index])
	}
	return values
}

// declarations are the durable records but for those that observing writes.
func (f furnished) declarations() []string {
	return f.column(0, `SELECT data::text FROM mz_catalog_raw WHERE kind !~ '^(Source.|Conformance|TopologyState|Counter)' ORDER BY 1`)
}

// try fails the test unless a statement either succeeds, or is refused for a reason and changes nothing.
func (f furnished) try(as *session.Local, text string) error {
	before := f.declarations()
	err := as.Exec(f.t.Context(), text)
	if e, failed := errors.AsType[*sqlerr.Error](err); failed && (e.Code == sqlerr.InternalError || e.Position > len(text)+1) {
		f.t.Fatalf("%q: %s at %d: %v", text, e.Code, e.Position, e)
	}
	if (err != nil || as == f.reader) && !slices.Equal(before, f.declarations()) {
		f.t.Fatalf("%q changed the catalog, and gave %v", text, err)
	}
	return err
}

// replayDefinitions requires that what SHOW CREATE gives makes the same object again.
func (f furnished) replayDefinitions() {
	f.admin.Offline = true
	for kind, list := range map[string]string{
		"CONNECTION": "SELECT name FROM mz_connections", "SOURCE": "SELECT name FROM mz_sources WHERE parent_id IS NULL",
		"TOPOLOGY": "SELECT name FROM topologies", "CLUSTER": "SELECT name FROM mz_clusters",
		"PARAMETER": "SELECT name FROM mz_system_parameters WHERE name !~ '^source_check_'",
	} {
		for _, name := range f.column(0, list) {
			show := "SHOW CREATE " + kind + " " + lex.QuoteName(name)
			definition := f.column(1, show)[0]
			if err := f.admin.Exec(f.t.Context(), strings.Replace(definition, "CREATE", "CREATE OR REPLACE", 1)); err != nil {
				f.t.Fatalf("%s: %v", definition, err)
			}
			if again := f.column(1, show)[0]; again != definition {
				f.t.Fatalf("%s\nbecame\n%s", definition, again)
			}
		}
	}
}

func TestTheExamplesCoverTheGrammar(t *testing.T) {
	examples := exampleStatements(t)
	for _, syntax := range wholeGrammar(t).Syntaxes() {
		if !slices.ContainsFunc(examples, func(text string) bool {
			return strings.HasPrefix(strings.Replace(text, " OR REPLACE", "", 1)+" ", syntax.Prefix+" ") && strings.Contains(text, syntax.Marker)
		}) {
			t.Errorf("examples.sql has no %s", syntax.Usage)
		}
	}
}

func TestAReadOnlyRoleCanOnlyLook(t *testing.T) {
	f := furnish(t)
	for _, text := range append(exampleStatements(t), "CREATE VIEW two AS SELECT 2", "CREATE OR REPLACE VIEW one AS SELECT 2 AS n", "DROP VIEW one") {
		looks := strings.HasPrefix(text, "SHOW") || strings.HasPrefix(text, "REFRESH") || strings.HasSuffix(text, "CHECK SCHEMA")
		if err := f.try(f.reader, text); looks && err != nil || !looks && !sqlerr.Is(err, sqlerr.InsufficientPrivilege) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

// FuzzStatements parses a script with the whole grammar, and runs those of its statements that are Plumbline's own.
func FuzzStatements(f *testing.F) {
	grammar, examples := wholeGrammar(f), exampleStatements(f)
	for _, text := range examples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, script string) {
		if !utf8.ValidString(script) || strings.ContainsRune(script, 0) {
			return // the protocol refuses these
		}
		pieces, _ := lex.Split(script)
		pieces = slices.DeleteFunc(pieces, func(piece lex.Statement) bool {
			statement, err := grammar.Parse(piece.Text)
			if e, failed := errors.AsType[*sqlerr.Error](err); err != nil && (!failed || e.Position < 1 || e.Position > len(piece.Text)+1) {
				t.Fatalf("%q: the error has no place in the text: %v", piece.Text, err)
			}
			return statement == nil
		})
		if len(pieces) == 0 {
			return
		}
		s, changed := furnish(t), false
		for _, piece := range pieces {
			err := s.try(s.admin, piece.Text)
			if err != nil && slices.Contains(examples, script) {
				t.Fatalf("%s: %v", script, err)
			}
			changed = changed || err == nil && !strings.HasPrefix(piece.Text, "SHOW")
		}
		if changed {
			s.replayDefinitions()
		}
	})
}
