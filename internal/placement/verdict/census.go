package verdict

import (
	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
)

// A tally counts some replicas, and those of them that are healthy.
type tally struct{ all, healthy int }

func (t *tally) add(healthy bool) {
	t.all++
	if healthy {
		t.healthy++
	}
}

func (t tally) majority() bool { return t.healthy > t.all/2 }

// A census is what can be said of a range without its config.
type census struct {
	replicas []observed.Replica
	// Outside a change of members both halves are the same voters. Learners are in neither.
	oldHalf, newHalf, nonVoters tally
	lease                       observed.Replica
	leased, leaseHealthy        bool
	available                   bool
	// undescribed and unplaced say that a replica is on a store that is not described, or that has no locality.
	undescribed, unplaced bool
}

func inOldHalf(role conformance.Role) bool {
	return role == conformance.Voter || role == conformance.Outgoing
}

func inNewHalf(role conformance.Role) bool {
	return role == conformance.Voter || role == conformance.Incoming
}

func healthy(sys *observed.System, r observed.Replica) bool {
	return sys.Stores[r.Store].Live && !r.Lagging
}

func takeCensus(sys *observed.System, i int) census {
	c := census{replicas: sys.Ranges.Replicas(i)}
	for _, r := range c.replicas {
		store, ok := &sys.Stores[r.Store], healthy(sys, r)
		c.undescribed = c.undescribed || !store.Described
		c.unplaced = c.unplaced || len(store.Locality) == 0
		if inOldHalf(r.Role) {
			c.oldHalf.add(ok)
		}
		if inNewHalf(r.Role) {
			c.newHalf.add(ok)
		}
		if r.Role == conformance.NonVoter {
			c.nonVoters.add(ok)
		}
	}
	c.lease, c.leased = sys.Ranges.Leaseholder(i)
	c.leaseHealthy = c.leased && healthy(sys, c.lease)
	if sys.Availability == conformance.Majority {
		c.available = c.newHalf.majority() && (c.oldHalf.all == 0 || c.oldHalf.majority())
	} else {
		c.available = c.leaseHealthy && c.newHalf.healthy >= sys.Ranges.MinVoters(i)
	}
	return c
}

// fewestHealthy and mostVoters take the worse half.
func (c *census) fewestHealthy() int { return min(c.oldHalf.healthy, c.newHalf.healthy) }
func (c *census) mostVoters() int    { return max(c.oldHalf.all, c.newHalf.all) }
