package schedule

import (
	"container/list"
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
	waiting list.List // of *ticket
}

// A ticket is one check's way through a pool. It waits without a goroutine, because at a start every source is due.
type ticket struct {
	pool    *pool
	onAdmit func()

	// The pool's lock guards the rest.
	route  []string      // the gates to pass, in order
	passed int           // how many of them the check is inside
	turn   *list.Element // its place in line at the next
	slow   *time.Timer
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

// join gets in line, and calls onAdmit on a new goroutine once the check has a place. slow says that the source's last
// check was. The caller must release the ticket, admitted or not.
func (p *pool) join(connection string, slow bool, onAdmit func()) *ticket {
	t := &ticket{pool: p, onAdmit: onAdmit, route: []string{connection, sharedGate}}
	if slow {
		t.route = t.route[:1]
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.queue(t)
	return t
}

func (p *pool) queue(t *ticket) {
	name := t.route[t.passed]
	if p.gates[name] == nil {
		p.gates[name] = &gate{}
	}
	t.turn = p.gates[name].waiting.PushBack(t)
	p.admit(name)
}

func (p *pool) admit(name string) {
	g := p.gates[name]
	for g.inside < p.limit && g.waiting.Len() > 0 {
		t := g.waiting.Remove(g.waiting.Front()).(*ticket)
		g.inside++
		t.turn, t.passed = nil, t.passed+1
		if t.passed < len(t.route) {
			p.queue(t)
			continue
		}
		if name == sharedGate {
			t.slow = time.AfterFunc(slowAfter, func() { t.keepGates(1) })
		}
		go t.onAdmit()
	}
	if g.inside == 0 {
		delete(p.gates, name)
	}
}

func (t *ticket) admitted() bool {
	t.pool.mu.Lock()
	defer t.pool.mu.Unlock()
	return t.turn == nil
}

func (t *ticket) release() { t.keepGates(0) }

// keepGates leaves the line, and all but the first n gates.
func (t *ticket) keepGates(n int) {
	p := t.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if t.slow != nil {
		t.slow.Stop()
	}
	if t.turn != nil {
		p.gates[t.route[t.passed]].waiting.Remove(t.turn)
		t.turn = nil
	}
	for t.passed > n {
		t.passed--
		p.gates[t.route[t.passed]].inside--
		p.admit(t.route[t.passed])
	}
}
