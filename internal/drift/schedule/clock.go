package schedule

import (
	"container/heap"
	"sync"
	"time"
)

// A clock rings any number of alarms from one timer. The runtime walks all of its timers when an early one is stopped,
// as every check's timeout is, so with a timer for each source a check would cost in proportion to their number.
// The zero value is ready, and safe for concurrent use.
type clock struct {
	mu      sync.Mutex
	pending alarms
	timer   *time.Timer
}

type alarm struct {
	at    time.Time
	ring  func()
	place int // in pending, or -1
}

// set calls ring, which must be quick, after a wait.
func (c *clock) set(wait time.Duration, ring func()) *alarm {
	c.mu.Lock()
	defer c.mu.Unlock()
	a := &alarm{at: time.Now().Add(wait), ring: ring}
	if heap.Push(&c.pending, a); a.place == 0 {
		c.wind()
	}
	return a
}

// cancel comes too late for an alarm that is just being rung.
func (c *clock) cancel(a *alarm) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if place := a.place; place >= 0 {
		if heap.Remove(&c.pending, place); place == 0 {
			c.wind()
		}
	}
}

// wind sets the timer for the first alarm. It needs c.mu.
func (c *clock) wind() {
	if c.timer != nil {
		c.timer.Stop()
	}
	if len(c.pending) > 0 {
		c.timer = time.AfterFunc(time.Until(c.pending[0].at), c.ringDue)
	}
}

func (c *clock) ringDue() {
	var due []*alarm
	c.mu.Lock()
	for now := time.Now(); len(c.pending) > 0 && !c.pending[0].at.After(now); {
		due = append(due, heap.Pop(&c.pending).(*alarm))
	}
	c.wind()
	c.mu.Unlock()
	for _, a := range due {
		a.ring()
	}
}

// alarms implements heap.Interface, with the earliest first.
type alarms []*alarm

func (h *alarms) Len() int { return len(*h) }

func (h *alarms) Less(i, j int) bool { return (*h)[i].at.Before((*h)[j].at) }

func (h *alarms) Swap(i, j int) {
	all := *h
	all[i], all[j] = all[j], all[i]
	all[i].place, all[j].place = i, j
}

func (h *alarms) Push(added any) {
	a := added.(*alarm)
	a.place, *h = len(*h), append(*h, a)
}

func (h *alarms) Pop() any {
	all, last := *h, len(*h)-1
	a := all[last]
	a.place, all[last], *h = -1, nil, all[:last]
	return a
}
