package file

import (
	"fmt"
	"slices"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
)

// A rangeEntry is a range as the file gives it.
type rangeEntry struct {
	conformance.Range
	leaseholder int64
	leased      bool
}

var rangeFields = record[rangeEntry]{
	required("id", readInt, func(r *rangeEntry) *int64 { return &r.ID }),
	required("start", readKey, func(r *rangeEntry) *string { return &r.Start }),
	required("end", readKey, func(r *rangeEntry) *string { return &r.End }),
	{name: "voters", required: true, read: readReplicas(conformance.Voter)},
	{name: "non_voters", read: readReplicas(conformance.NonVoter)},
	{name: "learners", read: readReplicas(conformance.Learner)},
	{name: "incoming", read: readReplicas(conformance.Incoming)},
	{name: "outgoing", read: readReplicas(conformance.Outgoing)},
	{name: "leaseholder", read: func(c cursor, r *rangeEntry) (err error) {
		r.leaseholder, err = readInt(c)
		r.leased = true
		return err
	}},
}

func readReplicas(role conformance.Role) func(cursor, *rangeEntry) error {
	return func(c cursor, r *rangeEntry) error {
		return readList(c, 0, func() error {
			store, err := readInt(c)
			if r.Replicas = append(r.Replicas, conformance.Replica{Store: store, Role: role}); len(r.Replicas) > observed.MaxReplicas {
				return fmt.Errorf("a range may have at most %d replicas", observed.MaxReplicas)
			}
			return err
		})
	}
}

func readRange(c cursor, d *document) (conformance.Range, error) {
	const replicasPerBlock = 16 * observed.MaxReplicas
	if cap(d.replicas) <= observed.MaxReplicas {
		d.replicas = make([]conformance.Replica, 0, replicasPerBlock)
	}
	r := &d.entry
	*r = rangeEntry{Range: conformance.Range{Replicas: d.replicas}}
	if err := rangeFields.read(c, r); err != nil {
		return conformance.Range{}, err
	}
	d.replicas, r.Replicas = r.Replicas[len(r.Replicas):], slices.Clip(r.Replicas)
	if r.leased {
		i := slices.IndexFunc(r.Replicas, func(replica conformance.Replica) bool { return replica.Store == r.leaseholder })
		if i < 0 {
			return conformance.Range{}, fmt.Errorf("the leaseholder, store %d, holds no replica of range %d", r.leaseholder, r.ID)
		}
		r.Replicas[i].Leaseholder = true
	}
	return r.Range, nil
}
