package mysql

import (
	"context"

	"github.com/plumbline-db/plumbline/sources"
)

// poolSize bounds the sessions that all the sources of one connection hold upstream for their checks.
const poolSize = 4

// A pool lends sessions. It is safe for concurrent use.
type pool struct {
	*server
	places chan struct{} // one for each session that is lent
	idle   chan *session
}

func newPool(connection sources.Connection) (*pool, error) {
	server, err := newServer(connection)
	return &pool{server, make(chan struct{}, poolSize), make(chan *session, poolSize)}, err
}

// with runs work in a session. If that fails in one that had been idle, which may have timed out or outlived its
// grants, it runs once more in a new one.
func (p *pool) with(ctx context.Context, work func(*session) error) error {
	select {
	case p.places <- struct{}{}:
		defer func() { <-p.places }()
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case s := <-p.idle:
		if err := p.lend(ctx, s, work); err == nil || ctx.Err() != nil {
			return err
		}
	default:
	}
	s, err := p.connect(ctx)
	if err != nil {
		return err
	}
	return p.lend(ctx, s, work)
}

func (p *pool) lend(ctx context.Context, s *session, work func(*session) error) error {
	if err := s.do(ctx, func() error { return work(s) }); err != nil {
		s.close()
		return err
	}
	p.idle <- s
	return nil
}

func (p *pool) close() {
	close(p.idle)
	for s := range p.idle {
		s.close()
	}
}
