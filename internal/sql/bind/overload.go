package bind

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// A candidate is an overload as it would take a given call.
type candidate struct {
	function *fn.Function
	// args has the declared type for each of the call's arguments.
	args []*types.Type
	// positions has the function's argument for each of the call's, when the call names some.
	positions []int
	// spread is set when the call spells out a variadic argument.
	spread bool
	// tied is set when another overload would take the call in just the same way.
	tied bool
}

// accepts reports whether arguments of the actual types convert implicitly to the declared ones.
func (b *binder) accepts(actual, declared []*types.Type) bool {
	polymorphic := false
	for i, t := range declared {
		switch {
		case isPolymorphic(t):
			polymorphic = true
		case t != types.Any && !b.canCoerce(actual[i], t):
			return false
		}
	}
	if !polymorphic {
		return true
	}
	_, consistent := b.deduce(actual, declared)
	return consistent
}

// choose narrows candidates down by the steps in the chapter "Type Conversion" of PostgreSQL's manual. It returns none
// if none fits, and several if the call is ambiguous. It reuses the slice.
func (b *binder) choose(actual []*types.Type, candidates []candidate) []candidate {
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return !b.accepts(actual, c.args) })
	candidates = keepBest(candidates, actual, func(given, declared *types.Type) bool { return given.OID == declared.OID })
	candidates = keepBest(candidates, actual, func(given, declared *types.Type) bool {
		return given.OID == declared.OID || (declared.Preferred && declared.Category == given.Category)
	})
	if len(candidates) <= 1 || !slices.Contains(actual, types.Unknown) {
		return candidates
	}
	if candidates = byUnknownCategories(candidates, actual); len(candidates) == 1 {
		return candidates
	}
	return b.byKnownType(candidates, actual)
}

// keepBest keeps the candidates with the most arguments of known type that match.
func keepBest(candidates []candidate, actual []*types.Type, matches func(given, declared *types.Type) bool) []candidate {
	kept, best := candidates[:0], 0
	for _, c := range candidates {
		score := 0
		for i, t := range actual {
			if t != types.Unknown && matches(t, c.args[i]) {
				score++
			}
		}
		if score > best {
			kept, best = kept[:0], score
		}
		if score == best {
			kept = append(kept, c)
		}
	}
	return kept
}

// byUnknownCategories guesses a category for each unknown argument: string if any candidate takes one there, or else
// the one that all agree on. It keeps the candidates that take that category, and its preferred type if any does.
func byUnknownCategories(candidates []candidate, actual []*types.Type) []candidate {
	kept := slices.Clone(candidates)
	for i, t := range actual {
		if t != types.Unknown {
			continue
		}
		category := candidates[0].args[i].Category
		if slices.ContainsFunc(candidates, func(c candidate) bool { return c.args[i].Category == types.CategoryString }) {
			category = types.CategoryString
		} else if slices.ContainsFunc(candidates, func(c candidate) bool { return c.args[i].Category != category }) {
			return candidates
		}
		preferred := slices.ContainsFunc(candidates, func(c candidate) bool { return c.args[i].Category == category && c.args[i].Preferred })
		kept = slices.DeleteFunc(kept, func(c candidate) bool {
			return c.args[i].Category != category || (preferred && !c.args[i].Preferred)
		})
	}
	if len(kept) == 0 {
		return candidates
	}
	return kept
}

// byKnownType is the last resort: if all known arguments have one type, the unknown ones are taken to have it too.
func (b *binder) byKnownType(candidates []candidate, actual []*types.Type) []candidate {
	known := types.Unknown
	for _, t := range actual {
		switch {
		case t == types.Unknown:
		case known == types.Unknown:
			known = t
		case known.OID != t.OID:
			return candidates
		}
	}
	assumed := slices.Repeat([]*types.Type{known}, len(actual))
	kept := slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return !b.accepts(assumed, c.args) })
	if len(kept) != 1 {
		return candidates
	}
	return kept
}

func sameOIDs(a, b []*types.Type) bool {
	return slices.EqualFunc(a, b, func(x, y *types.Type) bool { return x.OID == y.OID })
}

// coerceArg converts an argument that resolution has accepted for a type.
func (b *binder) coerceArg(o operand, declared *types.Type) operand {
	if declared != types.Any {
		o, _ = b.tryCoerce(o, declared, fn.Implicit)
	}
	return o
}
