package regex

import (
	"iter"
	"slices"
	"unicode/utf8"
)

// nextEnd returns where n can end, from start and within limit, that it likes best after previous. Both are -1 for none.
func (m *matcher) nextEnd(n *node, start, limit, previous int) int {
	if n.traits&shortest != 0 {
		return m.reach(n.entry, n.exit, start, previous+1, limit, true)
	}
	if previous >= 0 {
		limit = previous - 1
	}
	return m.reach(n.entry, n.exit, start, start, limit, false)
}

// ends yields where n can end, in the order of its preference.
func (m *matcher) ends(n *node, start, limit int) iter.Seq[int] {
	return func(yield func(int) bool) {
		end := m.nextEnd(n, start, limit, -1)
		for end >= 0 && yield(end) {
			end = m.nextEnd(n, start, limit, end)
		}
	}
}

// covers reports whether the instructions from entry to exit match exactly from start to end.
func (m *matcher) covers(entry, exit, start, end int) bool {
	return m.reach(entry, exit, start, end, end, true) >= 0
}

// divide sets the groups inside n, which the automaton has matched from start to end. It fails if back references do
// not agree.
func (m *matcher) divide(n *node, start, end int) bool {
	if n.whole || n.traits&(captures|refersBack) == 0 {
		return true
	}
	switch n.kind {
	case capture:
		if !m.divide(n.parts[0], start, end) {
			return false
		}
		m.spans[n.group] = Span{start, end}
		return true
	case alternation:
		return slices.ContainsFunc(n.parts, func(branch *node) bool {
			return m.covers(branch.entry, branch.exit, start, end) && m.divide(branch, start, end)
		})
	case repetition:
		return m.divideRepetition(n, start, end)
	case backref:
		return m.repeatsGroup(n, m.text[start:end])
	}
	return m.divideSequence(n.parts, n.exit, start, end)
}

func (m *matcher) divideSequence(parts []*node, exit, start, end int) bool {
	first, rest := parts[0], parts[1:]
	if len(rest) == 0 {
		return m.divide(first, start, end)
	}
	for middle := range m.ends(first, start, end) {
		if m.covers(rest[0].entry, exit, middle, end) && m.divide(first, start, middle) {
			if m.divideSequence(rest, exit, middle, end) {
				return true
			}
			m.forget(first)
		}
	}
	return false
}

// forget unsets the groups inside n.
func (m *matcher) forget(n *node) {
	if n.traits&captures == 0 {
		return
	}
	if n.kind == capture {
		m.spans[n.group] = unset
	}
	for _, part := range n.parts {
		m.forget(part)
	}
}

// divideRepetition finds rounds that cover the text, each as the repeated atom prefers, by backtracking. A round is
// empty only where that is needed to make up the count.
func (m *matcher) divideRepetition(n *node, start, end int) bool {
	atom, least := n.parts[0], max(n.min, 1)
	mayBeNone := n.min == 0 && start == end
	if mayBeNone && atom.traits&shortest != 0 {
		return true
	}
	// bounds holds the start, and then the end of each round. The last is -1 before that round's first try.
	for bounds := []int{start, -1}; len(bounds) > 1; {
		round := len(bounds) - 1
		from := bounds[round-1]
		to := m.nextEnd(atom, from, end, bounds[round])
		switch bounds[round] = to; {
		case to < 0:
			bounds = bounds[:round]
		case to == end && round >= least:
			if m.divideRounds(atom, bounds) {
				return true
			}
		case to != end && round < n.max && (to > from || least-round >= utf8.RuneCountInString(m.text[to:end])):
			bounds = append(bounds, -1)
		}
	}
	m.forget(atom)
	return mayBeNone
}

func (m *matcher) divideRounds(atom *node, bounds []int) bool {
	if atom.traits&refersBack == 0 {
		bounds = bounds[len(bounds)-2:]
	}
	for i := range len(bounds) - 1 {
		if m.forget(atom); !m.divide(atom, bounds[i], bounds[i+1]) {
			return false
		}
	}
	return true
}

// repeatsGroup reports whether text is a back reference's group, as many times as it allows.
func (m *matcher) repeatsGroup(n *node, text string) bool {
	span := m.spans[n.source.group]
	if span == unset {
		return false
	}
	group := m.text[span.Start:span.End]
	if group == "" {
		return text == ""
	}
	count := len(text) / len(group)
	if len(text)%len(group) != 0 || count < n.min || count > n.max {
		return false
	}
	for i := range len(text) {
		if a, b := text[i], group[i%len(group)]; a != b && (!m.ignoreCase || !isLetter(rune(a)) || a^b != 0x20) {
			return false
		}
	}
	return true
}
