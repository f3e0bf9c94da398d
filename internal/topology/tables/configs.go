package tables

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
	"github.com/plumbline-db/plumbline/internal/placement/report"
	"github.com/plumbline-db/plumbline/internal/placement/verdict"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/topology/ledger"
)

// shownFields are in the order of their columns.
var shownFields = []struct {
	zone.Field
	doc string
}{
	{zone.NumReplicas, "How many replicas each range has, voters and non-voters together."},
	{zone.NumVoters, "How many of them vote; NULL if not set, when all do."},
	{zone.Constraints, "Where the replicas go."},
	{zone.VoterConstraints, "Where the voters go."},
	{zone.LeasePreferences, "Where the lease goes, best first."},
	{zone.Residency, "The places of which every copy must be in one."},
	{zone.RangeMinBytes, "The size below which a range is merged."},
	{zone.RangeMaxBytes, "The size above which a range is split."},
	{zone.GCTTL, "How long overwritten values are kept: gc.ttlseconds."},
	{zone.GlobalReads, "Whether any replica serves consistent reads."},
}

func columnName(field string) string { return strings.ReplaceAll(field, ".", "_") }

// fieldColumns are NULL for the fields that get leaves out of its set.
func fieldColumns[T any](get func(T) (*zone.Config, zone.Fields)) (columns []relation.Column[T]) {
	for _, f := range shownFields {
		t, value := types.Text, func(c *zone.Config) types.Value { return types.NewText(c.Text(f.Field)) }
		if f.IsNumber() {
			t, value = types.Int8, func(c *zone.Config) types.Value { return types.NewInt(c.Number(f.Field)) }
		} else if f.Field == zone.GlobalReads {
			t, value = types.Bool, func(c *zone.Config) types.Value { return types.NewBool(c.GlobalReads) }
		}
		columns = append(columns, relation.Of(columnName(f.String()), t, f.doc, func(r T) types.Value {
			if c, set := get(r); set.Has(f.Field) && (f.Field != zone.NumVoters || c.NumVoters != 0) {
				return value(c)
			}
			return types.Null
		}))
	}
	return columns
}

func spanConfigs() *plan.Table {
	owner := func(r row) *report.Object { return r.Owner(uint32(r.i)) }
	columns := append(nameColumns(func(r row) *conformance.Name { return &owner(r).Name }),
		relation.Text("start_key", startDoc, func(r row) string { return observed.FormatKey(r.Spans[r.i].Start) }),
		relation.Text("end_key", endDoc, func(r row) string { return observed.FormatKey(r.Spans[r.i].End) }))
	columns = append(columns, fieldColumns(func(r row) (*zone.Config, zone.Fields) {
		return &owner(r).Policy.Configs[verdict.Requested], zone.AllFields
	})...)
	for _, f := range shownFields {
		columns = append(columns, relation.OptionalText(columnName(f.String())+"_from", "The zone that gave "+f.String()+"; NULL if none did.", func(r row) string {
			if from := owner(r).From[f.Field]; from != nil {
				return zone.Target(from.Name)
			}
			return ""
		}))
	}
	columns = append(columns, relation.TextArray("declared_fields", "The fields whose values were declared here.", func(r row) (fields []string) {
		for _, f := range shownFields {
			if from := owner(r).From[f.Field]; from != nil && from.Origin == zone.Declared {
				fields = append(fields, f.String())
			}
		}
		return fields
	}))
	return listed("conformance.span_configs", "What the zones ask of each span of keys, after inheritance and before bounds. The spans do not overlap.",
		func(e *ledger.Edition) int { return len(e.System.Extents) }, columns)
}

const originDoc = "declared (here), observed (the system's own) or implied (inferred from how the system is set up)."

func zones() *plan.Table {
	type r = named[zone.Entry]
	return relation.Table[r]{
		Name: "conformance.zones", Doc: "The zones of each topology, with only the fields that they set. A level may have one of each origin.",
		Columns: slices.Concat(
			[]relation.Column[r]{topologyColumn(func(r r) string { return r.topology })},
			nameColumns(func(r r) *conformance.Name { return &r.record.Name }),
			[]relation.Column[r]{
				relation.Text("target", "The level, as ALTER names it.", func(r r) string { return zone.Target(r.record.Name) }),
				relation.Text("origin", originDoc, func(r r) string { return r.record.Origin.String() }),
			},
			fieldColumns(func(r r) (*zone.Config, zone.Fields) { return &r.record.Config, r.record.Set })),
		Rows: eachTopology(func(topology string, declared *ledger.Declarations, sys *observed.System) (rows []r) {
			for _, layer := range []zone.Layer{declared.Zones, declared.Pending, sys.Zones.Observed, sys.Zones.Implied} {
				for _, entry := range layer {
					rows = append(rows, r{topology: topology, record: entry})
				}
			}
			slices.SortStableFunc(rows, func(a, b r) int { return zone.Compare(a.record.Name, b.record.Name) })
			return rows
		}),
	}.Declare()
}

type boundsRow struct {
	topology, tenant string
	origin           zone.Origin
	*zone.Bounds
}

func bounds() *plan.Table {
	type r = boundsRow
	columns := []relation.Column[r]{
		topologyColumn(func(r r) string { return r.topology }),
		relation.Text("tenant", "The tenant.", func(r r) string { return r.tenant }),
		relation.Text("origin", "declared (here) or observed (the system's own).", func(r r) string { return r.origin.String() }),
	}
	docs := map[string]string{zone.Allowed: "The constraints that zones may use.", zone.Fallback: "What replaces constraints that are absent or not allowed."}
	for _, name := range zone.BoundNames() {
		doc := cmp.Or(docs[name], "The least and the greatest "+name+".")
		columns = append(columns, relation.OptionalText(columnName(name), doc, func(r r) string { return r.Settings()[name] }))
	}
	return relation.Table[r]{
		Name: "conformance.bounds", Doc: "The bounds of each tenant. The declared lie over the observed, column by column.", Columns: columns,
		Rows: eachTopology(func(topology string, declared *ledger.Declarations, sys *observed.System) (rows []r) {
			for origin, byTenant := range [...]map[string]*zone.Bounds{zone.Declared: declared.Bounds, zone.Observed: sys.Bounds} {
				for _, tenant := range slices.Sorted(maps.Keys(byTenant)) {
					rows = append(rows, r{topology: topology, tenant: tenant, origin: zone.Origin(origin), Bounds: byTenant[tenant]})
				}
			}
			return rows
		}),
	}.Declare()
}

// eachTopology makes rows of what is declared and what is observed. A topology without a report has a blank system.
func eachTopology[T any](rows func(topology string, declared *ledger.Declarations, sys *observed.System) []T) relation.Rows[T] {
	return func(env *fn.Env, yield func([]T) error) error {
		s := relation.Snapshot(env)
		for _, t := range ledger.Topologies.All(s) {
			declared, err := ledger.LoadDeclarations(s, t.ID)
			if err == nil {
				err = yield(rows(t.Name, declared, systemOf(s, t.ID)))
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
}

func systemOf(s *catalog.Snapshot, topologyID string) *observed.System {
	if e := ledger.Editions.Get(s, topologyID); e != nil {
		return e.System
	}
	return &observed.System{}
}
