package fit

// A Matcher gives items to groups, each item to at most one, and moves earlier choices aside when that makes room. It
// finds an assignment whenever there is one. The zero value is ready for Reset.
type Matcher struct {
	// candidates lists the items that each group accepts.
	candidates [][]int32
	owner      []int32
	// visited marks the groups that the current search has been through.
	visited []int
	search  int
	// steps counts the candidates looked at since Reset.
	steps int
}

const unowned = -1

// Reset starts again with no groups and a number of free items. It keeps its memory.
func (m *Matcher) Reset(items int) {
	m.candidates, m.visited, m.owner, m.steps = m.candidates[:0], m.visited[:0], m.owner[:0], 0
	for range items {
		m.owner = append(m.owner, unowned)
	}
}

// AddGroup adds a group that accepts no item yet, and returns its number.
func (m *Matcher) AddGroup() int {
	group := len(m.candidates)
	if group < cap(m.candidates) {
		m.candidates = m.candidates[:group+1]
		m.candidates[group] = m.candidates[group][:0]
	} else {
		m.candidates = append(m.candidates, nil)
	}
	m.visited = append(m.visited, 0)
	return group
}

// Accept lets a group take an item.
func (m *Matcher) Accept(group, item int) {
	m.candidates[group] = append(m.candidates[group], int32(item))
}

// Take gives a group count more items, and reports whether that was possible. Other groups keep as many as they had.
func (m *Matcher) Take(group, count int) bool {
	for range count {
		if m.search++; !m.augment(int32(group)) {
			return false
		}
	}
	return true
}

func (m *Matcher) augment(group int32) bool {
	m.visited[group] = m.search
	m.steps += len(m.candidates[group]) + 1
	for _, item := range m.candidates[group] {
		if m.owner[item] == unowned {
			m.owner[item] = group
			return true
		}
	}
	for _, item := range m.candidates[group] {
		if other := m.owner[item]; m.visited[other] != m.search && m.augment(other) {
			m.owner[item] = group
			return true
		}
	}
	return false
}

// release frees one of a group's items.
func (m *Matcher) release(group int) {
	for _, item := range m.candidates[group] {
		if m.owner[item] == int32(group) {
			m.owner[item] = unowned
			return
		}
	}
}
