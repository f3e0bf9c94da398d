package console

import (
	"cmp"
	"net/url"
)

// searchedBadges has the words that schemaOf shows.
const searchedBadges = `CASE x.schema_outdated WHEN true THEN 'outdated' WHEN false THEN 'current' ELSE 'no baseline' END,
                            CASE WHEN c.breaking THEN 'breaking' END`

var sourceQuery = query{
	columns: `s.id, s.name, s.type, k.name AS cluster, h.status, h.error,
       x.schema_outdated, x.schema_checked_at, c.changes, c.breaking`,
	from: `mz_catalog.mz_sources s
JOIN mz_internal.mz_source_statistics x ON x.id = s.id
JOIN mz_internal.mz_source_statuses h ON h.id = s.id
JOIN mz_catalog.mz_clusters k ON k.id = s.cluster_id
LEFT JOIN (SELECT source, count(*) AS changes, bool_or(severity = 'breaking') AS breaking
           FROM mz_internal.mz_source_schema_changes GROUP BY source) c ON c.source = s.name`,
	order:    "c.breaking DESC NULLS LAST, h.status = 'running', s.name",
	searched: "s.name, s.type, k.name, h.status, h.error, " + searchedBadges,
}.where("s.parent_id IS NULL")

const sourceNeedsAttention = "(x.schema_outdated OR h.status <> 'running' OR h.error IS NOT NULL)"

var sourceColumns = []column{
	{"Source", sourceLink("id", "name")}, {"Schema", schemaOf}, {"Changes", countOf("changes")}, {"Type", textOf("type")},
	{"Cluster", textOf("cluster")}, {"Status", statusOf}, {"Checked", timeOf("schema_checked_at")},
}

var subsourceQuery = query{
	columns: "s.id, s.name, s.upstream_name, s.parent_id, p.name AS source, x.schema_outdated, c.changes, c.breaking",
	from: `mz_catalog.mz_sources s
JOIN mz_catalog.mz_sources p ON p.id = s.parent_id
JOIN mz_internal.mz_source_statistics x ON x.id = s.id
LEFT JOIN (SELECT id, count(*) AS changes, bool_or(severity = 'breaking') AS breaking
           FROM mz_internal.mz_source_schema_changes GROUP BY id) c ON c.id = s.id`,
	order:    "c.breaking DESC NULLS LAST, p.name, s.upstream_name, s.id",
	searched: "s.name, s.upstream_name, p.name, " + searchedBadges,
}

var subsourceColumns = []column{
	{"Subsource", sourceLink("id", "name")}, {"Schema", schemaOf}, {"Changes", countOf("changes")},
	{"Upstream", codeOf("upstream_name")}, {"Source", sourceLink("parent_id", "source")},
}

func sourceLink(id, name string) func(row) cell {
	return func(r row) cell { return cell{Text: r[name], Link: "/sources/" + url.PathEscape(r[id])} }
}

func schemaOf(r row) cell {
	switch {
	case r["schema_outdated"] == "":
		return cell{Badges: badges("no baseline")}
	case r.Bool("breaking"):
		return cell{Badges: badges("outdated", "breaking")}
	case r.Bool("schema_outdated"):
		return cell{Badges: badges("outdated")}
	}
	return cell{Badges: badges("current")}
}

func sourceList(p *page) {
	p.Title, p.Lead = "Sources", "Whether each upstream's schema is still the baseline that its readers were built on."
	sources, subsources, empty := sourceQuery, subsourceQuery, "There are no sources. CREATE SOURCE makes one."
	if p.choose("Show", "show", option{"", "All"}, option{"attention", "Needing attention"}) != "" {
		sources, subsources, empty = sources.where(sourceNeedsAttention), subsources.where("x.schema_outdated"), "No source is outdated or failing."
	}
	p.addList(list{id: "sources", title: "Sources", empty: empty, query: sources, columns: sourceColumns})
	p.addList(list{id: "subsources", title: "Subsources", note: "The tables and topics of those sources.", query: subsources, columns: subsourceColumns})
}

var oneSource = query{
	columns: `s.name, s.type, s.parent_id, p.name AS source, s.upstream_name, s.check_interval, s.create_sql,
       h.status, h.error, h.details->>'hint' AS hint, x.schema_outdated, x.schema_checked_at, x.schema_fingerprint,
       EXISTS (SELECT FROM mz_internal.mz_source_schema_changes c
               WHERE c.severity = 'breaking' AND (c.id = s.id OR s.parent_id IS NULL AND c.source = s.name)) AS breaking`,
	from: `mz_catalog.mz_sources s
JOIN mz_internal.mz_source_statistics x ON x.id = s.id
JOIN mz_internal.mz_source_statuses h ON h.id = s.id
LEFT JOIN mz_catalog.mz_sources p ON p.id = s.parent_id`,
}

func sourceDetail(p *page) {
	id := p.request.PathValue("id")
	about := oneSource.where("s.id = ?", id).all()
	s := p.first(about)
	if s == nil {
		p.notFound("No source or subsource has this id. It may have been dropped.")
		return
	}
	p.Title, p.Badges = s["name"], schemaOf(s).Badges
	p.addFacts("about", "", about,
		fact{"Type", textOf("type")(s)}, fact{"Source", sourceLink("parent_id", "source")(s)}, fact{"Upstream", codeOf("upstream_name")(s)},
		fact{"Status", cell{Badges: badges(s["status"]), Note: joined(". ", s["error"], s["hint"])}},
		fact{"Checked", timeOf("schema_checked_at")(s)}, fact{"Check interval", textOf("check_interval")(s)},
		fact{"Fingerprint", codeOf("schema_fingerprint")(s)}, fact{"Definition", codeOf("create_sql")(s)})

	changes, history := changeQuery.where("source = ?", s["name"]), changeHistoryQuery.where("source = ?", s["name"])
	if s["parent_id"] != "" {
		changes, history = changeQuery.where("id = ?", id), changeHistoryQuery.where("id = ?", id)
	}
	p.addList(list{
		id: "changes", title: "Before and after", empty: "No difference from the baseline is known.",
		note:  "Once its readers are ready, ALTER SOURCE … ACCEPT SCHEMA makes what is upstream the baseline.",
		query: changes, columns: append(diffColumns(), column{"Detected", timeOf("detected_at")}),
	})
	p.addList(list{id: "subsources", title: "Subsources", query: subsourceQuery.where("s.parent_id = ?", id), columns: subsourceColumns[:4]})
	p.addList(list{
		id: "history", title: "Past changes", empty: "No change has been accepted or reverted.", rows: briefRows, query: history,
		columns: append(diffColumns(), column{"Detected", timeOf("detected_at")}, column{"Ended", timeOf("resolved_at")},
			column{"How", func(r row) cell { return cell{Badges: badges(r["resolution"]), Note: r["resolved_by"]} }}),
	})
	p.addList(list{
		id: "baseline", title: "Columns of the baseline", query: baselineQuery.where("id = ?", id),
		columns: []column{{"Column", func(r row) cell { return cell{Text: r["name"], Badges: badges(r["part"]), Style: asCode} }},
			{"Type", codeOf("type")}, {"Nullable", textOf("nullable")}},
	})
	p.addList(list{
		id: "statuses", title: "Status history", rows: briefRows, query: statusHistoryQuery.where("source_id = ?", cmp.Or(s["parent_id"], id)),
		columns: []column{{"When", timeOf("occurred_at")}, {"Status", statusOf}},
	})
}

var (
	changeQuery = query{
		columns:  "object, column_name, kind, severity, old_value, new_value, detected_at",
		from:     "mz_internal.mz_source_schema_changes",
		order:    "severity <> 'breaking', object, column_name, kind, old_value, new_value",
		searched: "object, column_name, kind, severity, old_value, new_value",
	}
	changeHistoryQuery = query{
		columns:  changeQuery.columns + ", resolved_at, resolution, resolved_by",
		from:     "mz_internal.mz_source_schema_history",
		order:    "resolved_at DESC, " + changeQuery.order,
		searched: changeQuery.searched + ", resolution, resolved_by",
	}.where("resolved_at IS NOT NULL")
	baselineQuery = query{
		columns: "part, name, type, CASE WHEN nullable THEN 'yes' ELSE 'no' END AS nullable",
		from:    "mz_catalog.mz_columns", order: "part, position, name", searched: "part, name, type",
	}
	statusHistoryQuery = query{
		columns: "occurred_at, status, error",
		from:    "mz_internal.mz_source_status_history", order: "occurred_at DESC, status", searched: "status, error",
	}
)

func diffColumns() []column {
	return []column{
		{"Change", func(r row) cell { return cell{Text: spaced(r["kind"]), Note: r["object"]} }},
		{"Before", diffSide("old_value", asRemoved)}, {"After", diffSide("new_value", asAdded)}, {"Severity", badgeOf("severity")},
	}
}

// diffSide writes one side of a change as a line of a schema: the column, and what is said of it.
func diffSide(value string, side style) func(row) cell {
	return func(r row) cell {
		switch {
		case r[value] == "":
			return cell{}
		case r["kind"] == "column_renamed":
			return cell{Text: r[value], Style: side}
		case r["kind"] == "column_reordered":
			return cell{Text: r["column_name"] + " at position " + r[value], Style: side}
		}
		return cell{Text: joined(" ", r["column_name"], r[value]), Style: side}
	}
}
