package params

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/plumbline-db/plumbline/internal/params/rules"
)

// BenchmarkSync compares fleets of 1,000 and 10,000 replicas with 100 parameters, all of which a rule sets on a tenth
// of the replicas. A linear cost gives ratios near 10. The store is in memory.
func BenchmarkSync(b *testing.B) {
	var changed, unchanged [2]time.Duration
	var fleets [2]*fleet
	for i, replicas := range []int{1000, 10_000} {
		fleets[i] = newFleet(b, Config{})
		for p := range 100 {
			fleets[i].exec(fmt.Sprintf("CREATE PARAMETER p%d TYPE bigint DEFAULT 0 SCOPE REPLICA", p))
		}
		for c := range replicas / 10 {
			fleets[i].exec(fmt.Sprintf("CREATE CLUSTER c%d (REPLICATION FACTOR 10)", c))
		}
	}
	for round := 1; b.Loop(); round++ {
		values := map[string]string{}
		for p := range 100 {
			values[fmt.Sprint("p", p)] = strconv.Itoa(round)
		}
		clause := rules.Clause{Attribute: rules.ReplicaName, Op: "in", Values: []string{"r1"}}
		for i, f := range fleets {
			f.service.source = fixedSource{Rules: []rules.Rule{{Kind: rules.Replica, Clauses: []rules.Clause{clause}, Parameters: values}}}
			changed[i] += timeSync(f, 1)
			unchanged[i] += timeSync(f, 0)
		}
	}
	b.ReportMetric(changed[1].Seconds()*1e3/float64(b.N), "changed-ms")
	b.ReportMetric(unchanged[1].Seconds()*1e3/float64(b.N), "unchanged-ms")
	b.ReportMetric(float64(changed[1])/float64(changed[0]), "changed-10x-ratio")
	b.ReportMetric(float64(unchanged[1])/float64(unchanged[0]), "unchanged-10x-ratio")
}

func timeSync(f *fleet, wantCommits int) time.Duration {
	f.store.commits = nil
	start := time.Now()
	f.must(f.sync())
	elapsed := time.Since(start)
	if len(f.store.commits) != wantCommits {
		f.t.Fatalf("%d commits, want %d", len(f.store.commits), wantCommits)
	}
	return elapsed
}
