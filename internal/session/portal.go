package session

import (
	"context"
	"errors"
	"iter"
	"math"

	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/pgwire"
)

// all is a number of rows that no result reaches.
const all = math.MaxInt

var errPortalClosed = errors.New("the portal was closed")

// A portal is an execution that yields its rows on demand: a cursor, or what the protocol's Bind makes.
//
// The engine pushes rows, so a portal that must stop early runs it as a coroutine. One that is read in one go does not.
type portal struct {
	name    string
	source  *prepared
	routine *routine
	x       *execution
	formats pgwire.Formats
	serial  int
	size    int64 // what its statement and arguments count against the session

	declared   bool // by DECLARE
	hold, held bool // it is to outlive its transaction; it has
	scroll     scrolling

	// position is 0 before the first row, n on the nth, and produced+1 after the last.
	position, produced int
	kept               [][]types.Value // every row produced, once keeping
	keeping            bool

	wanted       int // rows still to go to sink before the coroutine stops
	sink         emitter
	next         func() (error, bool)
	stop         func()
	done, broken bool // broken while it runs, and for good after an error
}

type scrolling byte

const (
	mayScroll scrolling = iota // neither SCROLL nor NO SCROLL
	doScroll
	noScroll
)

func (s *Session) addPortal(name string, p *portal) error {
	if s.portals[name] != nil {
		return sqlerr.New(sqlerr.DuplicateCursor, `cursor "%s" already exists`, name)
	}
	if limit := s.handler.config.Limits.Cursors; name != "" && namedCount(s.portals) >= limit {
		return tooMany("cursors and portals", limit, "CLOSE those that are no longer needed.")
	}
	if name != "" {
		p.size = p.source.size
		for _, arg := range p.x.args {
			p.size += arg.Size()
		}
		if err := s.kept.Reserve(p.size); err != nil {
			return err
		}
		s.space.Hold()
	}
	s.serial++
	p.name, p.serial, s.portals[name] = name, s.serial, p
	return nil
}

func (s *Session) portalNamed(noun, name string) (*portal, error) {
	if p := s.portals[name]; p != nil {
		return p, nil
	}
	return nil, sqlerr.New(sqlerr.InvalidCursorName, `%s "%s" does not exist`, noun, name)
}

func (s *Session) closePortals(chosen func(*portal) bool) {
	for _, p := range s.portals {
		if chosen(p) {
			s.dropPortal(p)
		}
	}
}

func (s *Session) dropPortal(p *portal) {
	p.close()
	s.release(p.size)
	delete(s.portals, p.name)
}

func (p *portal) close() {
	if p.stop != nil {
		p.stop()
		p.next, p.stop = nil, nil
	}
	if p.x != nil {
		p.x.memory.Close()
	}
}

func (p *portal) errCannotRun() error {
	return sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, `portal "%s" cannot be run`, p.name)
}

// resume puts the portal under the statement that is about to read it.
func (p *portal) resume(ctx context.Context) {
	p.x.env.Context = ctx
	p.x.followSettings()
}

// forward gives sink up to n rows after the position, and returns how many there were.
func (p *portal) forward(n int, sink emitter) (count int, err error) {
	if p.broken {
		return 0, p.errCannotRun()
	}
	for ; count < n && p.position < len(p.kept); count++ {
		p.position++
		if err := p.replay(sink); err != nil {
			return 0, err
		}
	}
	if count < n && !p.done {
		before := p.produced
		if err := p.produce(n-count, sink); err != nil {
			return 0, err
		}
		count, p.position = count+p.produced-before, p.produced
	}
	if count < n {
		p.position = p.produced + 1
	}
	return count, nil
}

// backward gives sink up to n rows before the position, and returns how many there were.
func (p *portal) backward(n int, sink emitter) (count int, err error) {
	if p.scroll == noScroll && n > 0 {
		return 0, sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "cursor can only scan forward").
			WithHint("Declare it with SCROLL option to enable backward scan.")
	}
	if n == 0 || p.position == 0 {
		return 0, nil
	}
	if err := p.startKeeping(); err != nil {
		return 0, err
	}
	for ; count < n; count++ {
		if p.position--; p.position == 0 {
			break
		}
		if err := p.replay(sink); err != nil {
			return 0, err
		}
	}
	return count, nil
}

func (p *portal) replay(sink emitter) error {
	if err := p.x.env.Step(); err != nil {
		return err
	}
	return sink(p.kept[p.position-1])
}

// startKeeping gets back the rows that have gone by, by running the query again on its snapshot. Most cursors that
// could scroll never do, and so need keep nothing.
func (p *portal) startKeeping() error {
	if p.broken {
		return p.errCannotRun()
	}
	if p.keeping {
		return nil
	}
	n := p.produced
	if p.done {
		n = all
	}
	p.close()
	p.produced, p.done, p.keeping = 0, false, true
	err := p.produce(n, discardRow)
	p.position = min(p.position, p.produced+1)
	return err
}

func discardRow([]types.Value) error { return nil }

// produce runs the routine until it has given sink n more rows, or has ended.
func (p *portal) produce(n int, sink emitter) (err error) {
	p.wanted, p.sink, p.broken = n, sink, true
	if p.next == nil && n == all {
		err, p.done = p.routine.run(p.x, p.accept), true
	} else {
		if p.next == nil {
			p.next, p.stop = iter.Pull(p.coroutine)
		}
		var suspended bool
		err, suspended = p.next()
		p.done = !suspended
	}
	if p.sink, p.broken = nil, err != nil; p.broken || p.done && !p.keeping {
		p.close()
	}
	return err
}

// coroutine yields nil each time it has met the demand, and then the routine's error if there is one.
func (p *portal) coroutine(yield func(error) bool) {
	closed := false
	err := p.routine.run(p.x, func(row []types.Value) error {
		if err := p.accept(row); err != nil {
			return err
		}
		if p.wanted--; p.wanted == 0 && !yield(nil) {
			closed = true
			return errPortalClosed
		}
		return nil
	})
	if err != nil && !closed {
		yield(err)
	}
}

func (p *portal) accept(row []types.Value) (err error) {
	if p.produced++; p.keeping {
		if p.kept, err = p.x.appendRow(p.kept, row); err != nil {
			return err
		}
	}
	return p.sink(row)
}
