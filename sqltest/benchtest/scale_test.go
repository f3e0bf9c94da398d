package benchtest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var sizes = []int{usualSources, 10 * usualSources}

// BenchmarkScale measures what a server costs at the usual size and at ten times it. An iteration is one restart.
func BenchmarkScale(b *testing.B) {
	for _, sources := range sizes {
		b.Run(fmt.Sprint(sources, "-sources"), func(b *testing.B) {
			began := time.Now()
			f := newFleet(b, sources)
			samples := map[string][]float64{}
			note := func(unit string, value float64) { samples[unit] = append(samples[unit], value) }
			note("create-s", time.Since(began).Seconds())
			for b.Loop() {
				f.Stop(b)
				began = time.Now()
				f.Start(b)
				value[string](b, f.Connect(b), "SELECT name FROM mz_sources LIMIT 1")
				note("first-answer-s", time.Since(began).Seconds())
				f.settle(b, began)
				note("all-checked-s", time.Since(began).Seconds())
				note("idle-cpu-%", f.idleCPU(b))
				note("resident-MiB", f.residentMiB(b))
				waits := f.waitsWhileBusy(b)
				note("busy-p50-ms", percentile(waits, 50))
				note("busy-p99-ms", percentile(waits, 99))
			}
			b.ReportMetric(0, "ns/op")
			for unit, values := range samples {
				b.ReportMetric(percentile(values, 50), unit)
			}
		})
	}
}

// idleCPU is the share of one core that the server takes while nothing is due.
func (f fleet) idleCPU(b *testing.B) float64 {
	const window = 10 * time.Second
	time.Sleep(window / 2) // for the last collection of garbage
	before := f.processorTime(b)
	time.Sleep(window)
	return 100 * float64(f.processorTime(b)-before) / float64(window)
}

func (f fleet) processorTime(b *testing.B) (total time.Duration) {
	threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", f.PID()))
	must(b, err)
	for _, thread := range threads {
		total += time.Duration(numberAfter(b, thread, ""))
	}
	return total
}

func (f fleet) residentMiB(b *testing.B) float64 {
	return float64(numberAfter(b, fmt.Sprintf("/proc/%d/status", f.PID()), "VmRSS:")) / 1024
}

func numberAfter(b *testing.B, path, label string) (n int64) {
	text, err := os.ReadFile(path)
	must(b, err)
	_, rest, _ := strings.Cut(string(text), label)
	_, err = fmt.Sscan(rest, &n)
	must(b, err)
	return n
}

// waitsWhileBusy times lookups, a millisecond apart, while every source is due each ten seconds and reports are made
// one after another. It returns milliseconds.
func (f fleet) waitsWhileBusy(b *testing.B) (waits []float64) {
	const lookup = `SELECT start_key FROM conformance.ranges, mz_source_statistics WHERE topology = 'prod' AND range_id = $1 AND id = $2`
	reader, writer := f.Connect(b), f.Connect(b)
	run(b, writer, "ALTER SYSTEM SET source_check_interval = '10s'")
	end, refreshed := time.Now().Add(15*time.Second), make(chan error, 1)
	go func() {
		var err error
		for err == nil && time.Now().Before(end) {
			_, err = writer.Exec(b.Context(), "REFRESH TOPOLOGY prod")
		}
		refreshed <- err
	}()
	for i := 0; len(refreshed) == 0; i++ {
		time.Sleep(time.Millisecond)
		const stride = 7919
		began := time.Now()
		value[string](b, reader, lookup, 1+i*stride%f.ranges(), fmt.Sprint("u", f.sources/2+i*stride%f.sources))
		waits = append(waits, time.Since(began).Seconds()*1000)
	}
	must(b, <-refreshed)
	run(b, writer, "ALTER SYSTEM SET source_check_interval = '1h'")
	return waits
}
