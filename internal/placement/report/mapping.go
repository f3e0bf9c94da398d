package report

import (
	"iter"
	"slices"

	"github.com/plumbline-db/plumbline/internal/placement/verdict"
)

// attribute gives each verdict to its object. An object with several spans in one range keeps one verdict of a kind.
func (r *Report) attribute() {
	type progress struct {
		lastRange uint32
		seen      [verdict.VariantCount]verdict.Kinds
		verdicts  int
	}
	// Objects are told apart by their first span.
	states := make([]progress, len(r.owners))
	state := func(o *Object) *progress {
		if len(o.spans) == 0 {
			return &states[len(states)-1]
		}
		return &states[o.spans[0]]
	}
	r.Verdicts = slices.DeleteFunc(r.Verdicts, func(v verdict.Verdict) bool {
		s := state(r.owners[v.Span])
		if s.lastRange != v.Range {
			s.lastRange, s.seen = v.Range, [verdict.VariantCount]verdict.Kinds{}
		}
		if s.seen[v.Variant].Has(v.Kind) {
			return true
		}
		s.seen[v.Variant].Add(v.Kind)
		s.verdicts++
		return false
	})
	room := make([]uint32, len(r.Verdicts))
	for _, o := range r.Objects {
		n := state(o).verdicts
		o.Verdicts, room = room[:0:n], room[n:]
	}
	for i, v := range r.Verdicts {
		o := r.owners[v.Span]
		o.Verdicts = append(o.Verdicts, uint32(i))
		o.Outlooks[v.Variant] = max(o.Outlooks[v.Variant], v.Reason.Outlook())
	}
}

// ranges yields the positions of the ranges that hold an object's keys, each once.
func (r *Report) ranges(o *Object) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		if len(o.spans) == 0 {
			slices.Values(r.Unowned)(yield)
			return
		}
		var next uint32
		for _, span := range o.spans {
			cover := r.Covers[span]
			for next = max(next, cover.First); next < cover.Limit; next++ {
				if !yield(next) {
					return
				}
			}
		}
	}
}

// surveyRanges counts each object's ranges, and those of them that each locality could stop.
func (r *Report) surveyRanges() {
	localities := verdict.NewLocalities(r.System)
	atRisk := make([]int, len(localities.Names))
	var critical, touched []int32
	for _, o := range r.Objects {
		for i := range r.ranges(o) {
			o.Ranges++
			critical = localities.Critical(critical[:0], int(i))
			for _, locality := range critical {
				if atRisk[locality]++; atRisk[locality] == 1 {
					touched = append(touched, locality)
				}
			}
		}
		slices.Sort(touched)
		for _, locality := range touched {
			r.Critical = append(r.Critical, Critical{Object: o, Locality: localities.Names[locality], Ranges: atRisk[locality]})
			atRisk[locality] = 0
		}
		touched = touched[:0]
		if o.Ranges == 0 {
			o.Outlooks = [...]verdict.Outlook{verdict.Unknown, verdict.Unknown}
		}
	}
}

func (r *Report) count() {
	c := &r.Counts
	c.Stores, c.Ranges, c.Objects = len(r.System.Stores), r.System.Ranges.Len(), len(r.Objects)
	var current uint32
	var seen [verdict.VariantCount]verdict.Kinds
	for _, v := range r.Verdicts {
		if v.Range != current {
			current, seen = v.Range, [verdict.VariantCount]verdict.Kinds{}
		}
		if seen[v.Variant] == 0 {
			c.ViolatingRanges[v.Variant]++
		}
		if v.Variant == verdict.Bounded && !seen[v.Variant].Has(v.Kind) {
			c.RangesByKind[v.Kind]++
		}
		seen[v.Variant].Add(v.Kind)
	}
	for _, o := range r.Objects {
		for variant, outlook := range o.Outlooks {
			if outlook != verdict.OK {
				c.ViolatingObjects[variant]++
			}
		}
	}
}
