package verdict

import (
	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
)

// Localities finds the localities whose loss would stop a range. It is not safe for concurrent use.
type Localities struct {
	// Names are all prefixes of all stores' localities, such as "region=oslo" and "region=oslo,zone=o1".
	Names []string

	sys *observed.System
	// prefixes has, for each store, the positions in Names of its prefixes.
	prefixes [][]int32
	// inside counts a range's healthy voters in each locality, and is zero between calls.
	inside []loss
}

type loss struct {
	oldHalf, newHalf int
	lease            bool
}

// NewLocalities numbers the localities of a system's stores.
func NewLocalities(sys *observed.System) *Localities {
	l := &Localities{sys: sys, prefixes: make([][]int32, len(sys.Stores))}
	numbers := map[string]int32{}
	for i, store := range sys.Stores {
		for depth := range store.Locality {
			name := store.Locality[:depth+1].String()
			if _, seen := numbers[name]; !seen {
				numbers[name] = int32(len(l.Names))
				l.Names = append(l.Names, name)
			}
			l.prefixes[i] = append(l.prefixes[i], numbers[name])
		}
	}
	l.inside = make([]loss, len(l.Names))
	return l
}

// Critical appends the positions in Names of the localities without which a range could take no writes. A range that
// can take none already has no critical locality.
func (l *Localities) Critical(critical []int32, i int) []int32 {
	c := takeCensus(l.sys, i)
	if !c.available {
		return critical
	}
	for _, r := range c.replicas {
		if healthy(l.sys, r) {
			l.count(r, c.leased && r == c.lease)
		}
	}
	for _, r := range c.replicas {
		for _, locality := range l.prefixes[r.Store] {
			if lost := l.inside[locality]; lost != (loss{}) && !l.survives(i, &c, lost) {
				critical = append(critical, locality)
			}
			l.inside[locality] = loss{}
		}
	}
	return critical
}

func (l *Localities) count(r observed.Replica, lease bool) {
	for _, locality := range l.prefixes[r.Store] {
		lost := &l.inside[locality]
		if inOldHalf(r.Role) {
			lost.oldHalf++
		}
		if inNewHalf(r.Role) {
			lost.newHalf++
		}
		lost.lease = lost.lease || lease
	}
}

func (l *Localities) survives(i int, c *census, lost loss) bool {
	oldHalf := tally{all: c.oldHalf.all, healthy: c.oldHalf.healthy - lost.oldHalf}
	newHalf := tally{all: c.newHalf.all, healthy: c.newHalf.healthy - lost.newHalf}
	switch {
	case l.sys.Availability == conformance.Majority:
		return newHalf.majority() && (oldHalf.all == 0 || oldHalf.majority())
	case l.sys.Availability == conformance.FixedLeader && lost.lease:
		return false
	}
	return newHalf.healthy >= max(l.sys.Ranges.MinVoters(i), 1)
}
