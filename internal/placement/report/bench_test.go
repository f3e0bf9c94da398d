package report_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/conformance/file"
	"github.com/plumbline-db/plumbline/internal/placement/placementtest"
	"github.com/plumbline-db/plumbline/internal/placement/report"
)

// plainFile is the cheapest thing that encoding/json can decode the benchmark's file into.
type plainFile struct {
	Stores []struct {
		ID, Node int64
		Locality string
		Attrs    []string
		Live     bool
	}
	Objects []struct{ Tenant, Database, Table, Start, End string }
	Zones   []struct {
		Tenant, Database, Table, Constraints string
		Replicas                             int    `json:"num_replicas"`
		Voters                               int    `json:"num_voters"`
		TTL                                  int    `json:"gc.ttlseconds"`
		VoterConstraints                     string `json:"voter_constraints"`
		LeasePreferences                     string `json:"lease_preferences"`
	}
	Ranges []struct {
		ID, Leaseholder int64
		Start, End      string
		Voters          []int64
		NonVoters       []int64 `json:"non_voters"`
	}
}

// A sample is what was measured of one size of topology.
type sample struct {
	plain, read, report []time.Duration
	// peak is the live heap while the observation, the new report and the last one are all held; kept is one report's.
	peak, kept uint64
}

// BenchmarkReport takes turns between the steps and the sizes, so that its ratios hold on a busy machine too.
func BenchmarkReport(b *testing.B) {
	sizes := []int{100_000, 1_000_000}
	samples, texts := make([]sample, len(sizes)), make([][]byte, len(sizes))
	for i, ranges := range sizes {
		var text bytes.Buffer
		if err := placementtest.WriteTopology(&text, 10_000, ranges); err != nil {
			b.Fatal(err)
		}
		texts[i] = text.Bytes()
	}
	for b.Loop() {
		for i := range sizes {
			samples[i].measure(b, texts[i])
		}
	}
	b.ReportMetric(0, "ns/op")
	for i, s := range samples {
		metric := func(value float64, unit string) { b.ReportMetric(value, fmt.Sprintf("%dk:%s", sizes[i]/1000, unit)) }
		metric(median(s.plain), "encoding/json-ms")
		metric(median(s.read), "read-ms")
		metric(median(s.report), "report-ms")
		metric(median(s.report)/median(s.plain), "report/json")
		metric((median(s.read)+median(s.report))/median(s.plain), "read+report/json")
		metric(float64(s.peak>>20), "peak-MiB")
		metric(float64(s.kept>>20), "kept-MiB")
	}
	b.ReportMetric(median(samples[1].report)/median(samples[0].report), "report-growth")
	b.ReportMetric(median(samples[1].read)/median(samples[0].read), "read-growth")
}

func (s *sample) measure(b *testing.B, text []byte) {
	idle := liveHeap()
	s.plain = append(s.plain, timed(func() {
		if err := json.Unmarshal(text, &plainFile{}); err != nil {
			b.Fatal(err)
		}
	}))
	var o *conformance.Observation
	s.read = append(s.read, timed(func() {
		var err error
		target := conformance.Target{Path: "t.json", Files: fstest.MapFS{"t.json": {Data: text}}}
		if o, err = file.Kind().Provider.Observe(b.Context(), target); err != nil {
			b.Fatal(err)
		}
	}))
	var r *report.Report
	s.report = append(s.report, timed(func() { r = makeReport(b, o) }))
	next := makeReport(b, o)
	s.peak = liveHeap() - idle
	runtime.KeepAlive(o)
	runtime.KeepAlive(next)
	o = nil
	s.kept = liveHeap() - idle
	if r.Counts.ViolatingRanges[0] == 0 {
		b.Fatal("the topology has no violations")
	}
}

// timed counts processor time, the collector's included, which other programs disturb less than they do the clock.
func timed(work func()) time.Duration {
	runtime.GC()
	start := processorTime()
	work()
	return processorTime() - start
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func liveHeap() uint64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

// median is in milliseconds.
func median(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1000
}
