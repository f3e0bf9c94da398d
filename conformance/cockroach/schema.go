package cockroach

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/plumbline-db/plumbline/conformance"
)

// Landmarks of the keyspace.
const (
	firstTableKey  = "\x88"
	firstTenantKey = "\xfe"
)

// namedRanges are the keys before the first table, which have zones of their own. Each is shown as a table that has no
// database.
var namedRanges = []conformance.Object{
	{Name: conformance.Name{Table: "meta"}, Start: "", End: "\x04"},
	{Name: conformance.Name{Table: "system"}, Start: "\x04", End: "\x04\x00liveness-"},
	{Name: conformance.Name{Table: "liveness"}, Start: "\x04\x00liveness-", End: "\x04\x00liveness."},
	{Name: conformance.Name{Table: "system"}, Start: "\x04\x00liveness.", End: "\x04tsd"},
	{Name: conformance.Name{Table: "timeseries"}, Start: "\x04tsd", End: "\x04tse"},
	{Name: conformance.Name{Table: "system"}, Start: "\x04tse", End: firstTableKey},
}

// A table is one that stores rows: not a view, and not dropped.
type table struct {
	conformance.Object
	indexes map[int64]string
}

func (r *reader) readSchema(ctx context.Context) error {
	r.tables = map[int64]*table{}
	type row struct {
		TableID, IndexID                           int64
		Database, Schema, Table, Index             string
		TableStart, TableEnd, IndexStart, IndexEnd []byte
	}
	query := fmt.Sprintf(`
		SELECT t.table_id, i.index_id, t.database_name, t.schema_name, t.name, i.index_name, ts.start_key, ts.end_key, s.start_key, s.end_key
		FROM %[1]s.tables AS t
		JOIN %[1]s.table_spans AS ts ON ts.descriptor_id = t.table_id
		JOIN %[1]s.table_indexes AS i ON i.descriptor_id = t.table_id
		JOIN %[1]s.index_spans AS s ON s.descriptor_id = t.table_id AND s.index_id = i.index_id
		WHERE NOT ts.dropped AND t.database_name IS NOT NULL
		ORDER BY t.table_id, i.index_id`, r.everywhere)
	err := each(ctx, r, query, func(row row) error {
		name := conformance.Name{Database: row.Database, Schema: row.Schema, Table: row.Table}
		t := r.tables[row.TableID]
		if t == nil {
			t = &table{Object: conformance.Object{Name: name, Start: string(row.TableStart), End: string(row.TableEnd)}, indexes: map[int64]string{}}
			r.tables[row.TableID], r.Objects = t, append(r.Objects, t.Object)
		}
		name.Index, t.indexes[row.IndexID] = row.Index, row.Index
		r.Objects = append(r.Objects, conformance.Object{Name: name, Start: string(row.IndexStart), End: string(row.IndexEnd)})
		return nil
	})
	if err != nil {
		return err
	}
	return r.readPartitions(ctx)
}

// subzones is the part of a table's stored zone that says which keys its indexes' and partitions' zones cover.
type subzones struct {
	Subzones []struct {
		IndexID       json.Number `json:"indexId"`
		PartitionName string      `json:"partitionName"`
	} `json:"subzones"`
	Spans []struct {
		// The keys lack the table's prefix. Without EndKey the span is all that starts with Key.
		Key    []byte `json:"key"`
		EndKey []byte `json:"endKey"`
		Index  uint   `json:"subzoneIndex"`
	} `json:"subzoneSpans"`
}

// readPartitions finds the partitions that have zones. The others are placed as their index is.
func (r *reader) readPartitions(ctx context.Context) error {
	type row struct {
		ID     int64
		Config string
	}
	const query = "SELECT id, config::text FROM crdb_internal.kv_catalog_zones WHERE config IS NOT NULL ORDER BY id"
	return each(ctx, r, query, func(row row) error {
		t := r.tables[row.ID]
		if t == nil {
			return nil
		}
		var z subzones
		if err := json.Unmarshal([]byte(row.Config), &z); err != nil {
			return fmt.Errorf("the zone of table %q: %w", t.Name.Table, err)
		}
		return r.addPartitions(t, z)
	})
}

func (r *reader) addPartitions(t *table, z subzones) error {
	for _, span := range z.Spans {
		if span.Index >= uint(len(z.Subzones)) {
			return fmt.Errorf("the zone of table %q has a span of subzone %d, which it lacks", t.Name.Table, span.Index)
		}
		subzone := z.Subzones[span.Index]
		indexID, _ := subzone.IndexID.Int64() // one that is left out is 0, which no index has
		o := conformance.Object{Name: t.Name, Start: t.Start + string(span.Key), End: t.Start + string(span.EndKey)}
		if len(span.EndKey) == 0 {
			o.End = prefixEnd(o.Start)
		}
		if o.Name.Index, o.Name.Partition = t.indexes[indexID], subzone.PartitionName; o.Name.Index != "" && o.Name.Partition != "" {
			r.Objects = append(r.Objects, o)
		}
	}
	return nil
}

// prefixEnd is the first key after all that start with prefix.
func prefixEnd(prefix string) string {
	for i := len(prefix) - 1; i >= 0; i-- {
		if prefix[i] != 0xff {
			return prefix[:i] + string([]byte{prefix[i] + 1})
		}
	}
	return ""
}
