package console

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/placement/zone"
)

// ofObject narrows a query to the object that the page's address names.
func (p *page) ofObject(q query) query {
	for _, name := range nameColumns {
		if value := p.params.Get(name); value != "" {
			q = q.where(name+" = ?", value)
		} else {
			q = q.where(name + " IS NULL")
		}
	}
	return q
}

func objectDetail(p *page) {
	about := p.ofObject(query{
		columns: names + ",\n       ranges, requested_outlook, bounded_outlook, clamped, violating_since, observed_at", from: "conformance.objects",
	}).all()
	o := p.first(about)
	if o == nil {
		p.notFound("No current report has this object. It may have been dropped, or its topology may not have been observed yet.")
		return
	}
	if p.params.Get("variant") != bounded && o["bounded_outlook"] == "ok" && o["requested_outlook"] != "ok" {
		p.params.Set("variant", requested) // the only one with something to show
	}
	variant := p.chooseVariant()
	p.Title, p.Lead, p.Badges = objectLabel(o), variantLeads[variant], badges(o[variant+"_outlook"], clampedOf(o))
	p.addFacts("about", "", about,
		fact{"Topology", textOf("topology")(o)}, fact{"Tenant", textOf("tenant")(o)}, fact{"Ranges", countOf("ranges")(o)},
		fact{"Within bounds", badgeOf("bounded_outlook")(o)}, fact{"As requested", badgeOf("requested_outlook")(o)},
		fact{"Violating since", timeOf("violating_since")(o)}, fact{"Observed", timeOf("observed_at")(o)})

	for _, l := range []list{replicaList, violationList} {
		l.query = p.ofObject(l.query).where("variant = ?", variant)
		p.addList(l)
	}
	for _, l := range []list{excessList, outlookHistoryList} {
		l.query = p.ofObject(l.query)
		p.addList(l)
	}
	p.addConfig()
}

var replicaList = list{
	id: "replicas", title: "Replicas per region", note: "For each range. Where ranges differ, the dots show the one with the fewest.",
	query: query{
		columns: "place, field, wanted, fewest, most, fewest_healthy", from: "conformance.replica_counts",
		order: "place NULLS FIRST, field", searched: "place, field",
	},
	columns: []column{
		{"Place", func(r row) cell {
			if r["place"] == "" {
				return cell{Text: "Anywhere"}
			}
			return codeOf("place")(r)
		}},
		{"Asked by", codeOf("field")}, {"Wanted", countOf("wanted")}, {"Found", foundOf}, {"Replicas", pipsOf}, {"State", tallyStateOf},
	},
}

func foundOf(r row) cell {
	c := cell{Text: r["fewest"]}
	if r["most"] != r["fewest"] {
		c.Text += " to " + r["most"]
	}
	if r["fewest_healthy"] != r["fewest"] {
		c.Note = r["fewest_healthy"] + " healthy"
	}
	return c
}

func pipsOf(r row) cell {
	const maxPips = 15
	healthy, found := min(r.Int("fewest_healthy"), maxPips), min(r.Int("fewest"), maxPips)
	missing := max(min(r.Int("wanted"), maxPips)-found, 0)
	return cell{Pips: slices.Concat(
		slices.Repeat([]string{"healthy"}, healthy), slices.Repeat([]string{"unhealthy"}, found-healthy), slices.Repeat([]string{"missing"}, missing))}
}

func tallyStateOf(r row) cell {
	state := "met"
	switch wanted := r.Int("wanted"); {
	case r["wanted"] == "":
		state = ""
	case r.Int("fewest") < wanted:
		state = "too few"
	case r.Int("fewest_healthy") < wanted:
		state = "unhealthy"
	case r["place"] == "" && r.Int("most") > wanted:
		state = "too many"
	}
	return cell{Badges: badges(state)}
}

var violationList = list{
	id: "violations", title: "Violations by range", empty: "No range has a violation in this variant.", rows: briefRows,
	query: query{
		columns: "range_id, kind, outlook, cause, detail, remedy, first_seen_at", from: "conformance.violations",
		order: worstFirst + ", range_id, kind", searched: "range_id, kind, outlook, cause, detail, remedy",
	},
	columns: []column{
		{"Range", textOf("range_id")}, {"Kind", func(r row) cell { return cell{Text: spaced(r["kind"])} }},
		{"Outlook", func(r row) cell { return cell{Badges: badges(r["outlook"], r["cause"])} }},
		{"Problem and remedy", proseOf("detail", "remedy")}, {"First seen", timeOf("first_seen_at")},
	},
}

var excessList = list{
	id: "bounds", title: "Out of the tenant's bounds",
	query:   query{columns: "field, requested, bound, clamped", from: "conformance.bounds_violations", order: "field", searched: "field, requested, bound, clamped"},
	columns: []column{{"Field", codeOf("field")}, {"Requested", codeOf("requested")}, {"Allowed", codeOf("bound")}, {"Clamped to", codeOf("clamped")}},
}

var outlookHistoryList = list{
	id: "history", title: "Changes of outlook", rows: briefRows,
	query: query{
		columns: "occurred_at, bounded_outlook, requested_outlook, detail", from: "conformance.history",
		order: "report_id DESC", searched: "bounded_outlook, requested_outlook, detail",
	},
	columns: []column{
		{"When", timeOf("occurred_at")}, {"Within bounds", badgeOf("bounded_outlook")}, {"As requested", badgeOf("requested_outlook")},
		{"Problem", proseOf("detail", "")},
	},
}

var placementFields = []zone.Field{zone.NumReplicas, zone.NumVoters, zone.Constraints, zone.VoterConstraints, zone.LeasePreferences, zone.Residency}

// addConfig shows the fields that some zone sets, and the number of replicas in any case. All of an object's spans have the same.
func (p *page) addConfig() {
	var columns string
	for _, field := range placementFields {
		columns = joined(",\n       ", columns, field.String()+", "+field.String()+"_from")
	}
	config := p.ofObject(query{columns: columns, from: "conformance.span_configs", order: "start_key"}).window(0, 1)
	r := p.first(config)
	if r == nil {
		return
	}
	var facts []fact
	for _, field := range placementFields {
		if name := field.String(); r[name+"_from"] != "" {
			facts = append(facts, fact{name, cell{Text: r[name], Style: asCode, Note: "from " + r[name+"_from"]}})
		} else if field == zone.NumReplicas {
			facts = append(facts, fact{name, cell{Text: r[name], Style: asCode, Note: "by default"}})
		}
	}
	p.addFacts("config", "Requested config", config, facts...)
}
