package drifttest

import (
	"slices"
	"testing"
	"time"

	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/internal/testserver/fakekafka"
)

// BenchmarkFollowLatency measures from sending the upstream a change and a write, to reading the moved flag over SQL.
// Each round also times a bare CHECK SCHEMA, which is the least that noticing can cost.
func BenchmarkFollowLatency(b *testing.B) {
	b.Run("postgres", func(b *testing.B) {
		p := newPair(b)
		p.exec(shop + hourlyWithFollow)
		p.measureLatency(b,
			func() { p.alter(`ALTER TABLE orders ADD extra int; INSERT INTO orders DEFAULT VALUES`) },
			func() { p.alter(`ALTER TABLE orders DROP extra; INSERT INTO orders DEFAULT VALUES`) })
	})
	b.Run("mysql", func(b *testing.B) {
		p, alter := newMySQLPair(b, testserver.SharedMySQL(b), nil)
		p.measureLatency(b, func() { alter(`ALTER TABLE orders ADD extra int`) }, func() { alter(`ALTER TABLE orders DROP extra`) })
	})
	b.Run("kafka", func(b *testing.B) {
		p, broker, registry := newLonePair(b), fakekafka.StartBroker(b), fakekafka.StartRegistry(b, nil)
		broker.AddTopics(b, "orders")
		first := registry.Register(b, "orders-value", fakekafka.Avro("id long"))
		p.exec(`CREATE CONNECTION k TO KAFKA (BROKER '` + broker.Addr() + `', SECURITY PROTOCOL PLAINTEXT)`)
		// Rounds follow each other without a pause, so at the default rate this would measure the rate limit.
		p.exec(`CREATE CONNECTION csr TO CONFLUENT SCHEMA REGISTRY (URL '` + registry.URL + `', RATE LIMIT 10000)`)
		p.exec(kafkaShop + hourlyWithFollow)
		p.measureLatency(b, func() {
			next := registry.Register(b, "orders-value", fakekafka.Avro("id long", "extra int"))
			broker.Produce(b, fakekafka.Record("orders", next.ID))
		}, func() {
			registry.DeleteLatest(b, "orders-value")
			broker.Produce(b, fakekafka.Record("orders", first.ID))
		})
	})
}

func (p *pair) measureLatency(b *testing.B, change, revert func()) {
	p.await(p.client, following, "true")
	var latencies, checks []time.Duration
	for round := 0; b.Loop(); round++ {
		step, want := change, "true"
		if round%2 == 1 {
			step, want = revert, "false"
		}
		began := time.Now()
		step()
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
