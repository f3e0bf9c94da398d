package params

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/clusters"
	"github.com/plumbline-db/plumbline/internal/params/rules"
	"github.com/plumbline-db/plumbline/internal/rawcatalog"
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

func relations() []*plan.Table {
	return []*plan.Table{
		clusterScope.view("mz_clusters"), replicaScope.view("mz_cluster_replicas"), overriddenView,
		parameterTable.Declare(), effectiveTable.Declare(), ruleTable.Declare(), historyTable.Declare(), syncTable.Declare(),
	}
}

func (s *scope) view(objects string) *plan.Table {
	kind := string(s.kind)
	return relation.View("mz_internal.mz_"+kind+"_system_parameters",
		"The stored overrides of "+kind+"s: values that a rule gives, and that differ from the environment's.",
		fmt.Sprintf(`
SELECT data->'value'->>'object_id' AS %s_id, data->'value'->>'name' AS name, data->'value'->>'value' AS value
FROM mz_internal.mz_catalog_raw
WHERE kind = '%s'`, kind, rawcatalog.KindOf(s.stored)),
		relation.ViewColumn(kind+"_id", types.Text, "The "+kind+", in "+objects+"."),
		relation.ViewColumn("name", types.Text, "The parameter."),
		relation.ViewColumn("value", types.Text, "The overriding value."))
}

var overriddenView = relation.View("mz_internal.mz_overridden_system_parameters",
	"The parameters whose value in the environment was set, by ALTER SYSTEM or by --parameters.",
	"SELECT name, value FROM mz_internal.mz_system_parameters WHERE origin <> 'default'",
	relation.ViewColumn("name", types.Text, "The parameter."),
	relation.ViewColumn("value", types.Text, "Its value in the environment."))

// inForce is a parameter's value in one place.
type inForce struct {
	*Parameter
	setting
	cluster, replica string
}

func environmentRows(s *catalog.Snapshot) (rows []*inForce) {
	for _, p := range all(s) {
		rows = append(rows, &inForce{Parameter: p, setting: p.inEnvironment(s)})
	}
	return rows
}

var parameterTable = relation.Table[*inForce]{
	Name: "mz_internal.mz_system_parameters",
	Doc:  "Parameters, built in and declared, with their values in the environment.",
	Columns: []relation.Column[*inForce]{
		relation.Text("name", "The parameter's name.", func(r *inForce) string { return r.Name }),
		relation.Text("type", "boolean, bigint, double precision, interval or text.", func(r *inForce) string { return r.Type }),
		relation.Text("scope", "What can have a value of its own: environment, cluster or replica.", func(r *inForce) rules.Kind { return r.Scope }),
		relation.Text("default_value", "Its value when nothing sets it.", func(r *inForce) string { return r.Default }),
		relation.Text("value", "Its value in the environment.", func(r *inForce) string { return r.value }),
		relation.Text("origin", "Who decided that value: default, system or sync.", func(r *inForce) origin { return r.origin }),
		relation.Bool("builtin", "Whether Plumbline itself obeys it.", func(r *inForce) bool { return r.builtin() }),
		relation.OptionalText("description", "What it is for.", func(r *inForce) string { return r.Description }),
	},
	Rows: relation.From(environmentRows),
}

var effectiveTable = relation.Table[inForce]{
	Name: "mz_internal.mz_effective_system_parameters",
	Doc:  "The value in force of each parameter, on each object of its scope, and why.",
	Columns: []relation.Column[inForce]{
		relation.OptionalText("cluster", "The cluster's name; NULL for an environment parameter.", func(r inForce) string { return r.cluster }),
		relation.OptionalText("replica", "The replica's name; NULL unless it is a replica parameter.", func(r inForce) string { return r.replica }),
		relation.Text("name", "The parameter.", func(r inForce) string { return r.Name }),
		relation.Text("value", "The value in force.", func(r inForce) string { return r.value }),
		relation.Text("origin", "Who decided it: default, system, sync, features or rule.", func(r inForce) origin { return r.origin }),
		relation.OptionalText("rule", "The deciding rule, in mz_system_parameter_rules, when the origin is rule.", func(r inForce) string { return r.rule }),
	},
	Rows: func(env *fn.Env, yield func([]inForce) error) error {
		s := relation.Snapshot(env)
		return effectiveRows(s, append([]rules.Context{environmentContext}, allContexts(s)...), yield)
	},
	Count: func(env *fn.Env) int {
		s := relation.Snapshot(env)
		return len(clusters.Replicas.All(s)) * (len(builtins) + len(declarations.All(s)))
	},
	Indexes: []relation.Index[inForce]{{
		Columns: []string{"cluster"},
		Find: func(env *fn.Env, lookup *plan.Lookup, yield func([]inForce) error) error {
			s := relation.Snapshot(env)
			if cluster := clusters.Kind.Find(s, lookup.Equal[0].Text()); cluster != nil {
				return effectiveRows(s, contextsIn(s, cluster), yield)
			}
			return nil
		},
	}},
}

// effectiveRows yields a block per context, since a large fleet has a million rows.
func effectiveRows(s *catalog.Snapshot, contexts []rules.Context, yield func([]inForce) error) error {
	environment := environmentRows(s)
	var block []inForce
	for _, context := range contexts {
		layers := layersOf(s, context.Kind, context.Key)
		cluster, replica := context.Attributes[rules.ClusterName], context.Attributes[rules.ReplicaName]
		block = block[:0]
		for _, row := range environment {
			if row.Scope == context.Kind {
				block = append(block, inForce{row.Parameter, layers.over(row.Name, row.setting), cluster, replica})
			}
		}
		if err := yield(block); err != nil {
			return err
		}
	}
	return nil
}

type ruleRow struct {
	rule, condition, name, value string
	kind                         rules.Kind
}

var ruleTable = relation.Table[ruleRow]{
	Name: "mz_internal.mz_system_parameter_rules",
	Doc:  "The last good rules of the --parameters file: a row for each parameter of each rule, in the file's order.",
	Columns: []relation.Column[ruleRow]{
		relation.Text("rule", "The rule's place in the file, such as rules[0].", func(r ruleRow) string { return r.rule }),
		relation.Text("context_kind", "What it targets: cluster or replica.", func(r ruleRow) rules.Kind { return r.kind }),
		relation.Text("condition", "Its clauses, in words.", func(r ruleRow) string { return r.condition }),
		relation.Text("name", "The parameter.", func(r ruleRow) string { return r.name }),
		relation.Text("value", "The value, as the file spells it.", func(r ruleRow) string { return r.value }),
	},
	Rows: relation.From(func(s *catalog.Snapshot) (rows []ruleRow) {
		ruling := rulings.Get(s, environmentKey)
		if ruling == nil {
			return nil
		}
		for i, rule := range ruling.Rules {
			condition := rule.Condition()
			for _, name := range slices.Sorted(maps.Keys(rule.Parameters)) {
				rows = append(rows, ruleRow{ruleName(i), condition, name, rule.Parameters[name], rule.Kind})
			}
		}
		return rows
	}),
}

func nullable(text *string) types.Value {
	if text == nil {
		return types.Null
	}
	return types.NewText(*text)
}

var historyTable = relation.Table[*change]{
	Name: "mz_internal.mz_system_parameter_history",
	Doc:  "The last 10,000 changes of a value or of its origin. A change in the environment is not repeated for the objects that inherit it.",
	Columns: []relation.Column[*change]{
		relation.Bigint("change_id", "Counts the changes, in order.", func(c *change) int64 { return c.Number }),
		relation.Time("occurred_at", "When it was committed.", func(c *change) time.Time { return c.At }).Required(),
		relation.OptionalText("cluster", "The cluster's name at the time; NULL for the environment.", func(c *change) string { return c.Cluster }),
		relation.OptionalText("replica", "The replica's name at the time, if it concerns one.", func(c *change) string { return c.Replica }),
		relation.Text("name", "The parameter.", func(c *change) string { return c.Name }),
		relation.Of("old_value", types.Text, "The value before; NULL for a new object or parameter.", func(c *change) types.Value { return nullable(c.Old) }),
		relation.Of("new_value", types.Text, "The value after; NULL for a dropped parameter.", func(c *change) types.Value { return nullable(c.New) }),
		relation.OptionalText("origin", "Who decided the new value.", func(c *change) origin { return c.Origin }),
		relation.OptionalText("rule", "The deciding rule, when the origin is rule.", func(c *change) string { return c.Rule }),
	},
	Rows: relation.All(history),
}

type syncRow struct {
	*syncStatus
	snapshot *catalog.Snapshot
}

var syncTable = relation.Table[syncRow]{
	Name: "mz_internal.mz_system_parameter_sync",
	Doc:  "One row: how the last reading of --parameters went, since this start.",
	Columns: []relation.Column[syncRow]{
		relation.OptionalText("source", "The file or the service; NULL without --parameters.", func(r syncRow) string { return r.source }),
		relation.Time("last_attempt_at", "When it was last read.", func(r syncRow) time.Time { return r.attempted }),
		relation.Time("last_success_at", "When it last gave good rules.", func(r syncRow) time.Time { return r.succeeded }),
		relation.OptionalText("error", "Why the last attempt changed nothing; NULL if it succeeded.", func(r syncRow) string { return r.err }),
		relation.TextArray("warnings", "The parts of the rules in force that have no effect, and why.", func(r syncRow) []string {
			return slices.Concat(r.warnings, warningsOf(r.snapshot))
		}),
	},
	Rows: relation.From(func(s *catalog.Snapshot) []syncRow { return []syncRow{{statusOf(s), s}} }),
}
