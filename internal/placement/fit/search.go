package fit

import (
	"cmp"
	"slices"
)

// searchBudget is how many candidates the searches for one prospect may look at. It is a count and not a time, so that
// the same facts always give the same answer.
const searchBudget = 4_000_000

// A search looks for a placement of one shape, with one replica on a node.
//
// Without voter constraints that is a bipartite matching of places to nodes. With them it is a three-way matching, for
// which no quick method is known. So the search matches the places of copies, and then makes one after another of them
// a voter's place too, repairing the matching each time and going back when it cannot.
type search struct {
	fleet   *Fleet
	atLeast Truth
	usable  Column
	copies  []demand
	voters  []demand
	matcher Matcher
	// pairs finds the matcher's group for a copy's and a voter's demand together. Copies' own groups come first.
	pairs  map[[2]int]int
	budget int
}

type demand struct {
	column Column
	count  int
	// choices is how many nodes could serve the demand.
	choices int
}

// fits reports whether the stores in view can hold a shape. It says Maybe only when the budget runs out.
func (f *Fleet) fits(sh shape, v view, budget *int) Truth {
	s := search{fleet: f, atLeast: v.atLeast, usable: f.usable(v, f.Any(sh.residency)), pairs: map[[2]int]int{}, budget: *budget}
	for _, term := range sh.copies {
		s.copies = append(s.copies, demand{column: f.All(term.Conjunction), count: term.Count})
	}
	for _, term := range sh.voters {
		// Any replica can be a voter of whom nothing is asked.
		if column := f.All(term.Conjunction); term.Count > 0 && len(term.Conjunction) > 0 {
			s.voters = append(s.voters, demand{column: column, count: term.Count, choices: len(f.nodesWith(v.atLeast, s.usable, column))})
		}
	}
	slices.SortStableFunc(s.voters, func(a, b demand) int { return cmp.Compare(a.choices, b.choices) })
	if !s.matchAlone(s.voters) || !s.matchAlone(s.copies) {
		return No
	}
	s.matcher.steps = 0
	answer := s.assign(0, 0, 0)
	*budget -= s.matcher.steps
	return answer
}

func (s *search) matchAlone(demands []demand) bool {
	s.matcher.Reset(len(s.fleet.nodes))
	for _, d := range demands {
		if !s.matcher.Take(s.addGroup(d.column), d.count) {
			return false
		}
	}
	return true
}

func (s *search) addGroup(columns ...Column) int {
	group := s.matcher.AddGroup()
	for _, node := range s.fleet.nodesWith(s.atLeast, append(columns, s.usable)...) {
		s.matcher.Accept(group, node)
	}
	return group
}

// assign fills the places of voters[voter] from the done'th on, and then those of the later demands. Places of one
// demand are alike, so it tries their copies in rising order only, from first.
func (s *search) assign(voter, done, first int) Truth {
	switch {
	case voter == len(s.voters):
		return Yes
	case done == s.voters[voter].count:
		return s.assign(voter+1, 0, 0)
	}
	for c := first; c < len(s.copies); c++ {
		if s.matcher.steps > s.budget {
			return Maybe
		}
		if s.copies[c].count == 0 {
			continue
		}
		pair := s.pair(c, voter)
		s.matcher.release(c)
		if s.matcher.Take(pair, 1) {
			s.copies[c].count--
			if answer := s.assign(voter, done+1, c); answer != No {
				return answer
			}
			s.copies[c].count++
			s.matcher.release(pair)
		}
		s.matcher.Take(c, 1) // cannot fail: it held before
	}
	return No
}

func (s *search) pair(c, voter int) int {
	group, ok := s.pairs[[2]int{c, voter}]
	if !ok {
		group = s.addGroup(s.copies[c].column, s.voters[voter].column)
		s.pairs[[2]int{c, voter}] = group
	}
	return group
}
