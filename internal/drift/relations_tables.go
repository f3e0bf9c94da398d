package drift

import (
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/drift/ledger"
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/sources"
)

func watchedTable(kind, doc string, columns ...relation.Column[watched]) relation.Table[watched] {
	return relation.Table[watched]{
		Name: "mz_internal.mz_" + kind + "_source_tables", Doc: doc, Columns: columns,
		Rows: inBlocks(func(s *catalog.Snapshot, add func(watched) bool) { listWatched(s, kind, add) }),
		Indexes: []relation.Index[watched]{relation.ByText("id", func(s *catalog.Snapshot, id string) []watched {
			return slices.DeleteFunc(findWatched(s, id), func(w watched) bool { return w.view.Type != kind })
		})},
	}
}

func databaseTables(kind, product string) relation.Table[watched] {
	return watchedTable(kind, "The "+product+" table behind each subsource.",
		relation.Text("id", "The subsource; see mz_sources.", watched.id),
		relation.Text("schema_name", "The table's schema in the baseline.", func(w watched) string { return w.Name.Namespace }),
		relation.Text("table_name", "The table's name in the baseline.", func(w watched) string { return w.Name.Name }),
	)
}

func topicsTable() relation.Table[watched] {
	return watchedTable("kafka", "The topic behind each Kafka source, or behind each subsource of a pattern.",
		relation.Text("id", "The source or subsource; see mz_sources.", watched.id),
		relation.Text("topic", "The topic.", func(w watched) string { return w.Name.Name }),
		relation.OptionalText("key_format", "avro, protobuf or json; NULL if the key has no subject.", func(w watched) string {
			if key := w.view.Upstream.Key; key != nil {
				return strings.ToLower(key.Name)
			}
			if slices.ContainsFunc(w.Baseline.Subjects, func(s sources.Subject) bool { return s.Part == "key" }) {
				return w.valueFormat()
			}
			return ""
		}),
		relation.OptionalText("value_format", "avro, protobuf or json.", watched.valueFormat),
	)
}

func (w watched) valueFormat() string {
	if w.view.Upstream.Value == nil {
		return ""
	}
	return strings.ToLower(w.view.Upstream.Value.Name)
}

// A registered is one subject in the baseline, as last observed, or both.
type registered struct {
	watched
	named, baseline, latest *sources.Subject
}

func (w watched) listSubjects(add func(registered) bool) bool {
	old, now := subjectsOf(w.Baseline), subjectsOf(w.Observed())
	find := func(subjects []sources.Subject, like *sources.Subject) *sources.Subject {
		if i := slices.IndexFunc(subjects, func(s sources.Subject) bool { return s.Name == like.Name && s.Part == like.Part }); i >= 0 {
			return &subjects[i]
		}
		return nil
	}
	more := true
	for i := range old {
		more = add(registered{w, &old[i], &old[i], find(now, &old[i])})
	}
	for i := range now {
		if find(old, &now[i]) == nil {
			more = add(registered{w, &now[i], nil, &now[i]})
		}
	}
	return more
}

func subjectsTable() relation.Table[registered] {
	number := func(name, doc string, side func(registered) *sources.Subject, get func(*sources.Subject) int) relation.Column[registered] {
		return relation.OptionalBigint(name, doc, func(r registered) (int64, bool) {
			if side(r) == nil {
				return 0, false
			}
			return int64(get(side(r))), true
		})
	}
	baseline, latest := func(r registered) *sources.Subject { return r.baseline }, func(r registered) *sources.Subject { return r.latest }
	version, id := func(s *sources.Subject) int { return s.Version }, func(s *sources.Subject) int { return s.SchemaID }
	return relation.Table[registered]{
		Name: "mz_internal.mz_kafka_source_schemas",
		Doc:  "The registered schemas of each topic. Versions and ids may differ while the content, which alone counts, does not.",
		Columns: []relation.Column[registered]{
			relation.Text("id", "The source or subsource; see mz_sources.", registered.id),
			relation.Text("part", "key or value.", func(r registered) string { return r.named.Part }),
			relation.Text("subject", "The subject.", func(r registered) string { return r.named.Name }),
			number("baseline_version", "The version that became the baseline; NULL for a subject that is new.", baseline, version),
			number("baseline_schema_id", "That version's schema id.", baseline, id),
			number("latest_version", "The latest version at the last check; NULL for a subject that is missing.", latest, version),
			number("latest_schema_id", "That version's schema id.", latest, id),
		},
		Rows: inBlocks(func(s *catalog.Snapshot, add func(registered) bool) {
			listWatched(s, "", func(w watched) bool { return w.listSubjects(add) })
		}),
	}
}

// A field is one column of a table or a subject.
type field struct {
	watched
	part     string
	position int
	column   *sources.Column
}

func (w watched) listFields(add func(field) bool) bool {
	more := true
	list := func(part string, columns []sources.Column) {
		for i := range columns {
			more = add(field{w, part, i + 1, &columns[i]})
		}
	}
	list("", w.Baseline.Columns)
	for _, subject := range w.Baseline.Subjects {
		list(subject.Part, subject.Columns)
	}
	return more
}

func columnsTable() relation.Table[field] {
	const typicalColumns = 10
	return relation.Table[field]{
		Name: "mz_catalog.mz_columns",
		Doc:  "The columns of each baseline's tables, and the fields of its topics' schemas.",
		Columns: []relation.Column[field]{
			relation.Text("id", "The source or subsource; see mz_sources.", field.id),
			relation.Text("name", "The column's name, or the field's dotted path.", func(f field) string { return f.column.Name }),
			relation.Bigint("position", "Its place among those that are watched, from 1.", func(f field) int { return f.position }),
			relation.Bool("nullable", "Whether it may be NULL.", func(f field) bool { return !f.column.NotNull }),
			relation.Text("type", "Its type, as the upstream names it.", func(f field) string { return f.column.Type }),
			relation.OptionalText("part", "key or value, for a field of a topic.", func(f field) string { return f.part }),
		},
		Rows: inBlocks(func(s *catalog.Snapshot, add func(field) bool) {
			listWatched(s, "", func(w watched) bool { return w.listFields(add) })
		}),
		Count: func(env *fn.Env) int {
			return typicalColumns * estimate(env, func(view *ledger.View) int { return max(1, len(view.Subsources())) })
		},
		Indexes: []relation.Index[field]{relation.ByText("id", func(s *catalog.Snapshot, id string) (fields []field) {
			for _, w := range findWatched(s, id) {
				w.listFields(func(f field) bool {
					fields = append(fields, f)
					return true
				})
			}
			return fields
		})},
	}
}
