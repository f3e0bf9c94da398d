package verdict

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/placement/fit"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
)

// A Result is immutable, and safe for concurrent use.
type Result struct {
	System *observed.System
	// Spans are those that were given, and then one that stands for all other keys.
	Spans []Span
	// Verdicts are ordered by range, span, variant and kind.
	Verdicts []Verdict
	// Covers has, for each span, the ranges that overlap it. The last span has Unowned instead.
	Covers []Cover
	// Unowned are the ranges that overlap none of the spans given.
	Unowned []uint32

	// compiled has an entry for each span.
	compiled []*compiledPolicy
}

// A Cover is the ranges at positions from First up to, but not including, Limit.
type Cover struct{ First, Limit uint32 }

type compiledPolicy struct {
	*Policy
	rules [VariantCount]*rule
	// clamped are the fields that bounds change. foreign are those whose values the system does not work toward.
	clamped zone.Fields
	foreign [VariantCount]zone.Fields
}

type judge struct {
	*Result
	fleet   *fit.Fleet
	matcher fit.Matcher
}

// Judge holds each range against the policy of every span that it overlaps, or against rest if there is none. The
// spans are sorted and disjoint.
func Judge(sys *observed.System, spans []Span, rest *Policy) *Result {
	all := append(slices.Clip(spans), Span{Policy: rest})
	j := judge{Result: &Result{System: sys, Spans: all, Covers: make([]Cover, len(all))}, fleet: fit.NewFleet(sys.Stores)}
	j.compile()
	first := 0
	for i := range sys.Ranges.Len() {
		keys := sys.Ranges.Span(i)
		for first < len(spans) && spans[first].EndsBy(keys.Start) {
			first++
		}
		c, s := takeCensus(sys, i), first
		for ; s < len(spans) && !keys.EndsBy(spans[s].Start); s++ {
			if j.Covers[s].Limit == 0 {
				j.Covers[s].First = uint32(i)
			}
			j.Covers[s].Limit = uint32(i + 1)
			j.judge(i, &c, s, first)
		}
		if s == first {
			j.Unowned = append(j.Unowned, uint32(i))
			j.judge(i, &c, len(spans), len(spans))
		}
	}
	return j.Result
}

func (j *judge) compile() {
	policies, rules := map[*Policy]*compiledPolicy{}, map[zone.Key]*rule{}
	j.compiled = make([]*compiledPolicy, len(j.Spans))
	for i, span := range j.Spans {
		p := policies[span.Policy]
		if p == nil {
			p = &compiledPolicy{Policy: span.Policy}
			p.clamped = p.Configs[Requested].Diff(&p.Configs[Bounded])
			for v := range VariantCount {
				config := &p.Configs[v]
				key := config.PlacementKey()
				if rules[key] == nil {
					rules[key] = compile(j.fleet, config)
				}
				p.rules[v], p.foreign[v] = rules[key], config.Diff(&p.Goal)
			}
			policies[span.Policy] = p
		}
		j.compiled[i] = p
	}
}

// A trial is the part of a range that lies in one span, in one variant.
type trial struct {
	*census
	variant Variant
	// policy is the span's, and leading is that of the range's first span, by which the system places all of it.
	policy, leading *compiledPolicy
	found           Kinds
}

func (j *judge) judge(i int, c *census, span, firstSpan int) {
	t := trial{census: c, policy: j.compiled[span], leading: j.compiled[firstSpan]}
	stale := j.stale(i, span) != nil
	var placement Kinds
	for t.variant = range VariantCount {
		if rule := t.policy.rules[t.variant]; t.variant == Requested || rule != t.policy.rules[Requested] {
			placement = rule.violations(j.System, c, &j.matcher)
		}
		t.found = placement
		t.found.addIf(NeedsSplit, t.splitFields(t.variant) != 0)
		t.found.addIf(NotReconciled, stale)
		for kind := Kind(0); t.found>>kind != 0; kind++ {
			if t.found.Has(kind) {
				j.record(Verdict{Range: uint32(i), Span: uint32(span), Variant: t.variant, Kind: kind, Reason: j.reason(&t, kind)})
			}
		}
	}
}

// record doubles the room when it runs out: append's smaller steps would copy millions of verdicts many times.
func (j *judge) record(v Verdict) {
	if len(j.Verdicts) == cap(j.Verdicts) {
		j.Verdicts = slices.Grow(j.Verdicts, len(j.Verdicts)+1)
	}
	j.Verdicts = append(j.Verdicts, v)
}

// splitFields are the fields in which the span differs from the one in which its range starts.
func (t *trial) splitFields(v Variant) zone.Fields {
	if t.policy == t.leading {
		return 0
	}
	return t.policy.Configs[v].Diff(&t.leading.Configs[v]) & zone.Native
}

// stale returns the first stale part of a span that a range overlaps, or nil.
func (r *Result) stale(i, span int) *Stale {
	parts := r.Spans[span].Stale
	if len(parts) == 0 {
		return nil
	}
	keys := r.System.Ranges.Span(i)
	first, _ := slices.BinarySearchFunc(parts, keys.Start, func(part Stale, start string) int {
		if part.EndsBy(start) {
			return -1
		}
		return 1
	})
	if first < len(parts) && parts[first].Overlaps(keys) {
		return &parts[first]
	}
	return nil
}
