package console

import "cmp"

var syncState = statement{sql: "SELECT source, last_attempt_at, last_success_at, error FROM mz_internal.mz_system_parameter_sync"}

var syncProblems = list{
	id: "problems", title: "Problems with parameter rules", rows: briefRows,
	query: query{
		columns: "kind, message",
		from: `(SELECT 'failing' AS kind, error AS message FROM mz_internal.mz_system_parameter_sync WHERE error IS NOT NULL
      UNION ALL SELECT 'no effect', unnest(warnings) FROM mz_internal.mz_system_parameter_sync) problems`,
		order: "kind, message", searched: "kind, message",
	},
	columns: []column{{"Kind", badgeOf("kind")}, {"Problem", proseOf("message", "")}},
}

var valueQuery = query{
	columns: "e.cluster, e.replica, e.name, e.value, e.origin, e.rule, r.condition, p.value AS environment",
	from: `mz_internal.mz_effective_system_parameters e
JOIN mz_internal.mz_system_parameters p ON p.name = e.name
LEFT JOIN mz_internal.mz_system_parameter_rules r ON r.rule = e.rule AND r.name = e.name`,
	order:    "e.cluster NULLS FIRST, e.replica NULLS FIRST, e.name",
	searched: "e.cluster, e.replica, e.name, e.value, e.origin, e.rule, r.condition",
}

var parameterHistory = list{
	id: "history", title: "History", rows: briefRows,
	query: query{
		columns: "occurred_at, cluster, replica, name, old_value, new_value, origin, rule", from: "mz_internal.mz_system_parameter_history",
		order: "change_id DESC", searched: "cluster, replica, name, old_value, new_value, origin, rule",
	},
	columns: []column{
		{"When", timeOf("occurred_at")}, {"Cluster", clusterOf}, {"Replica", textOf("replica")}, {"Parameter", codeOf("name")},
		{"Before", diffSide("old_value", asRemoved)}, {"After", diffSide("new_value", asAdded)}, {"Origin", originOf},
	},
}

func parameters(p *page) {
	p.Title, p.Lead = "Parameters", "The value in force on each cluster and replica, and who decided it."
	values := valueQuery
	if p.choose("Show", "show", option{"", "All"}, option{"set", "Not default"}) != "" {
		values = values.where("e.origin <> 'default'")
	}
	if sync := p.first(syncState); sync["source"] != "" {
		p.addFacts("sync", "", syncState, fact{"Rules come from", codeOf("source")(sync)},
			fact{"Last read", timeOf("last_attempt_at")(sync)}, fact{"Last good rules", timeOf("last_success_at")(sync)})
	}
	p.addList(syncProblems)
	p.addList(list{
		id: "values", title: "Values in force", empty: "Every parameter has its default.", query: values,
		columns: []column{
			{"Cluster", clusterOf}, {"Replica", textOf("replica")}, {"Parameter", codeOf("name")}, {"Value", valueOf}, {"Origin", originOf},
		},
	})
	p.addList(parameterHistory)
}

func clusterOf(r row) cell { return cell{Text: cmp.Or(r["cluster"], "(environment)")} }

func valueOf(r row) cell {
	c := codeOf("value")(r)
	if r["value"] != r["environment"] {
		c.Note = "the environment has " + r["environment"]
	}
	return c
}

func originOf(r row) cell {
	return cell{Badges: badges(r["origin"]), Note: joined(": ", r["rule"], r["condition"])}
}
