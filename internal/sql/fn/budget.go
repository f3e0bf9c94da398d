package fn

import (
	"sync/atomic"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A Pool is the memory that all statements share. It is safe for concurrent use.
type Pool struct {
	Limit int64
	used  atomic.Int64
}

// Used returns how much has been taken.
func (p *Pool) Used() int64 { return p.used.Load() }

// poolChunk is how much a Budget takes from its Pool at a time, so that rows do not contend for it.
const poolChunk = 64 << 10

// A Budget counts the memory that one statement keeps. It is not safe for concurrent use.
type Budget struct {
	Limit    int64
	MaxValue int64 // the size of any one value
	Pool     *Pool // may be nil

	used, taken int64
}

// Reserve counts n more bytes, or fails with 53200 and counts nothing.
func (b *Budget) Reserve(n int64) error {
	if n > b.Limit-b.used {
		return sqlerr.New(sqlerr.OutOfMemory, "out of memory").
			WithDetail("The statement needs more than its limit of %d bytes.", b.Limit).
			WithHint("Narrow the query, or raise --max-statement-memory.")
	}
	if b.Pool != nil && b.used+n > b.taken {
		more := b.used + n - b.taken + poolChunk
		if b.Pool.used.Add(more) > b.Pool.Limit {
			b.Pool.used.Add(-more)
			return sqlerr.New(sqlerr.OutOfMemory, "out of memory").
				WithDetail("All statements together need more than the limit of %d bytes.", b.Pool.Limit).
				WithHint("Try again later, or raise --max-total-memory.")
		}
		b.taken += more
	}
	b.used += n
	return nil
}

// Release gives back n reserved bytes.
func (b *Budget) Release(n int64) { b.used -= n }

// Trim returns to the Pool what has been released, for a Budget that outlives a statement.
func (b *Budget) Trim() {
	if spare := b.taken - b.used; spare > 0 {
		b.Pool.used.Add(-spare)
		b.taken = b.used
	}
}

// Used returns the bytes that are reserved now.
func (b *Budget) Used() int64 { return b.used }

// Close gives everything back. The Budget can be used again.
func (b *Budget) Close() {
	if b.taken > 0 {
		b.Pool.used.Add(-b.taken)
	}
	b.used, b.taken = 0, 0
}

// CheckValue is called before a value of n bytes is built, wherever a result can be much larger than its inputs.
func (b *Budget) CheckValue(n int64) error {
	if n < 0 || n > b.MaxValue {
		return sqlerr.New(sqlerr.ProgramLimitExceeded, "requested length too large").
			WithDetail("A value may take at most %d bytes.", b.MaxValue)
	}
	return nil
}
