package console

import (
	"net/url"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
)

const (
	bounded   = "bounded"
	requested = "requested"

	// names are the columns that identify an object.
	names = "topology, tenant, database_name, schema_name, table_name, index_name, partition_name"
	// searchedNames has an object's name as the pages write it, but for quotes.
	searchedNames = `topology, tenant,
    concat(coalesce(nullif(concat_ws('.', database_name, schema_name, table_name), ''), '(keys of no object)'),
           '@' || index_name, ', partition ' || partition_name)`
	worstFirst = "array_position('{never,blocked,unknown,manual,wait}', outlook)"
)

var nameColumns = []string{"topology", "tenant", "database_name", "schema_name", "table_name", "index_name", "partition_name"}

// chooseVariant returns one of two constants, so its result may be part of a column's name.
func (p *page) chooseVariant() string {
	return p.choose("Variant", "variant", option{bounded, variantNames[bounded]}, option{requested, variantNames[requested]})
}

var variantNames = map[string]string{bounded: "Within bounds", requested: "As requested"}

var variantLeads = map[string]string{
	bounded:   "Judged against each config as its tenant's bounds clamp it, which is what the system works toward.",
	requested: "Judged against each config as its zones ask for it, with bounds ignored.",
}

func conformanceList(p *page) {
	variant, topology := p.chooseVariant(), p.params.Get("topology")
	p.Title, p.Lead = joined(" of ", "Conformance", topology), variantLeads[variant]
	topologies := topologyQuery.whereGiven("t.name", topology)
	topologies.order = "r." + variant + "_violating_ranges DESC NULLS LAST, t.name"
	worst := p.first(topologies.window(0, 1))
	if worst == nil && topology != "" {
		p.notFound("No topology has this name.")
		return
	}
	p.addChart(worst["name"], variant)
	p.addList(offenderList(variant, topology))
	p.addList(list{
		id: "conforming", title: "Placed as asked",
		query: query{
			columns: names + ", ranges, clamped", from: "conformance.objects", order: names,
			searched: searchedNames + ", 'ok', CASE WHEN clamped THEN 'clamped' END",
		}.
			where(variant+"_outlook = 'ok'").whereGiven("topology", topology),
		columns: []column{{"Object", objectLink(variant)}, {"Outlook", func(r row) cell { return cell{Badges: badges("ok", clampedOf(r))} }}, {"Ranges", countOf("ranges")}},
	})
	p.addList(list{
		id: "topologies", title: "Topologies", empty: "There are no topologies. CREATE TOPOLOGY makes one.", rows: briefRows,
		query: topologies, columns: topologyColumns(variant),
	})
	p.addList(list{
		id: "warnings", title: "Warnings", rows: briefRows,
		query: query{columns: names + ", kind, message", from: "conformance.warnings", order: names + ", kind, message", searched: searchedNames + ", kind, message"}.
			whereGiven("topology", topology),
		columns: []column{{"Topology", textOf("topology")}, {"About", func(r row) cell {
			return cell{Text: joined("@", joined(".", r["database_name"], r["schema_name"], r["table_name"]), r["index_name"]), Note: joined(", ", r["tenant"], r["partition_name"])}
		}}, {"Warning", proseOf("message", "kind")}},
	})
}

var topologyQuery = query{
	columns:  "t.name, t.type, t.status, t.error, t.observed_at, r.stores, r.ranges,\n       r.bounded_violating_ranges, r.requested_violating_ranges",
	from:     "conformance.topologies t\nLEFT JOIN conformance.reports r ON r.topology = t.name AND r.report_id = t.report_id",
	order:    "t.name",
	searched: "t.name, t.type, t.status, t.error",
}

func topologyColumns(variant string) []column {
	return []column{
		{"Topology", func(r row) cell {
			return cell{Text: r["name"], Link: "/conformance?" + url.Values{"topology": {r["name"]}, "variant": {variant}}.Encode()}
		}},
		{"Type", textOf("type")}, {"Status", statusOf}, {"Stores", countOf("stores")}, {"Ranges", countOf("ranges")},
		{"Violating", countOf(variant + "_violating_ranges")}, {"Observed", timeOf("observed_at")},
	}
}

// offenderList takes a variant of conformance.advice, and a topology or "" for all.
func offenderList(variant, topology string) list {
	return list{
		id: "offenders", title: "Not placed as asked", empty: "No report has a violation.",
		query: query{
			columns: names + ",\n       outlook, violating_ranges, violating_since, problem, remedy",
			from:    "conformance.advice", order: worstFirst + ", " + names, searched: searchedNames + ", outlook, problem, remedy",
		}.where("variant = ?", variant).where("object IS NOT NULL").whereGiven("topology", topology),
		columns: []column{
			{"Object", objectLink(variant)}, {"Outlook", badgeOf("outlook")}, {"Ranges", countOf("violating_ranges")},
			{"Problem and remedy", proseOf("problem", "remedy")}, {"Since", timeOf("violating_since")},
		},
	}
}

func objectLabel(r row) string {
	return zone.Label(conformance.Name{
		Tenant: r["tenant"], Database: r["database_name"], Schema: r["schema_name"], Table: r["table_name"], Index: r["index_name"], Partition: r["partition_name"],
	})
}

// objectLink leaves it to the object's page to pick a variant, if it is given neither.
func objectLink(variant string) func(row) cell {
	return func(r row) cell {
		params := url.Values{"variant": {variant}}
		for _, name := range nameColumns {
			if r[name] != "" {
				params.Set(name, r[name])
			}
		}
		place := r["topology"]
		if r["tenant"] != conformance.SystemTenant {
			place = joined(", tenant ", place, r["tenant"])
		}
		return cell{Text: objectLabel(r), Note: place, Link: "/conformance/object?" + params.Encode()}
	}
}

func clampedOf(r row) string {
	if r.Bool("clamped") {
		return "clamped"
	}
	return ""
}

// addChart adds nothing for a topology that has had no report.
func (p *page) addChart(topology, variant string) {
	reports := statement{`SELECT computed_at, bounded_violating_ranges, requested_violating_ranges
FROM conformance.reports
WHERE topology = $1
ORDER BY report_id`, []string{topology}}
	other := bounded
	if variant == bounded {
		other = requested
	}
	var samples []sample
	for _, r := range p.run(reports) {
		at, _ := parseTime(r["computed_at"])
		samples = append(samples, sample{at, r.Int(variant + "_violating_ranges"), r.Int(other + "_violating_ranges")})
	}
	if len(samples) > 0 {
		c := newChart(samples, p.ReadAt, variantNames[variant], variantNames[other])
		p.add(&section{ID: "chart", Title: "Violating ranges in " + topology, Note: c.Summary, Chart: c, SQL: reports.shown()})
	}
}
