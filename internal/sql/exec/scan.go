package exec

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// A scanner reads a table in batches. Columns that its condition does not need are read only for rows that pass.
type scanner struct {
	m           *machine
	source      plan.Source
	early, late []scanColumn
	condition   test
	next        flow
	yield       func(plan.Block) error
	one         []types.Value // the batch of every column of a block that has one row
}

type scanColumn struct {
	index int
	slot  *types.Value
	batch []types.Value
	used  int // how much of batch has been set
}

// fewSurvivors is how many rows of a batch have their late columns read one by one, before the rest are read at once.
const fewSurvivors = 8

// scan compiles a Scan or an IndexScan, with the condition of the Filter above it, which may be nil.
func (c *compiler) scan(n plan.Node, condition plan.Expr, next flow) flow {
	indexed, _ := n.(*plan.IndexScan)
	table, ok := n.(*plan.Scan)
	if !ok {
		table = indexed.Scan
	}
	s := &scanner{m: c.machine, source: table.Table.Source, condition: c.test(condition), next: next, one: c.scratch(1)}
	s.yield = s.block
	c.own(s)

	run, tested := func() bool { return s.read(nil) }, plan.NeedsOf(condition).Columns
	if indexed != nil {
		run = c.lookup(indexed, s, &tested)
	}
	for _, column := range table.Columns {
		switch {
		case !c.isRead(column.ID):
		case s.condition == nil || tested.Has(column.ID):
			s.early = append(s.early, scanColumn{index: column.Index, slot: c.slot(column.ID)})
		default:
			s.late = append(s.late, scanColumn{index: column.Index, slot: c.slot(column.ID)})
		}
	}
	return run
}

func (s *scanner) read(lookup *plan.Lookup) bool {
	s.m.step()
	return wantsMore(s.source.Scan(s.m.env, lookup, s.yield))
}

func (s *scanner) block(b plan.Block) error {
	if b.Len() == 1 {
		return s.onlyRow(b)
	}
	for from, total := 0, b.Len(); from < total; from += chunkSize {
		if !s.batch(b, from, min(chunkSize, total-from)) {
			return errEnough
		}
	}
	return nil
}

// onlyRow spares a lookup by key the taking and returning of a chunk for each column.
func (s *scanner) onlyRow(b plan.Block) error {
	fill := func(columns []scanColumn) {
		for i := range columns {
			b.Read(columns[i].index, 0, s.one)
			*columns[i].slot = s.one[0]
		}
	}
	s.m.step()
	if fill(s.early); s.condition != nil && !s.condition() {
		return nil
	}
	if fill(s.late); !s.next() {
		return errEnough
	}
	return nil
}

func (s *scanner) batch(b plan.Block, from, count int) bool {
	m, early, late, condition, next := s.m, s.early, s.late, s.condition, s.next
	readColumns(early, b, from, 0, count)
	survivors := 0
	for row := range count {
		m.step()
		fillSlots(early, row)
		if condition != nil {
			if !condition() {
				continue
			}
			if survivors++; survivors < fewSurvivors {
				readColumns(late, b, from, row, row+1)
			} else if survivors == fewSurvivors {
				readColumns(late, b, from, row, count)
			}
			fillSlots(late, row)
		}
		if !next() {
			return false
		}
	}
	return true
}

// readColumns reads the rows from start to end of the batch that begins at the block's row from.
func readColumns(columns []scanColumn, b plan.Block, from, start, end int) {
	for i := range columns {
		column := &columns[i]
		if column.batch == nil {
			column.batch = takeChunk()
		}
		column.used = max(column.used, end)
		b.Read(column.index, from+start, column.batch[start:end])
	}
}

func fillSlots(columns []scanColumn, row int) {
	for i := range columns {
		*columns[i].slot = columns[i].batch[row]
	}
}

func (s *scanner) release() {
	for _, columns := range [][]scanColumn{s.early, s.late} {
		for i := range columns {
			if column := &columns[i]; column.batch != nil {
				returnChunk(column.batch, column.used)
				column.batch, column.used = nil, 0
			}
		}
	}
}

// lookup compiles the reading of s through an index. It adds to tested any column that it makes the condition read.
func (c *compiler) lookup(n *plan.IndexScan, s *scanner, tested *plan.ColumnSet) flow {
	equal := c.tuple(n.Equal)
	lower, upper := c.bound(n.Lower), c.bound(n.Upper)
	lookup := &plan.Lookup{Index: n.Index, Equal: equal.values}
	read := func() bool { return s.read(lookup) }
	if n.AnyOf >= 0 {
		position := n.Scan.Table.Indexes[n.Index].Columns[n.AnyOf]
		at := slices.IndexFunc(n.Scan.Columns, func(column plan.ScanColumn) bool { return column.Index == position })
		tested.Add(n.Scan.Columns[at].ID)
		read = c.forEachElement(&equal.values[n.AnyOf], n.Scan.Columns[at].ID, s, read)
	}
	return func() bool {
		if !equal.load() || !lower(&lookup.Lower) || !upper(&lookup.Upper) {
			return true
		}
		return read()
	}
}

// bound compiles one end of a range into a function that sets it, and returns false if no row can be within it.
func (c *compiler) bound(e plan.Expr) func(*types.Value) bool {
	if e == nil {
		return func(*types.Value) bool { return true }
	}
	value := c.expr(e)
	return func(end *types.Value) bool {
		*end = value()
		return !end.IsNull()
	}
}

// forEachElement reads once for each distinct element of the array in key, which it puts in the array's place. A Source
// may yield more rows than were asked for, so each read keeps only those whose column has that element.
func (c *compiler) forEachElement(key *types.Value, id plan.ColumnID, s *scanner, read flow) flow {
	column, order, rest := c.slot(id), c.columns[id].Type.Order, s.condition
	s.condition = func() bool { return !column.IsNull() && order.Compare(*column, *key) == 0 && (rest == nil || rest()) }
	return func() bool {
		elements := slices.DeleteFunc(slices.Clone(key.Array().Values), types.Value.IsNull)
		slices.SortFunc(elements, order.Compare)
		for i, element := range elements {
			if *key = element; (i == 0 || order.Compare(element, elements[i-1]) != 0) && !read() {
				return false
			}
		}
		return true
	}
}
