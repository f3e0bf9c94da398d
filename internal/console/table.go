package console

import (
	"cmp"
	"strconv"
	"strings"
)

const (
	pageRows = 50
	// briefRows is for lists that are not the point of their page.
	briefRows = 10
)

// A list says how a query becomes a filtered, paged table.
type list struct {
	id, title, note string
	// empty is said in place of no rows. Without it, a list that has none is left out.
	empty   string
	rows    int
	query   query
	columns []column
}

type column struct {
	heading string
	cell    func(row) cell
}

// A table is one page of a list.
type table struct {
	Headings []string
	Rows     [][]cell
	Empty    string
	// From and To count from 1. Pager is nil when all rows fit.
	From, To, Total number
	Pager           []link
}

func (p *page) addList(l list) {
	q, size := l.query.matching(strings.Fields(p.Filter)), cmp.Or(l.rows, pageRows)
	total := p.first(q.count()).Int("count")
	if total == 0 && l.empty == "" {
		return
	}
	last := max(1, (total+size-1)/size)
	asked, _ := strconv.Atoi(p.params.Get(pageParam + l.id))
	current := min(max(asked, 1), last)
	offset := (current - 1) * size
	window := q.window(offset, size)

	t := &table{Empty: l.empty, From: number(offset + 1), To: number(min(offset+size, total)), Total: number(total)}
	if p.Filter != "" {
		t.Empty = "Nothing here matches the filter."
	}
	if last > 1 {
		t.Pager = p.pager(l.id, current, last)
	}
	for _, c := range l.columns {
		t.Headings = append(t.Headings, c.heading)
	}
	for _, r := range p.run(window) {
		cells := make([]cell, len(l.columns))
		for i, c := range l.columns {
			cells[i] = c.cell(r)
		}
		t.Rows = append(t.Rows, cells)
	}
	p.add(&section{ID: l.id, Title: l.title, Note: l.note, SQL: window.shown(), Table: t})
}

// pager gives no address to a link that would lead nowhere new.
func (p *page) pager(id string, current, last int) []link {
	to := func(text string, target int) link {
		if target < 1 || target > last || target == current {
			return link{Text: text}
		}
		return link{Text: text, Link: p.linkWith(pageParam+id, strconv.Itoa(target)) + "#" + id}
	}
	return []link{to("First", 1), to("Previous", current-1), to("Next", current+1), to("Last", last)}
}
