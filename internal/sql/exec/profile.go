package exec

import (
	"time"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
)

// A Profile records what each node of a plan did.
type Profile map[plan.Node]*Actual

// Actual sums a node's runs. Its times include its inputs and leave out its consumer.
type Actual struct {
	Loops, Rows int64
	// Startup is the time to the first row.
	Startup, Total time.Duration
}

// CompileProfiled is Compile for EXPLAIN ANALYZE. Running the Program fills the Profile.
func CompileProfiled(q *plan.Query) (*Program, Profile, error) {
	profile := Profile{}
	p, err := compile(q, profile)
	return p, profile, err
}

func (p Profile) measure(n plan.Node, next flow, compile func(next flow) flow) flow {
	if p[n] == nil {
		p[n] = &Actual{}
	}
	actual := p[n]
	var resumed time.Time
	var started bool
	pause := func() {
		elapsed := time.Since(resumed)
		actual.Total += elapsed
		if !started {
			actual.Startup += elapsed
			started = true
		}
	}
	run := compile(func() bool {
		pause()
		actual.Rows++
		more := next()
		resumed = time.Now()
		return more
	})
	return func() bool {
		actual.Loops++
		resumed, started = time.Now(), false
		more := run()
		pause()
		return more
	}
}
