// Package sourcestest holds the tests that every checker must pass.
package sourcestest

import (
	"context"
	"encoding/json"
	"testing"
	"time"

	"github.com/plumbline-db/plumbline/sources"
)

// patience bounds every wait. It is far more than a working checker needs.
const patience = time.Minute

// An Upstream is a system that the suite can change, and a source that watches it.
//
// It starts with at least one table or topic in the source's scope. The functions all work on that one, return when
// their change is visible, and fail the test if they cannot make it.
type Upstream struct {
	// Source is complete, as the server would pass it: its options and its connections' have their defaults.
	Source sources.Source
	// AddColumn adds a column or a top-level field, as the last. DropColumn takes away one that AddColumn added.
	AddColumn, DropColumn func(name string)
	// Drop removes the table, or the value's subject.
	Drop func()
	// Break makes the upstream unreachable, and returns the function that brings it back.
	Break func() (mend func())
	// Write, if not nil, puts one row or record into the stream, under the newest schema. It is for a Follower.
	Write func()
}

// Run tests an adapter. start is called for each test, and returns an upstream that no other test changes.
func Run(t *testing.T, adapter sources.Adapter, start func(*testing.T) Upstream) {
	t.Helper()
	for _, test := range []struct {
		name string
		run  func(*fixture)
	}{
		{"an unchanged upstream has no changes", unchanged},
		{"a stored baseline has no changes", stored},
		{"an added column is additive until it is reverted", added},
		{"a dropped column is breaking", droppedColumn},
		{"a dropped object is a change and not a failure", droppedObject},
		{"an outage is a failure and not a change", outage},
		{"a cancelled check fails", cancelled},
		{"checkers outlive each other", independent},
		{"a follower hints and counts", follows},
	} {
		t.Run(test.name, func(t *testing.T) {
			f := &fixture{T: t, Upstream: start(t), adapter: adapter}
			f.checker = f.open()
			t.Cleanup(func() { f.close(f.checker) })
			f.accept()
			test.run(f)
		})
	}
}

type fixture struct {
	*testing.T
	Upstream
	adapter  sources.Adapter
	checker  sources.Checker
	baseline *sources.Schema
}

func (f *fixture) open() sources.Checker {
	f.Helper()
	checker, err := f.adapter.Open(f.Source)
	if err != nil {
		f.Fatalf("Open: %v", err)
	}
	return checker
}

func (f *fixture) close(checker sources.Checker) {
	f.Helper()
	if err := checker.Close(); err != nil {
		f.Errorf("Close: %v", err)
	}
}

func (f *fixture) try(checker sources.Checker) (sources.Schema, error) {
	ctx, cancel := context.WithTimeout(f.Context(), patience)
	defer cancel()
	schema, err := checker.Check(ctx, sources.Request{Baseline: f.baseline})
	return f.Source.Scope.Narrow(schema, f.baseline), err
}

func (f *fixture) check() sources.Schema {
	f.Helper()
	schema, err := f.try(f.checker)
	if err != nil {
		f.Fatalf("Check: %v", err)
	}
	return schema
}

func (f *fixture) accept() {
	f.Helper()
	schema := f.check()
	if len(schema.Tables) == 0 {
		f.Fatal("Check found no table in the source's scope")
	}
	f.baseline = &schema
}

func (f *fixture) expectNoChange() {
	f.Helper()
	if changes := sources.Compare(*f.baseline, f.check()); len(changes) > 0 {
		f.Fatalf("got changes %+v, want none", changes)
	}
}

func (f *fixture) expectOnly(kind sources.ChangeKind, column string, severity sources.Severity) {
	f.Helper()
	changes := sources.Compare(*f.baseline, f.check())
	if len(changes) != 1 || changes[0].Kind != kind || changes[0].Column != column || changes[0].Severity != severity {
		f.Fatalf("got changes %+v, want only %s of %q, %s", changes, kind, column, severity)
	}
}

func (f *fixture) encode(schema *sources.Schema) []byte {
	f.Helper()
	text, err := json.Marshal(schema)
	if err != nil {
		f.Fatal(err)
	}
	return text
}

func (f *fixture) eventually(what string, holds func() bool) {
	f.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatalf("gave up waiting for %s", what)
		}
	}
}
