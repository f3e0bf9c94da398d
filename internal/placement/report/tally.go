package report

import (
	"math"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/constraint"
	"github.com/plumbline-db/plumbline/internal/placement/fit"
	"github.com/plumbline-db/plumbline/internal/placement/verdict"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
)

// A Tally counts the replicas that each of an object's ranges has in one place, learners apart. It is no verdict: a
// replica counts in every place that it is in.
type Tally struct {
	// Field is the field that asks for Wanted replicas in the place, or "" if none does.
	Field string
	// Place is written as constraints are, and is "" for anywhere.
	Place  string
	Wanted int
	// Fewest, Most and FewestHealthy are taken over the ranges.
	Fewest, Most, FewestHealthy int

	stores     fit.Column
	votersOnly bool
}

// A Teller makes the tallies of one report. One goroutine uses it at a time.
type Teller struct {
	report *Report
	fleet  *fit.Fleet
}

// NewTeller returns a Teller for the report.
func (r *Report) NewTeller() *Teller { return &Teller{r, fit.NewFleet(r.System.Stores)} }

// Tallies covers each place that the object's config names, and then each other region that holds a replica of it.
// A region is the widest tier of a locality. An object with no range has no tallies.
func (t *Teller) Tallies(o *Object, variant verdict.Variant) []Tally {
	if o.Ranges == 0 {
		return nil
	}
	tallies := t.asked(&o.Policy.Configs[variant])
	for _, region := range t.regions(o) {
		place := constraint.Conjunction{{Key: region.Key, Value: region.Value}}
		name := place.String()
		if !slices.ContainsFunc(tallies, func(t Tally) bool { return t.Place == name && !t.votersOnly }) {
			tallies = append(tallies, Tally{Place: name, stores: t.fleet.All(place)})
		}
	}
	for i := range tallies {
		t.count(o, &tallies[i])
	}
	return tallies
}

func (t *Teller) asked(c *zone.Config) []Tally {
	replicas := int(c.NumReplicas)
	tallies := []Tally{{Field: zone.NumReplicas.String(), Wanted: replicas, stores: t.fleet.All(nil)}}
	addTerms := func(field zone.Field, set constraint.Set, all int) {
		for _, term := range set.Terms() {
			if term.Count == 0 {
				term.Count = all
			}
			tallies = append(tallies, Tally{
				Field: field.String(), Place: term.Conjunction.String(), Wanted: term.Count,
				stores: t.fleet.All(term.Conjunction), votersOnly: field == zone.VoterConstraints,
			})
		}
	}
	if c.NumVoters != 0 {
		tallies = append(tallies, Tally{Field: zone.NumVoters.String(), Wanted: c.Voters(), stores: t.fleet.All(nil), votersOnly: true})
	}
	addTerms(zone.Constraints, c.Constraints, replicas)
	addTerms(zone.VoterConstraints, c.VoterConstraints, c.Voters())
	if len(c.Residency.Entries()) > 0 {
		tallies = append(tallies, Tally{Field: zone.Residency.String(), Place: c.Residency.String(), Wanted: replicas, stores: t.fleet.Any(c.Residency)})
	}
	return tallies
}

func (t *Teller) regions(o *Object) (regions []conformance.Tier) {
	sys := t.report.System
	for i := range t.report.ranges(o) {
		for _, replica := range sys.Ranges.Replicas(int(i)) {
			locality := sys.Stores[replica.Store].Locality
			if replica.Role != conformance.Learner && len(locality) > 0 && !slices.Contains(regions, locality[0]) {
				regions = append(regions, locality[0])
			}
		}
	}
	slices.SortFunc(regions, func(a, b conformance.Tier) int { return strings.Compare(a.Key+"="+a.Value, b.Key+"="+b.Value) })
	return regions
}

func (t *Teller) count(o *Object, tally *Tally) {
	sys := t.report.System
	tally.Fewest, tally.FewestHealthy = math.MaxInt, math.MaxInt
	for i := range t.report.ranges(o) {
		var found, healthy int
		for _, replica := range sys.Ranges.Replicas(int(i)) {
			votes := replica.Role == conformance.Voter || replica.Role == conformance.Incoming
			if replica.Role == conformance.Learner || tally.votersOnly && !votes || tally.stores[replica.Store] != fit.Yes {
				continue
			}
			found++
			if sys.Stores[replica.Store].Live && !replica.Lagging {
				healthy++
			}
		}
		tally.Fewest, tally.Most, tally.FewestHealthy = min(tally.Fewest, found), max(tally.Most, found), min(tally.FewestHealthy, healthy)
	}
}
