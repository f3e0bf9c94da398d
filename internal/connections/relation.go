package connections

import (
	"strings"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
)

type row struct {
	*Connection
	snapshot *catalog.Snapshot
}

func (s *Service) table() *plan.Table {
	return relation.Table[row]{
		Name: "mz_catalog.mz_connections",
		Doc:  "Connections to upstream systems.",
		Columns: []relation.Column[row]{
			relation.Text("id", "The connection's id.", func(r row) string { return r.ID }),
			relation.Text("name", "The connection's name.", func(r row) string { return r.Name }),
			relation.Text("type", "What it connects to: postgres, mysql, kafka or confluent-schema-registry.",
				func(r row) string { return strings.ToLower(strings.ReplaceAll(r.Kind, " ", "-")) }),
			relation.Text("create_sql", "The statement that would create it. Secrets appear by name.",
				func(r row) string { return s.createSQL(r.snapshot, r.Connection) }),
		},
		Rows: relation.From(func(snapshot *catalog.Snapshot) (rows []row) {
			for _, c := range Kind.All(snapshot) {
				rows = append(rows, row{c, snapshot})
			}
			return rows
		}),
	}.Declare()
}
