package ledger

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"time"

	"github.com/plumbline-db/plumbline/internal/placement/report"
	"github.com/plumbline-db/plumbline/internal/placement/verdict"
)

// An Offender is an object that is not ok.
type Offender struct {
	TopologyID string     `json:"topology_id"`
	Name       Name       `json:"name"`
	Outlooks   Outlooks   `json:"outlooks"`
	Since      time.Time  `json:"since"`
	Sightings  []Sighting `json:"sightings,omitempty"`
}

// Outlooks are an object's outlooks in both variants.
type Outlooks struct {
	Requested string `json:"requested"`
	Bounded   string `json:"bounded"`
}

// A Sighting lists the ranges in which one kind of violation was first seen at one time, and has been seen ever since.
// Violations come in bursts, so a million of them take about as many bytes.
type Sighting struct {
	Variant string    `json:"variant"`
	Kind    string    `json:"kind"`
	At      time.Time `json:"at"`
	// Ranges holds their ids in rising order, each as a signed varint of its difference from the one before.
	Ranges []byte `json:"ranges"`
}

func (s Sighting) equal(other Sighting) bool {
	return s.Variant == other.Variant && s.Kind == other.Kind && s.At.Equal(other.At) && bytes.Equal(s.Ranges, other.Ranges)
}

// A dater carries the times at which violations were first seen from one report to the next. It only keeps memory
// between objects.
type dater struct {
	current [verdict.VariantCount][verdict.KindCount][]seen
	earlier []seen
}

type seen struct {
	rangeID, at int64
	verdict     uint32
}

func byRange(a, b seen) int { return cmp.Compare(a.rangeID, b.rangeID) }

// date fills in firstSeen for an object's verdicts, and returns them as sightings.
func (d *dater) date(r *report.Report, o *report.Object, before []Sighting, now time.Time, firstSeen []int64) (after []Sighting) {
	for _, i := range o.Verdicts {
		v := r.Verdicts[i]
		list := &d.current[v.Variant][v.Kind]
		*list = append(*list, seen{rangeID: r.System.Ranges.ID(int(v.Range)), at: now.UnixMicro(), verdict: i})
	}
	for variant := range verdict.VariantCount {
		for kind := range verdict.KindCount {
			list, class := d.current[variant][kind], Sighting{Variant: variant.String(), Kind: kind.String()}
			if len(list) == 0 {
				continue
			}
			d.backdate(list, class, before)
			for _, s := range list {
				firstSeen[s.verdict] = s.at
			}
			after, d.current[variant][kind] = appendSightings(after, class, list), list[:0]
		}
	}
	return after
}

// backdate gives each entry the time of the earlier sighting of its class that has its range, if there is one.
func (d *dater) backdate(list []seen, class Sighting, before []Sighting) {
	d.earlier = d.earlier[:0]
	for _, s := range before {
		if s.Variant != class.Variant || s.Kind != class.Kind {
			continue
		}
		var id int64
		for rest := s.Ranges; len(rest) > 0; {
			step, size := binary.Varint(rest)
			if size <= 0 {
				break
			}
			id, rest = id+step, rest[size:]
			d.earlier = append(d.earlier, seen{rangeID: id, at: s.At.UnixMicro()})
		}
	}
	slices.SortFunc(d.earlier, byRange)
	for i := range list {
		if j, found := slices.BinarySearchFunc(d.earlier, list[i], byRange); found {
			list[i].at = d.earlier[j].at
		}
	}
}

func appendSightings(sightings []Sighting, class Sighting, list []seen) []Sighting {
	slices.SortFunc(list, func(a, b seen) int { return cmp.Or(cmp.Compare(a.at, b.at), byRange(a, b)) })
	var previous int64
	for i, s := range list {
		if i == 0 || s.at != list[i-1].at {
			class.At, previous = time.UnixMicro(s.at).UTC(), 0
			sightings = append(sightings, class)
		}
		last := &sightings[len(sightings)-1]
		last.Ranges, previous = binary.AppendVarint(last.Ranges, s.rangeID-previous), s.rangeID
	}
	return sightings
}
