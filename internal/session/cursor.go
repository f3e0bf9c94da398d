package session

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/pgwire"
)

// The bits of DeclareCursorStmt.Options.
const (
	cursorBinary   = 0x01
	cursorScroll   = 0x02
	cursorNoScroll = 0x04
	cursorHold     = 0x20
)

func (a *analysis) declareStatement(node *pg.DeclareCursorStmt) (*routine, error) {
	scroll := mayScroll
	switch node.Options & (cursorScroll | cursorNoScroll) {
	case cursorScroll:
		scroll = doScroll
	case cursorNoScroll:
		scroll = noScroll
	case cursorScroll | cursorNoScroll:
		return nil, sqlerr.New(sqlerr.InvalidCursorDefinition, "cannot specify both SCROLL and NO SCROLL")
	}
	inner, err := a.queryStatement(node.Query)
	if err != nil {
		return nil, err
	}
	inner.binary = node.Options&cursorBinary != 0
	source, hold := &prepared{statement: a.statement, size: footprint(a.text)}, node.Options&cursorHold != 0
	return action("DECLARE CURSOR", func(x *execution) error {
		if !hold && !x.session.inBlock() {
			return errNoBlock("DECLARE CURSOR")
		}
		p := &portal{source: source, routine: inner, x: x.fork(), declared: true, hold: hold, scroll: scroll, keeping: scroll == doScroll}
		if inner.binary {
			p.formats = pgwire.Formats{1}
		}
		return x.session.addPortal(node.Portalname, p)
	}), nil
}

func (a *analysis) fetchStatement(node *pg.FetchStmt) *routine {
	r := &routine{tag: "MOVE", counted: true, transient: true}
	if p := a.x.session.portals[node.Portalname]; p != nil && !node.Ismove {
		r.tag, r.returnsRows, r.columns, r.binary = "FETCH", true, p.routine.columns, p.routine.binary
	}
	r.run = func(x *execution, emit emitter) error {
		p, err := x.session.portalNamed("cursor", node.Portalname)
		if err != nil {
			return err
		}
		if !p.routine.returnsRows || !p.declared && !p.source.isSelect() {
			return p.errCannotRun()
		}
		if !r.returnsRows {
			emit = discardRow
		}
		p.resume(x.env.Context)
		x.affected, err = p.fetch(node, emit)
		return nowhere(err)
	}
	return r
}

// fetch moves the portal as a FETCH or MOVE says, and returns the number of rows that it came to.
func (p *portal) fetch(node *pg.FetchStmt, sink emitter) (int, error) {
	n := int(node.HowMany)
	if node.Direction == pg.FetchDirection_FETCH_BACKWARD {
		n = -n
	}
	if node.Direction == pg.FetchDirection_FETCH_ABSOLUTE {
		if n < 0 {
			if _, err := p.forward(all, discardRow); err != nil {
				return 0, err
			}
		} else {
			n -= p.position
		}
	}
	move, single := p.forward, node.Direction == pg.FetchDirection_FETCH_ABSOLUTE || node.Direction == pg.FetchDirection_FETCH_RELATIVE
	switch {
	case n == 0:
		return p.refetch(sink, node.Ismove)
	case n < 0:
		move, n = p.backward, -n
	}
	if single {
		if _, err := move(n-1, discardRow); err != nil {
			return 0, err
		}
		n = 1
	}
	return move(n, sink)
}

// refetch gives sink the current row, if the portal is on one.
func (p *portal) refetch(sink emitter, countOnly bool) (int, error) {
	if p.position == 0 || p.position > p.produced {
		return 0, nil
	}
	if countOnly {
		return 1, nil
	}
	if _, err := p.backward(1, discardRow); err != nil {
		return 0, err
	}
	return p.forward(1, sink)
}

func closeStatement(name string) *routine {
	if name == "" {
		return action("CLOSE CURSOR ALL", func(x *execution) error {
			x.session.closePortals(func(p *portal) bool { return p.x != x })
			return nil
		})
	}
	return action("CLOSE CURSOR", func(x *execution) error {
		_, err := x.session.portalNamed("cursor", name)
		x.session.Release(pgwire.Portal, name)
		return err
	})
}
