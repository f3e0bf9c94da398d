package regex

// maxInstructions bounds a pattern's programs, in which counted repetitions are written out.
const maxInstructions = 200_000

// An instruction consumes a character of its set, tests its assertion, or else branches.
type instruction struct {
	set       *charSet
	assertion *node
	// A branch goes to both targets, which may be the same.
	first, second int
}

// A program is a nondeterministic automaton. Each node has a run of it, which is left only at the node's exit.
type program struct {
	instructions []instruction
	backward     bool // it reads the text from right to left
	anchored     bool

	// The working memory of a run.
	visited       []uint64 // for each instruction, the last round that reached it
	round         uint64
	current, next []thread
	pending       []int
}

type compiler struct {
	*program
	budget *int
	// standIn is set inside the copy of a group that stands in for a back reference.
	standIn bool
}

// compile takes its size from budget, and gives up once that is negative.
func compile(root *node, backward bool, budget *int) *program {
	c := compiler{program: &program{backward: backward, anchored: root.startsText()}, budget: budget}
	c.node(root)
	c.visited = make([]uint64, len(c.instructions)+1)
	return c.program
}

func (c compiler) emit(i instruction) int {
	*c.budget--
	c.instructions = append(c.instructions, i)
	return len(c.instructions) - 1
}

// fork emits a branch to the next instruction and to a place that land sets later.
func (c compiler) fork() int { return c.emit(instruction{first: len(c.instructions) + 1}) }

func (c compiler) land(fork int) { c.instructions[fork].second = len(c.instructions) }

func (c compiler) node(n *node) {
	if *c.budget < 0 {
		return
	}
	entry := len(c.instructions)
	switch n.kind {
	case oneOf:
		c.emit(instruction{set: n.set})
	case assert:
		if c.standIn {
			break
		}
		if n.test >= ahead && n.lookaround == nil {
			n.lookaround = compile(n.parts[0], n.test >= behind, c.budget)
		}
		c.emit(instruction{assertion: n})
	case sequence, capture:
		c.sequence(n.parts)
	case alternation:
		c.alternation(n.parts)
	case repetition:
		c.repetition(n.parts[0], n.min, n.max)
	case backref: // no automaton can check one, so here it matches whatever its group could, in any place
		compiler{c.program, c.budget, true}.repetition(n.source, n.min, n.max)
	}
	if len(c.instructions) == entry {
		*c.budget-- // or nested repetitions of nothing would be free
	}
	if !c.standIn {
		n.entry, n.exit = entry, len(c.instructions)
	}
}

func (c compiler) sequence(parts []*node) {
	for i := range parts {
		if c.backward {
			i = len(parts) - 1 - i
		}
		c.node(parts[i])
	}
}

func (c compiler) alternation(branches []*node) {
	var jumps []int
	for _, branch := range branches[:len(branches)-1] {
		fork := c.fork()
		c.node(branch)
		jumps = append(jumps, c.emit(instruction{}))
		c.land(fork)
	}
	c.node(branches[len(branches)-1])
	for _, jump := range jumps {
		c.instructions[jump] = instruction{first: len(c.instructions), second: len(c.instructions)}
	}
}

func (c compiler) repetition(atom *node, least, most int) {
	for range least {
		c.node(atom)
	}
	if most == unbounded {
		fork := c.fork()
		c.node(atom)
		c.emit(instruction{first: fork, second: fork})
		c.land(fork)
		return
	}
	var forks []int
	for range most - least {
		forks = append(forks, c.fork())
		c.node(atom)
	}
	for _, fork := range forks {
		c.land(fork)
	}
}
