package schedule

import (
	"math/rand/v2"
	"time"
)

const (
	firstRetry   = time.Second
	longestRetry = 30 * time.Second
	// shortestRest and longestRest bound the pause between a check and one that a hint asks for. Within them it is as
	// long as the check was, so that a storm of hints takes at most half of the worker's time.
	shortestRest = 10 * time.Millisecond
	longestRest  = time.Second
)

// secondLooks follow a hint, because a stream can announce a change before the upstream's catalog shows it.
var secondLooks = [...]time.Duration{50 * time.Millisecond, time.Second}

// An agenda works out when a source's next check is due.
type agenda struct {
	began, ended time.Time // the last check
	failures     int       // in a row
	// jitter shortens each wait by up to a tenth, so that sources which started together drift apart.
	jitter float64

	hinted   bool // since the last check began
	lastHint time.Time
}

func newAgenda(lastCheck time.Time) agenda {
	return agenda{began: lastCheck, ended: lastCheck, jitter: rand.Float64()}
}

func (a *agenda) hint(now time.Time) { a.hinted, a.lastHint = true, now }

func (a *agenda) begin(now time.Time) { a.began, a.hinted = now, false }

func (a *agenda) end(now time.Time, failed bool) {
	a.ended, a.jitter = now, rand.Float64()
	if a.failures++; !failed {
		a.failures = 0
	}
}

func (a *agenda) wasSlow() bool { return a.ended.Sub(a.began) > slowAfter }

func (a *agenda) due(interval time.Duration) time.Time {
	rest := min(max(a.ended.Sub(a.began), shortestRest), longestRest)
	from, wait := a.began, interval
	if a.failures > 0 {
		rest, from, wait = longestRest, a.ended, backoff(min(interval, firstRetry), a.failures, min(longestRetry, 8*min(interval, longestRetry)))
	}
	due := from.Add(wait - time.Duration(float64(wait)*a.jitter/10))
	if look, wanted := a.nextLook(); wanted {
		due = earlier(due, later(look, a.ended.Add(rest)))
	}
	return due
}

func (a *agenda) nextLook() (at time.Time, wanted bool) {
	if a.hinted {
		return a.began, true
	}
	for _, delay := range secondLooks {
		if at = a.lastHint.Add(delay); at.After(a.began) && !a.lastHint.IsZero() {
			return at, true
		}
	}
	return at, false
}

// backoff doubles first for each failure after the first, up to longest.
func backoff(first time.Duration, failures int, longest time.Duration) time.Duration {
	return min(first<<min(failures-1, 16), longest)
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
