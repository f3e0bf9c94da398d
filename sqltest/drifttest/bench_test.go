package drifttest

import (
	"slices"
	"testing"
	"time"
)

// BenchmarkFollowLatency measures from sending the upstream a change and a write, to reading the moved flag over SQL.
// Each round also times a bare CHECK SCHEMA, which is the least that noticing can cost.
func BenchmarkFollowLatency(b *testing.B) {
	p := newPair(b, published)
	p.exec(shop + `WITH (CHECK INTERVAL '1h', FOLLOW)`)
	p.await(p.client, following, "true")
	var latencies, checks []time.Duration
	for round := 0; b.Loop(); round++ {
		change, want := `ALTER TABLE orders ADD extra int`, "true"
		if round%2 == 1 {
			change, want = `ALTER TABLE orders DROP extra`, "false"
		}
		began := time.Now()
		p.alter(change + `; INSERT INTO orders DEFAULT VALUES`)
		p.await(p.client, outdated, want)
		latencies = append(latencies, time.Since(began))

		began = time.Now()
		p.exec(`ALTER SOURCE shop CHECK SCHEMA`)
		checks = append(checks, time.Since(began))
	}
	b.ReportMetric(milliseconds(latencies, 50), "p50-ms")
	b.ReportMetric(milliseconds(latencies, 95), "p95-ms")
	b.ReportMetric(milliseconds(latencies, 95)/milliseconds(checks, 95), "p95/check")
}

func milliseconds(samples []time.Duration, percentile int) float64 {
	slices.Sort(samples)
	return samples[(len(samples)-1)*percentile/100].Seconds() * 1000
}
