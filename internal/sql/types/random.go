package types

import (
	"math/bits"
	"math/rand/v2"
)

// Random is a session's random numbers. Until it is seeded they cannot be predicted; afterwards they are PostgreSQL's
// sequence for that seed: xoroshiro128**, started by SplitMix64.
type Random struct {
	seeded bool
	a, b   uint64
}

// Seed starts the sequence for a number from -1 to 1.
func (r *Random) Seed(seed float64) {
	state := uint64(int64((1<<52 - 1) * seed))
	next := func() uint64 {
		state += 0x9E3779B97F4A7C15
		z := (state ^ state>>30) * 0xBF58476D1CE4E5B9
		z = (z ^ z>>27) * 0x94D049BB133111EB
		return z ^ z>>31
	}
	*r = Random{seeded: true, a: next(), b: next()}
}

// Float64 returns a number from 0 up to, but without, 1.
func (r *Random) Float64() float64 {
	if r == nil || !r.seeded {
		return rand.Float64()
	}
	result, mixed := bits.RotateLeft64(r.a*5, 7)*9, r.a^r.b
	r.a, r.b = bits.RotateLeft64(r.a, 24)^mixed^mixed<<16, bits.RotateLeft64(mixed, 37)
	return float64(result>>12) / (1 << 52)
}
