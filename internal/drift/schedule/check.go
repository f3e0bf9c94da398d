package schedule

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/drift/ledger"
	"github.com/plumbline-db/plumbline/sources"
)

// errBaselineMoved says that an answer was fetched for another baseline than the present one.
var errBaselineMoved = errors.New("the baseline moved during the check")

// An answer is what a checker returned, and the stored schemas that already say the same.
type answer struct {
	fetched sources.Schema
	schemas *ledger.Schemas
}

// repeats reports, without looking at any table, whether the checker returned the very same answer again.
func (a answer) repeats(fetched sources.Schema, schemas *ledger.Schemas) bool {
	old, now := a.fetched.Tables, fetched.Tables
	return schemas != nil && schemas == a.schemas && ledger.SameHead(a.fetched, fetched) &&
		len(old) == len(now) && (len(now) == 0 || &old[0] == &now[0])
}

// check fetches the schema and commits the outcome, be it an observation or a failure.
func (w *worker) check(ctx context.Context, checker sources.Checker, timeout time.Duration) error {
	err := errBaselineMoved
	for errors.Is(err, errBaselineMoved) {
		err = guarded(func() error { return w.observe(ctx, checker, timeout) })
	}
	if err == nil || errors.Is(err, errReplaced) {
		return err
	}
	recording := w.update(ctx, func(tx *catalog.Txn, view *ledger.View) error {
		ledger.SetHealth(tx, view.ID, func(h *ledger.Health) { h.Checked, h.Check = true, ledger.ProblemOf(err) })
		return nil
	})
	if errors.Is(recording, errReplaced) {
		return errReplaced
	}
	if recording != nil {
		slog.Error("could not record a failed check", "source", w.source.ID, "error", recording)
	}
	return err
}

func (w *worker) observe(ctx context.Context, checker sources.Checker, timeout time.Duration) error {
	began, before := ledger.Now(), ledger.Views.Get(w.catalog.Snapshot(), w.source.ID)
	if before == nil {
		return errReplaced
	}
	fetched, err := Fetch(ctx, checker, before.Baseline(), timeout)
	if err != nil {
		return err
	}
	quiet := w.known.repeats(fetched, before.Schemas) || before.Knows(fetched)
	if w.known = (answer{}); quiet {
		w.known = answer{fetched, before.Schemas}
	}
	return w.update(ctx, func(tx *catalog.Txn, view *ledger.View) error {
		if view.Schemas != before.Schemas {
			return errBaselineMoved
		}
		if quiet {
			ledger.MarkChecked(tx, view.Source, began)
			return nil
		}
		if err := ledger.Observe(tx, view.Source, fetched); err != nil {
			return err
		}
		ledger.MarkChecked(tx, view.Source, began)
		ledger.SaveCheckedAt(tx, view.ID)
		return nil
	})
}

// update commits on the source's behalf, unless this worker no longer speaks for it.
func (w *worker) update(ctx context.Context, change func(*catalog.Txn, *ledger.View) error) error {
	return w.catalog.Update(func(tx *catalog.Txn) error {
		view := ledger.Views.Get(tx, w.source.ID)
		if ctx.Err() != nil || view == nil || view.ReplicaID == "" || !view.SameChecks(w.source) {
			return errReplaced
		}
		return change(tx, view)
	})
}
