package sourcestest

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"sync/atomic"

	"github.com/plumbline-db/plumbline/internal/changekind"
	"github.com/plumbline-db/plumbline/sources"
)

const newColumn = "contract_extra"

func unchanged(f *fixture) {
	f.expectNoChange()
	if got, want := f.check().Fingerprint(), f.baseline.Fingerprint(); got != want {
		f.Errorf("the fingerprint moved from %s to %s", want, got)
	}
}

// stored stands for a restart: the baseline comes back from disk, and the checker is new.
func stored(f *fixture) {
	var loaded sources.Schema
	if err := json.Unmarshal(f.encode(f.baseline), &loaded); err != nil {
		f.Fatal(err)
	}
	f.close(f.checker)
	f.baseline, f.checker = &loaded, f.open()
	f.expectNoChange()
}

func added(f *fixture) {
	before := f.encode(f.baseline)
	f.AddColumn(newColumn)
	f.expectOnly(changekind.ColumnAdded, newColumn, sources.Additive)
	if f.check().Fingerprint() == f.baseline.Fingerprint() {
		f.Error("the fingerprint did not move")
	}
	if !bytes.Equal(before, f.encode(f.baseline)) {
		f.Error("Check modified the baseline, or an answer that it gave earlier")
	}
	f.DropColumn(newColumn)
	f.expectNoChange()
}

func droppedColumn(f *fixture) {
	f.AddColumn(newColumn)
	f.accept()
	f.expectNoChange()
	f.DropColumn(newColumn)
	f.expectOnly(changekind.ColumnDropped, newColumn, sources.Breaking)
}

func droppedObject(f *fixture) {
	f.Drop()
	changes := sources.Compare(*f.baseline, f.check())
	if !slices.ContainsFunc(changes, func(c sources.Change) bool {
		return c.Kind == changekind.TableDropped || c.Kind == changekind.SubjectMissing
	}) {
		f.Errorf("got changes %+v, want table_dropped or subject_missing", changes)
	}
}

func outage(f *fixture) {
	mend := f.Break()
	schema, err := f.try(f.checker)
	f.close(f.open()) // Open does not use the network
	mend()
	if err == nil {
		f.Fatalf("Check of an unreachable upstream returned %d tables and no error", len(schema.Tables))
	}
	f.eventually("the checker to recover", func() bool {
		_, err := f.try(f.checker)
		return err == nil
	})
	f.expectNoChange()
}

func cancelled(f *fixture) {
	ctx, cancel := context.WithCancel(f.Context())
	cancel()
	if _, err := f.checker.Check(ctx, sources.Request{Baseline: f.baseline}); err == nil {
		f.Error("Check succeeded under a cancelled context")
	}
	f.expectNoChange()
}

// independent catches a checker that closes a client which it shares.
func independent(f *fixture) {
	other := f.open()
	done := make(chan error, 1)
	go func() {
		_, err := f.try(other)
		done <- err
	}()
	f.expectNoChange()
	if err := <-done; err != nil {
		f.Errorf("Check alongside another checker's: %v", err)
	}
	f.close(other)
	f.expectNoChange()
}

func follows(f *fixture) {
	follower, canFollow := f.checker.(sources.Follower)
	if !canFollow || f.Write == nil {
		f.Skip("the checker is not a Follower, or the upstream has no Write")
	}
	var events, hints, messages, size, updates atomic.Int64
	var ended atomic.Pointer[error]
	ctx, stop := context.WithCancel(f.Context())
	defer stop()
	go func() {
		err := follower.Follow(ctx, func(event sources.Event) {
			messages.Add(event.Messages)
			size.Add(event.Bytes)
			updates.Add(event.Updates)
			if event.Hint {
				hints.Add(1)
			}
			events.Add(1)
		})
		ended.Store(&err)
	}()
	await := func(what string, holds func() bool) {
		f.eventually(what, func() bool {
			if err := ended.Load(); err != nil {
				f.Fatalf("Follow ended before %s: %v", what, *err)
			}
			return holds()
		})
	}
	await("its first event", func() bool { return events.Load() > 0 })
	hintsBefore := hints.Load()
	f.AddColumn(newColumn)
	f.Write()
	await("a hint", func() bool { return hints.Load() > hintsBefore })
	await("the counts of a row", func() bool { return messages.Load() > 0 && size.Load() > 0 && updates.Load() > 0 })
	f.expectOnly(changekind.ColumnAdded, newColumn, sources.Additive)
	stop()
	f.eventually("Follow to end", func() bool { return ended.Load() != nil })
	if got := updates.Load(); got != 1 {
		f.Errorf("counted %d updates, want the 1 that was written after Follow began", got)
	}
}
