package httpauth

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/roles"
)

// Wrong passwords are allowed at these rates a second, after a burst.
const (
	addressRate, addressBurst = 1, 10
	overallRate, overallBurst = 20, 100
)

const (
	// maxKnown bounds the logins that are remembered, and maxWait the time that one waits for its turn.
	maxKnown = 1 << 16
	maxWait  = 10 * time.Second
)

type outcome int

const (
	accepted outcome = iota
	refused
	throttled
	outcomeCount
)

// Stats counts the requests whose password was not remembered. Each that was Accepted or Refused cost a key derivation.
type Stats struct{ Accepted, Refused, Throttled int64 }

// A login is a user at an address. Remembering users alone would let anyone test guesses against that memory, unthrottled.
type login struct{ address, user string }

// passwords checks passwords. Deriving a key is slow on purpose and pollers send theirs each time, so it remembers
// those that were right, derives one key at a time, and rations the wrong ones.
type passwords struct {
	key    []byte
	turn   chan struct{}
	now    func() time.Time
	counts [outcomeCount]atomic.Int64

	mu sync.Mutex
	// known holds a proof for each login, never a password.
	known     map[login][]byte
	overall   *rate.Limiter
	byAddress map[string]*rate.Limiter
}

func newPasswords() *passwords {
	return &passwords{
		key: []byte(rand.Text()), turn: make(chan struct{}, 1), now: time.Now, known: map[login][]byte{},
		overall: rate.NewLimiter(overallRate, overallBurst), byAddress: map[string]*rate.Limiter{},
	}
}

func (p *passwords) stats() Stats {
	return Stats{p.counts[accepted].Load(), p.counts[refused].Load(), p.counts[throttled].Load()}
}

func (p *passwords) check(ctx context.Context, r catalog.Reader, who login, password string) outcome {
	proof := p.proof(roles.Kind.Find(r, who.user), password)
	if p.remembers(who, proof) {
		return accepted
	}
	if !p.mayTry(who.address) || !p.awaitTurn(ctx) {
		return p.count(throttled)
	}
	defer func() { <-p.turn }()
	switch { // those ahead in the queue may have settled it
	case p.remembers(who, proof):
		return accepted
	case !p.mayTry(who.address):
		return p.count(throttled)
	case roles.Authenticate(r, who.user, password) == nil:
		p.charge(who.address)
		return p.count(refused)
	}
	p.remember(who, proof)
	return p.count(accepted)
}

// proof ties a password to the role as it is now, so that a new password, NOLOGIN or DROP ROLE ends what is remembered.
func (p *passwords) proof(role *roles.Role, password string) []byte {
	verifier := ""
	if role != nil && role.Login {
		verifier = role.Verifier
	}
	mac := hmac.New(sha256.New, p.key)
	mac.Write([]byte(verifier + "\x00" + password))
	return mac.Sum(nil)
}

func (p *passwords) count(o outcome) outcome {
	p.counts[o].Add(1)
	return o
}

func (p *passwords) awaitTurn(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, maxWait)
	defer cancel()
	select {
	case p.turn <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

func (p *passwords) remembers(who login, proof []byte) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return hmac.Equal(p.known[who], proof)
}

func (p *passwords) remember(who login, proof []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.known) >= maxKnown {
		clear(p.known)
	}
	p.known[who] = proof
}

func (p *passwords) mayTry(address string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	now, own := p.now(), p.byAddress[address]
	return p.overall.TokensAt(now) >= 1 && (own == nil || own.TokensAt(now) >= 1)
}

// charge counts a wrong password. It forgets addresses whose allowance is whole again, so the overall rate bounds their number.
func (p *passwords) charge(address string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := p.now()
	maps.DeleteFunc(p.byAddress, func(_ string, own *rate.Limiter) bool { return own.TokensAt(now) >= addressBurst })
	if p.byAddress[address] == nil {
		p.byAddress[address] = rate.NewLimiter(addressRate, addressBurst)
	}
	p.byAddress[address].AllowN(now, 1)
	p.overall.AllowN(now, 1)
}
