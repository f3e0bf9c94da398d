package console

var totals = statement{sql: `SELECT * FROM
  (SELECT count(*) AS sources,
          count(*) FILTER (WHERE x.schema_outdated) AS outdated,
          count(*) FILTER (WHERE h.status IN ('stalled', 'paused')) AS unchecked
   FROM mz_internal.mz_source_statuses h JOIN mz_internal.mz_source_statistics x USING (id)
   WHERE h.type <> 'subsource') s,
  (SELECT count(DISTINCT source) AS breaking FROM mz_internal.mz_source_schema_changes WHERE severity = 'breaking') c,
  (SELECT count(*) AS topologies, count(*) FILTER (WHERE status <> 'running') AS unobserved FROM conformance.topologies) t,
  (SELECT count(*) AS objects FROM conformance.objects) o,
  (SELECT count(*) FILTER (WHERE outlook IN ('never', 'blocked', 'manual')) AS stuck,
          count(*) FILTER (WHERE outlook = 'unknown') AS unknown,
          count(*) FILTER (WHERE outlook = 'wait') AS waiting
   FROM conformance.advice WHERE variant = 'both' AND object IS NOT NULL) a,
  (SELECT count(error) + sum(cardinality(warnings)) AS sync_problems FROM mz_internal.mz_system_parameter_sync) p`}

func overview(p *page) {
	t := p.first(totals)
	var unknown string
	if n := t.Int("unknown"); n > 0 {
		unknown = "; " + number(n).String() + " unknown"
	}
	tiles := []tile{
		{number(t.Int("outdated")), "Outdated sources", "of " + number(t.Int("sources")).String() + "; " + number(t.Int("breaking")).String() + " breaking",
			"/sources?show=attention", bad},
		{number(t.Int("unchecked") + t.Int("unobserved")), "Not being observed",
			counted(t.Int("unchecked"), "source", "sources") + ", " + counted(t.Int("unobserved"), "topology", "topologies"), "/sources?show=attention", bad},
		{number(t.Int("stuck")), "Waiting will not fix", "of " + counted(t.Int("objects"), "placed object", "placed objects") + unknown, "#offenders", bad},
		{number(t.Int("waiting")), "Waiting may fix", "the system repairs itself", "#offenders", calm},
		{number(t.Int("sync_problems")), "Parameter problems", "sync errors and warnings", "/parameters", warning},
	}
	if t.Int("breaking") == 0 {
		tiles[0].Tone = warning
	}
	if t.Int("unchecked") == 0 {
		tiles[1].Link = "/conformance"
	}
	p.Title, p.Lead = "Overview", "Where your data infrastructure differs from what you declared."
	if t.Int("sources")+t.Int("topologies") == 0 {
		p.Lead = "Nothing is watched yet. Connect with psql, and run CREATE SOURCE or CREATE TOPOLOGY."
	}
	p.add(&section{ID: "totals", Tiles: tiles, SQL: totals.shown()})

	p.addList(list{
		id: "sources", title: "Sources that need attention", empty: "No source is outdated or failing.", rows: briefRows,
		query: sourceQuery.where(sourceNeedsAttention), columns: sourceColumns,
	})
	p.addList(list{
		id: "topologies", title: "Topologies without a current report", rows: briefRows,
		query: topologyQuery.where("t.status <> 'running'"), columns: topologyColumns(bounded),
	})
	offenders := offenderList("both", "")
	offenders.rows, offenders.note = briefRows, "In either variant, worst first."
	p.addList(offenders)
	p.addList(syncProblems)
}
