package sources

import "strings"

// A tablePair is one table before and after. A nil side means that it was added or dropped.
type tablePair struct {
	old, now *Table
	renamed  bool
}

// name is what the table's changes are listed under.
func (p tablePair) name() TableName {
	if p.old != nil {
		return p.old.TableName
	}
	return p.now.TableName
}

// pairTables returns the baseline's tables in order of name, and then the new ones. Names are matched before IDs:
// when a migration swaps a copy into place, readers of that name get the copy.
func pairTables(baseline, observed Schema) []tablePair {
	old, now := sorted(baseline.Tables, compareTableNames), sorted(observed.Tables, compareTableNames)
	pairs, rest := pairEqualNames(old, now)
	free := make(map[TableName]*Table, len(rest))
	for _, table := range rest {
		free[table.folded(observed.FoldsCase)] = table
	}
	for i, pair := range pairs {
		if pair.now == nil {
			name := pair.old.folded(observed.FoldsCase)
			pairs[i].now = free[name]
			delete(free, name)
		}
	}
	if baseline.Instance == observed.Instance {
		pairRenamedTables(pairs, free)
	}
	for _, table := range rest {
		if free[table.folded(observed.FoldsCase)] == table {
			pairs = append(pairs, tablePair{now: table})
		}
	}
	return pairs
}

// pairEqualNames merges two sorted lists into a pair for each of old, and the rest of now.
func pairEqualNames(old, now []Table) (pairs []tablePair, rest []*Table) {
	pairs = make([]tablePair, len(old))
	j := 0
	for i := range old {
		for ; j < len(now) && now[j].Compare(old[i].TableName) < 0; j++ {
			rest = append(rest, &now[j])
		}
		if pairs[i].old = &old[i]; j < len(now) && now[j].TableName == old[i].TableName {
			pairs[i].now = &now[j]
			j++
		}
	}
	for ; j < len(now); j++ {
		rest = append(rest, &now[j])
	}
	return pairs, rest
}

func pairRenamedTables(pairs []tablePair, free map[TableName]*Table) {
	byID := make(map[string]TableName, len(free))
	for name, table := range free {
		if table.ID != "" {
			byID[table.ID] = name
		}
	}
	for i, pair := range pairs {
		if name, found := byID[pair.old.ID]; found && pair.now == nil && free[name] != nil {
			pairs[i].now, pairs[i].renamed = free[name], true
			delete(free, name)
		}
	}
}

func (n TableName) folded(fold bool) TableName {
	if !fold {
		return n
	}
	return TableName{Namespace: strings.ToLower(n.Namespace), Name: strings.ToLower(n.Name)}
}

// A columnPairing says which column became which, by index. unpaired marks one that was dropped or added.
type columnPairing struct {
	old, now     []Column
	toNow, toOld []int
	// byID says that both sides have IDs that can be compared.
	byID bool
}

const unpaired = -1

// pairColumns matches by ID and then by name. Without IDs it matches by name and then guesses at renames.
func pairColumns(old, now []Column, idsHold bool) columnPairing {
	p := columnPairing{
		old: old, now: now, toNow: allUnpaired(len(old)), toOld: allUnpaired(len(now)),
		byID: idsHold && haveIDs(old) && haveIDs(now),
	}
	if p.byID {
		p.pairBy(func(c *Column) string { return c.ID })
	}
	p.pairBy(func(c *Column) string { return c.Name })
	if !p.byID {
		for i := range min(len(old), len(now)) {
			if p.toNow[i] == unpaired && p.toOld[i] == unpaired && old[i].fullType() == now[i].fullType() {
				p.toNow[i], p.toOld[i] = i, i
			}
		}
	}
	return p
}

func (p columnPairing) pairBy(key func(*Column) string) {
	free := make(map[string]int, len(p.now))
	for j := range p.now {
		if p.toOld[j] == unpaired {
			free[key(&p.now[j])] = j
		}
	}
	for i := range p.old {
		if j, found := free[key(&p.old[i])]; found && p.toNow[i] == unpaired && p.toOld[j] == unpaired {
			p.toNow[i], p.toOld[j] = j, i
		}
	}
}

// replaced reports whether old column i is paired with another column that took its name.
func (p columnPairing) replaced(i int) bool {
	return p.byID && p.toNow[i] != unpaired && p.old[i].ID != p.now[p.toNow[i]].ID
}

func allUnpaired(n int) []int {
	indexes := make([]int, n)
	for i := range indexes {
		indexes[i] = unpaired
	}
	return indexes
}

func haveIDs(columns []Column) bool {
	for i := range columns {
		if columns[i].ID == "" {
			return false
		}
	}
	return true
}
