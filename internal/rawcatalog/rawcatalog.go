// Package rawcatalog shows every durable record as jsonb.
package rawcatalog

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/module"
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// Module returns mz_catalog_raw.
func Module() module.Module { return module.Module{Relations: []*plan.Table{table.Declare()}} }

// KindOf returns the kind of a collection's records: ClusterReplica for cluster_replicas.
func KindOf(c catalog.Declared) string {
	var kind strings.Builder
	for word := range strings.SplitSeq(c.Name(), "_") {
		kind.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	if stem, plural := strings.CutSuffix(kind.String(), "ies"); plural {
		return stem + "y"
	}
	if strings.HasSuffix(kind.String(), "uses") {
		return strings.TrimSuffix(kind.String(), "es")
	}
	return strings.TrimSuffix(kind.String(), "s")
}

type row struct {
	kind string
	data types.Value
}

var table = relation.Table[row]{
	Name:      "mz_internal.mz_catalog_raw",
	Doc:       "Every durable record, without secrets, for administrators. The records' form follows the catalog format, and may change with it.",
	AdminOnly: true,
	Columns: []relation.Column[row]{
		relation.Of("data", types.JSONB, "The record: its kind, the parts of its key, and its value.",
			func(r row) types.Value { return r.data }).Required(),
		relation.Text("kind", "The same as data->>'kind', and indexed.", func(r row) string { return r.kind }).Hidden(),
	},
	Rows: func(env *fn.Env, yield func([]row) error) error {
		return scan(env, func(string) bool { return true }, yield)
	},
	Count: func(*fn.Env) int { return 1000 }, // counting would read every collection
	Indexes: []relation.Index[row]{{
		Columns: []string{"kind"},
		Find: func(env *fn.Env, lookup *plan.Lookup, yield func([]row) error) error {
			return scan(env, func(kind string) bool { return kind == lookup.Equal[0].Text() }, yield)
		},
	}},
}

func scan(env *fn.Env, wanted func(kind string) bool, yield func([]row) error) error {
	snapshot := relation.Snapshot(env)
	for _, collection := range snapshot.Collections() {
		kind := KindOf(collection)
		if !collection.Durable() || !wanted(kind) {
			continue
		}
		err := collection.Export(snapshot, func(key string, value []byte) error {
			data, err := jsonbOf(env, kind, key, value)
			if err != nil {
				return err
			}
			return yield([]row{{kind, data}})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func jsonbOf(env *fn.Env, kind, key string, value []byte) (types.Value, error) {
	text, err := json.Marshal(struct {
		Kind  string          `json:"kind"`
		Key   []string        `json:"key"`
		Value json.RawMessage `json:"value"`
	}{kind, strings.Split(key, catalog.KeySeparator), withoutNUL(value)})
	if err != nil {
		return types.Null, err
	}
	return types.JSONB.Parse(env.Env, string(text))
}

// withoutNUL puts U+FFFD for the one character that jsonb cannot hold.
func withoutNUL(value []byte) []byte {
	value = slices.Clone(value)
	for i := 0; i < len(value); i++ {
		if value[i] == '\\' {
			if i++; bytes.HasPrefix(value[i:], []byte("u0000")) {
				copy(value[i:], "ufffd")
			}
		}
	}
	return value
}
