package cockroach

import (
	"cmp"
	"context"
	"slices"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
)

// The arrays and the leaseholder hold the ids of stores, not of nodes.
type rangeRow struct {
	ID                          int64
	Start, End                  []byte
	Voters, NonVoters, Learners []int64
	Leaseholder                 *int64
}

const rangeColumns = "SELECT range_id, start_key, end_key, voting_replicas, non_voting_replicas, learner_replicas, "

// readRanges keeps the ranges whose zones are known. It leaves out those of other tenants and of dropped tables, which
// would be held against a zone that is not theirs.
func (r *reader) readRanges(ctx context.Context) error {
	query := rangeColumns + "NULL::int8 FROM crdb_internal.ranges_no_leases"
	if r.wantsLeases() {
		query = rangeColumns + "lease_holder FROM crdb_internal.ranges"
	}
	tables := make([]observed.Span, 0, len(r.tables))
	for _, t := range r.tables {
		tables = append(tables, observed.Span{Start: t.Start, End: t.End})
	}
	slices.SortFunc(tables, func(a, b observed.Span) int { return cmp.Compare(a.Start, b.Start) })
	ofTenants := 0
	err := each(ctx, r, query, func(row rangeRow) error {
		switch keys := (observed.Span{Start: string(row.Start), End: string(row.End)}); {
		case overlapsAny(tables, keys), keys.Start < firstTableKey:
			r.Ranges = append(r.Ranges, conformance.Range{ID: row.ID, Start: keys.Start, End: keys.End, Replicas: row.replicas()})
		case keys.Start >= firstTenantKey:
			ofTenants++
		}
		return nil
	})
	if ofTenants > 0 {
		r.warn("ranges of secondary tenants are not judged, since their zones cannot be read from the system tenant: there are %d", ofTenants)
	}
	r.addNamedRanges()
	return err
}

func (r *reader) wantsLeases() bool {
	if r.leases != "" {
		return r.leases == "true"
	}
	return slices.ContainsFunc(r.Zones, func(z conformance.Zone) bool { return cmp.Or(z.Settings["lease_preferences"], "[]") != "[]" })
}

func overlapsAny(sorted []observed.Span, keys observed.Span) bool {
	i, _ := slices.BinarySearchFunc(sorted, keys.Start, func(s observed.Span, start string) int {
		if s.EndsBy(start) {
			return -1
		}
		return 1
	})
	return i < len(sorted) && sorted[i].Overlaps(keys)
}

// addNamedRanges adds the named spans in which a range starts. A cluster need not split at every one of their
// ends, and a sliver that rides in its neighbour's range is not waiting for a split.
func (r *reader) addNamedRanges() {
	for _, o := range namedRanges {
		if slices.ContainsFunc(r.Ranges, func(held conformance.Range) bool { return o.Start <= held.Start && held.Start < o.End }) {
			r.Objects = append(r.Objects, o)
		}
	}
}

func (row rangeRow) replicas() []conformance.Replica {
	var replicas []conformance.Replica
	for role, stores := range [...][]int64{conformance.Voter: row.Voters, conformance.NonVoter: row.NonVoters, conformance.Learner: row.Learners} {
		for _, store := range stores {
			leased := row.Leaseholder != nil && *row.Leaseholder == store
			replicas = append(replicas, conformance.Replica{Store: store, Role: conformance.Role(role), Leaseholder: leased})
		}
	}
	return replicas
}
