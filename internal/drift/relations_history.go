package drift

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/drift/ledger"
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/sources"
)

func retention(limit int) string {
	return fmt.Sprintf("Each source's last %d are kept, for %d days.", limit, ledger.Retention/(24*time.Hour))
}

func healthColumns[T any](health func(T) *ledger.Health) []relation.Column[T] {
	return []relation.Column[T]{
		relation.Text("status", "starting before the first check, running, stalled while checks fail, or paused while the cluster has no replica.",
			func(row T) string { return health(row).Status() }),
		relation.OptionalText("error", "Why the last check failed, or else why FOLLOW is not working.",
			func(row T) string { return health(row).Problem().Message }),
		relation.Of("details", types.JSONB, "An object with a hint and a follow_error, where there are any.",
			func(row T) types.Value { return details(health(row)) }),
	}
}

func details(health *ledger.Health) types.Value {
	fields := struct {
		Hint        string `json:"hint,omitempty"`
		FollowError string `json:"follow_error,omitempty"`
	}{health.Problem().Hint, health.Follow.Message}
	if fields.Hint == "" && fields.FollowError == "" {
		return types.Null
	}
	// Neither step can fail: a Problem is valid UTF-8 with no zero byte.
	text, _ := json.Marshal(fields)
	value, _ := types.JSONB.Parse(types.DefaultEnv(), string(text))
	return value
}

func statusHistoryTable() relation.Table[*ledger.PastStatus] {
	type row = *ledger.PastStatus
	columns := append([]relation.Column[row]{
		relation.Time("occurred_at", "When the source entered the status.", func(r row) time.Time { return r.OccurredAt }).Required(),
		relation.Text("source_id", "The source; see mz_sources.", func(r row) string { return r.SourceID }),
	}, healthColumns(func(r row) *ledger.Health { return &r.Health })...)
	return relation.Table[row]{
		Name: "mz_internal.mz_source_status_history",
		Doc:  "The statuses that sources have had. " + retention(ledger.StatusLimit),
		Columns: append(columns,
			relation.OptionalText("replica_id", "The replica that ran its checks then.", func(r row) string { return r.ReplicaID })),
		Rows: relation.All(ledger.StatusHistory),
		Indexes: []relation.Index[row]{
			relation.ByText("source_id", func(s *catalog.Snapshot, id string) []row { return ledger.StatusHistory.Under(s, id) }),
		},
	}
}

// An episode is a change, which may have ended.
type episode struct {
	view *ledger.View
	ledger.Listed
	past *ledger.PastChange // nil while the change stands
}

func (e episode) ending() (past ledger.PastChange) {
	if e.past != nil {
		past = *e.past
	}
	return past
}

func changeColumns() []relation.Column[episode] {
	return []relation.Column[episode]{
		relation.Text("id", "The subsource that changed, or the source where there is none; see mz_sources.", func(e episode) string { return e.ID }),
		relation.Text("source", "The name of the top source.", func(e episode) string { return e.view.Name }),
		relation.OptionalText("object", "schema.table, or the subject; NULL for upstream_replaced.", func(e episode) string { return e.Object }),
		relation.Text("kind", "What changed, such as column_dropped.", func(e episode) sources.ChangeKind { return e.Kind }),
		relation.OptionalText("column_name", "The column, or a field's dotted path.", func(e episode) string { return e.Column }),
		relation.OptionalText("old_value", "What the baseline has.", func(e episode) string { return e.Old }),
		relation.OptionalText("new_value", "What the upstream has.", func(e episode) string { return e.New }),
		relation.Text("severity", "breaking if a reader built on the baseline may fail or read wrong values, else additive or cosmetic.",
			func(e episode) sources.Severity { return e.Severity }),
		relation.Time("detected_at", "When a check first found the change.", func(e episode) time.Time { return e.DetectedAt }).Required(),
	}
}

func listChanges(s *catalog.Snapshot, add func(episode) bool) {
	for _, view := range ledger.Views.All(s) {
		for _, change := range changesOf(view) {
			if !add(episode{view: view, Listed: change}) {
				return
			}
		}
	}
}

func changesTable() relation.Table[episode] {
	return relation.Table[episode]{
		Name:    "mz_internal.mz_source_schema_changes",
		Doc:     "The ways in which upstreams differ from their baselines now.",
		Columns: changeColumns(),
		Rows:    inBlocks(listChanges),
	}
}

func schemaHistoryTable() relation.Table[episode] {
	return relation.Table[episode]{
		Name: "mz_internal.mz_source_schema_history",
		Doc:  "The changes that stand, and those that have ended. " + retention(ledger.ChangeLimit),
		Columns: append(changeColumns(),
			relation.Time("resolved_at", "When the change ended; NULL while it stands.", func(e episode) time.Time { return e.ending().ResolvedAt }),
			relation.OptionalText("resolution", "accepted; reverted upstream; superseded by a further change; or unwatched, by an edit of the source.",
				func(e episode) ledger.Resolution { return e.ending().Resolution }),
			relation.OptionalText("resolved_by", "The role that ended it, or AUTO ACCEPT.", func(e episode) string { return e.ending().Role }),
		),
		Rows: inBlocks(func(s *catalog.Snapshot, add func(episode) bool) {
			var view *ledger.View
			for _, past := range ledger.ChangeHistory.All(s) {
				if view == nil || view.ID != past.SourceID {
					view = ledger.Views.Get(s, past.SourceID)
				}
				if !add(episode{view, ledger.Listed{ID: cmp.Or(past.SubsourceID, past.SourceID), Finding: &past.Finding}, past}) {
					return
				}
			}
			listChanges(s, add)
		}),
	}
}
