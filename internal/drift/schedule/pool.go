package schedule

import (
	"container/list"
	"context"
	"sync"
	"time"
)

// slowAfter is how long a check may keep those of other connections waiting.
const slowAfter = time.Second

// A pool is one replica's places for checks. A check passes two gates, each of which lets in up to limit at once: its
// connection's, and the one that all share. A slow check counts only against the first, so hung upstreams cannot take
// every place.
type pool struct {
	mu    sync.Mutex
	limit int
	gates map[string]*gate // those in use, by connection
}

// sharedGate is no connection's id.
const sharedGate = ""

// A gate lets checks in by order of arrival.
type gate struct {
	inside  int
	waiting list.List // of chan struct{}, each closed when its check is let in
}

func newPool() *pool { return &pool{gates: map[string]*gate{}} }

func (p *pool) setLimit(limit int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.limit = max(limit, 1)
	for name := range p.gates {
		p.admit(name)
	}
}

// acquire waits for a place. slow says that the source's last check was.
func (p *pool) acquire(ctx context.Context, connection string, slow bool) (release func(), err error) {
	if err := p.enter(ctx, connection); err != nil {
		return nil, err
	}
	if slow {
		return func() { p.leave(connection) }, nil
	}
	if err := p.enter(ctx, sharedGate); err != nil {
		p.leave(connection)
		return nil, err
	}
	leaveShared := sync.OnceFunc(func() { p.leave(sharedGate) })
	timer := time.AfterFunc(slowAfter, leaveShared)
	return func() {
		timer.Stop()
		leaveShared()
		p.leave(connection)
	}, nil
}

func (p *pool) enter(ctx context.Context, name string) error {
	admitted := make(chan struct{})
	p.mu.Lock()
	if p.gates[name] == nil {
		p.gates[name] = &gate{}
	}
	g := p.gates[name]
	turn := g.waiting.PushBack(admitted)
	p.admit(name)
	p.mu.Unlock()

	select {
	case <-admitted:
		return nil
	case <-ctx.Done():
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	select {
	case <-admitted:
		g.inside--
	default:
		g.waiting.Remove(turn)
	}
	p.admit(name)
	return ctx.Err()
}

func (p *pool) leave(name string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.gates[name].inside--
	p.admit(name)
}

func (p *pool) admit(name string) {
	g := p.gates[name]
	for ; g.inside < p.limit && g.waiting.Len() > 0; g.inside++ {
		close(g.waiting.Remove(g.waiting.Front()).(chan struct{}))
	}
	if g.inside == 0 {
		delete(p.gates, name)
	}
}
