// Package constraint is the language in which zones say where replicas and leases belong.
package constraint

import (
	"slices"
	"strconv"
	"strings"
)

// An Atom requires or forbids one locality tier, or one attribute when Key is empty.
type Atom struct {
	Forbidden  bool
	Key, Value string
}

func (a Atom) String() string {
	if a.Forbidden {
		return "-" + a.Subject()
	}
	return "+" + a.Subject()
}

// Subject is the atom without its sign.
func (a Atom) Subject() string {
	if a.Key == "" {
		return a.Value
	}
	return a.Key + "=" + a.Value
}

// Excludes reports whether no store could ever meet both atoms.
func (a Atom) Excludes(b Atom) bool {
	if a.Key != b.Key {
		return false
	}
	if a.Value == b.Value {
		return a.Forbidden != b.Forbidden
	}
	return a.Key != "" && !a.Forbidden && !b.Forbidden
}

// A Conjunction is met by a store that meets all of its atoms.
type Conjunction []Atom

func (c Conjunction) String() string { return "[" + strings.Join(c.words(), ", ") + "]" }

// Key is the same for conjunctions that differ only in order.
func (c Conjunction) Key() string {
	words := c.words()
	slices.Sort(words)
	return strings.Join(slices.Compact(words), ",")
}

func (c Conjunction) words() []string {
	words := make([]string, len(c))
	for i, atom := range c {
		words[i] = atom.String()
	}
	return words
}

// Conflict returns two atoms that exclude each other, if there are any.
func (c Conjunction) Conflict() (a, b Atom, found bool) {
	for i, a := range c {
		if j := slices.IndexFunc(c[i+1:], a.Excludes); j >= 0 {
			return a, c[i+1+j], true
		}
	}
	return Atom{}, Atom{}, false
}

// A Term asks for at least Count replicas that meet a conjunction. A Count of 0 asks it of every replica.
type Term struct {
	Conjunction Conjunction
	Count       int
}

// A Set is the value of constraints or voter_constraints. It is immutable, and the zero value asks for nothing.
type Set struct {
	terms []Term
	key   string
}

// NewSet keeps terms, which must not change afterwards.
func NewSet(terms ...Term) Set {
	keys := make([]string, len(terms))
	for i, term := range terms {
		keys[i] = term.Conjunction.Key() + " " + strconv.Itoa(term.Count)
	}
	slices.Sort(keys)
	return Set{terms: terms, key: strings.Join(keys, " ")}
}

// Terms returns the terms in the order in which they were written.
func (s Set) Terms() []Term { return s.terms }

// Key is the same for sets that differ only in order.
func (s Set) Key() string { return s.key }

// Universal returns what every replica must meet.
func (s Set) Universal() Conjunction {
	var all Conjunction
	for _, term := range s.terms {
		if term.Count == 0 {
			all = append(all, term.Conjunction...)
		}
	}
	return all
}

// Counted returns the terms that have a count.
func (s Set) Counted() []Term {
	return slices.DeleteFunc(slices.Clone(s.terms), func(t Term) bool { return t.Count == 0 })
}

// Total is the sum of the counts.
func (s Set) Total() int {
	total := 0
	for _, term := range s.terms {
		total += term.Count
	}
	return total
}

// Atoms returns the atoms of all terms.
func (s Set) Atoms() []Atom {
	var atoms []Atom
	for _, term := range s.terms {
		atoms = append(atoms, term.Conjunction...)
	}
	return atoms
}

func (s Set) String() string {
	if len(s.terms) == 0 {
		return "[]"
	}
	if len(s.terms) == 1 && s.terms[0].Count == 0 {
		return s.terms[0].Conjunction.String()
	}
	entries := make([]string, len(s.terms))
	for i, term := range s.terms {
		key := strings.Join(term.Conjunction.words(), ",")
		if len(term.Conjunction) > 1 {
			key = `"` + key + `"`
		}
		entries[i] = key + ": " + strconv.Itoa(term.Count)
	}
	return "{" + strings.Join(entries, ", ") + "}"
}

// Choices are alternatives, best first: the value of lease_preferences, residency or a fallback. They are immutable,
// and the zero value has none.
type Choices struct {
	entries []Conjunction
	key     string
}

// NewChoices keeps entries, which must not change afterwards.
func NewChoices(entries ...Conjunction) Choices {
	var key strings.Builder
	for _, entry := range entries {
		key.WriteString("[" + entry.Key() + "]")
	}
	return Choices{entries: entries, key: key.String()}
}

// Entries returns the alternatives, best first.
func (c Choices) Entries() []Conjunction { return c.entries }

// Key is the same for choices that differ only in the order of atoms.
func (c Choices) Key() string { return c.key }

// Atoms returns the atoms of all entries.
func (c Choices) Atoms() []Atom { return slices.Concat(c.entries...) }

func (c Choices) String() string {
	entries := make([]string, len(c.entries))
	for i, entry := range c.entries {
		entries[i] = entry.String()
	}
	return "[" + strings.Join(entries, ", ") + "]"
}
