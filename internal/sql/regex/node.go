package regex

import (
	"cmp"
	"math"
)

// A node is a part of a pattern.
type node struct {
	kind     kind
	traits   traits
	parts    []*node
	set      *charSet
	test     assertion
	group    int // the number of a capture
	min, max int
	source   *node // the group that a back reference reads
	// whole marks a node that is matched as one, though its parts may capture or prefer otherwise.
	whole bool

	// entry and exit are the instructions of the node's last copy in its program.
	entry, exit int
	// lookaround is the program of an assertion's part.
	lookaround *program
}

type kind byte

const (
	sequence kind = iota
	oneOf
	assert
	alternation
	repetition
	capture
	backref
)

const unbounded = math.MaxInt32

type assertion byte

const (
	textStart assertion = iota
	textEnd
	lineStart
	lineEnd
	wordStart
	wordEnd
	wordBoundary
	notWordBoundary
	ahead
	notAhead
	behind
	notBehind
)

// traits are a node's own preference, and what is found anywhere inside it.
type traits byte

const (
	longest traits = 1 << iota
	shortest
	mixed // both preferences occur
	captures
	refersBack

	preference = longest | shortest
	// intricate is what makes it matter how a node's match is divided.
	intricate = mixed | captures | refersBack
)

// followedBy combines the traits of two parts. The first one that has a preference decides.
func (t traits) followedBy(next traits) traits {
	combined := (t|next)&intricate | cmp.Or(t&preference, next&preference)
	if (t|next)&preference == preference {
		combined |= mixed
	}
	return combined
}

func charNode(set *charSet) *node { return &node{kind: oneOf, set: set} }

// newSequence joins atoms. Neighbours that agree and capture nothing become one part, which takes its share as a whole.
func newSequence(atoms []*node) *node {
	n := &node{}
	var run *node
	for _, atom := range atoms {
		n.traits = n.traits.followedBy(atom.traits)
		if run == nil && atom.traits&intricate == 0 {
			run = &node{}
			n.parts = append(n.parts, run)
		}
		if run != nil && run.traits.followedBy(atom.traits)&intricate == 0 {
			run.parts, run.traits = append(run.parts, atom), run.traits.followedBy(atom.traits)
		} else {
			n.parts, run = append(n.parts, atom), nil
		}
	}
	return n
}

func newAlternation(branches []*node) *node {
	if len(branches) == 1 {
		return branches[0]
	}
	n := &node{kind: alternation, traits: longest, parts: branches}
	for _, branch := range branches {
		n.traits = n.traits.followedBy(branch.traits)
	}
	return n
}

// newRepetition applies a quantifier. One with a fixed count has no preference of its own.
func newRepetition(atom *node, least, most int, prefers traits) *node {
	n := &node{kind: repetition, traits: prefers.followedBy(atom.traits), parts: []*node{atom}, min: least, max: most}
	switch {
	case most == 0:
		return &node{}
	case least == 1 && most == 1:
		return &node{traits: n.traits, parts: n.parts}
	case least == 0 || atom.traits&refersBack != 0 || atom.traits&captures == 0:
		return n
	}
	// Only the last round captures, so the earlier ones need not be told apart.
	earlier := &node{kind: repetition, traits: n.traits & preference, parts: n.parts, min: least - 1, max: most, whole: true}
	if most != unbounded {
		earlier.max--
	}
	return &node{traits: n.traits, parts: []*node{earlier, atom}}
}

// startsText reports whether every match of n begins at the start of the text.
func (n *node) startsText() bool {
	if n.kind == sequence || n.kind == capture {
		return len(n.parts) > 0 && n.parts[0].startsText()
	}
	return n.kind == assert && n.test == textStart
}
