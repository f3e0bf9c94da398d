package regex

import (
	"slices"
	"unicode/utf8"
)

// A matcher is one search of one text. After an error every match fails, so the search unwinds quickly.
type matcher struct {
	*Regexp
	text  string
	spans []Span
	step  func() error
	err   error
}

// A thread is a place in a program, reached by a match that began at an offset.
type thread struct{ at, began int }

// A run follows every thread of a part of a program through the text at once.
type run struct {
	*matcher
	*program
	exit, offset int
	// accepted is where the earliest thread that has reached the exit at this offset began, or -1.
	accepted int
}

func (m *matcher) begin(p *program, exit, offset int) run {
	p.round++
	p.current = p.current[:0]
	return run{matcher: m, program: p, exit: exit, offset: offset, accepted: -1}
}

// add starts a thread, and follows it through branches and assertions.
func (r *run) add(t thread) {
	r.pending = append(r.pending[:0], t.at)
	for len(r.pending) > 0 {
		at := r.pending[len(r.pending)-1]
		if r.pending = r.pending[:len(r.pending)-1]; r.visited[at] == r.round {
			continue
		}
		if r.visited[at] = r.round; at == r.exit {
			r.accepted = t.began
			continue
		}
		switch i := &r.instructions[at]; {
		case i.set != nil:
			r.current = append(r.current, thread{at, t.began})
		case i.assertion == nil:
			r.pending = append(r.pending, i.first, i.second)
		case r.holds(i.assertion, r.offset):
			r.pending = append(r.pending, at+1)
		}
	}
}

// threadsPerStep keeps a step short even in a huge pattern.
const threadsPerStep = 32

// advance consumes a character, and reports whether there was one.
func (r *run) advance() bool {
	char, size := utf8.DecodeRuneInString(r.text[r.offset:])
	if r.backward {
		char, size = utf8.DecodeLastRuneInString(r.text[:r.offset])
		size = -size
	}
	if size == 0 || r.stopped() {
		return false
	}
	r.offset, r.accepted = r.offset+size, -1
	r.round++
	r.current, r.next = r.next[:0], r.current
	for i, t := range r.next {
		if (i+1)%threadsPerStep == 0 && r.stopped() {
			return false
		}
		if r.instructions[t.at].set.has(char) {
			r.add(thread{t.at + 1, t.began})
		}
	}
	return true
}

func (m *matcher) stopped() bool {
	if m.err == nil {
		m.err = m.step()
	}
	return m.err != nil
}

// earliestEnd returns the first offset at which a match that begins at or after from can end, or -1.
func (m *matcher) earliestEnd(from int) int {
	r := m.begin(m.main, m.root.exit, from)
	for {
		if r.add(thread{at: m.root.entry}); r.accepted >= 0 {
			return r.offset
		}
		if len(r.current) == 0 && r.anchored || !r.advance() {
			return -1
		}
	}
}

// earliestStart returns where the first match from an offset on begins, or -1.
func (m *matcher) earliestStart(from int) int {
	r, earliest := m.begin(m.main, m.root.exit, from), -1
	for {
		if earliest < 0 {
			r.add(thread{m.root.entry, r.offset})
		}
		if r.accepted >= 0 {
			earliest = r.accepted
			r.current = slices.DeleteFunc(r.current, func(t thread) bool { return t.began >= earliest })
		}
		settled := len(r.current) == 0 && (earliest >= 0 || r.anchored)
		if settled || !r.advance() {
			break
		}
	}
	if m.err != nil {
		return -1
	}
	return earliest
}

// reach runs instructions from entry to exit, starting at an offset. It returns the first or the last offset from
// lowest to highest at which they can end, or -1.
func (m *matcher) reach(entry, exit, start, lowest, highest int, first bool) int {
	r, end := m.begin(m.main, exit, start), -1
	for r.add(thread{at: entry}); r.offset <= highest; {
		if r.accepted >= 0 && r.offset >= lowest {
			end = r.offset
		}
		if end >= 0 && first || len(r.current) == 0 || !r.advance() {
			break
		}
	}
	if m.stopped() {
		return -1
	}
	return end
}

func (m *matcher) holds(n *node, offset int) bool {
	switch n.test {
	case textStart, lineStart:
		return offset == 0 || n.test == lineStart && m.text[offset-1] == '\n'
	case textEnd, lineEnd:
		return offset == len(m.text) || n.test == lineEnd && m.text[offset] == '\n'
	case ahead, behind:
		return m.adjoins(n.lookaround, offset)
	case notAhead, notBehind:
		return !m.adjoins(n.lookaround, offset)
	}
	before := offset > 0 && wordChars.has(rune(m.text[offset-1]))
	after := offset < len(m.text) && wordChars.has(rune(m.text[offset]))
	switch n.test {
	case wordStart:
		return !before && after
	case wordEnd:
		return before && !after
	}
	return before != after == (n.test == wordBoundary)
}

// adjoins reports whether a lookaround's program matches from an offset.
func (m *matcher) adjoins(p *program, offset int) bool {
	if m.stopped() {
		return false
	}
	r := m.begin(p, len(p.instructions), offset)
	r.add(thread{})
	for r.accepted < 0 {
		if len(r.current) == 0 || !r.advance() {
			return false
		}
	}
	return true
}
