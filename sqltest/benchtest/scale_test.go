package benchtest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// BenchmarkScale measures what a server costs at the usual size and at ten times it. In an iteration each is restarted
// on its data, while the other is stopped. It reports the medians of each cost and of its growth, and the worst growth.
func BenchmarkScale(b *testing.B) {
	var fleets [2]fleet
	for i, sources := range []int{usualSources, 10 * usualSources} {
		fleets[i] = newFleet(b, sources)
		fleets[i].Stop(b)
	}
	usual, tenfold, growth := map[string][]float64{}, map[string][]float64{}, map[string][]float64{}
	for b.Loop() {
		small, large := fleets[0].costs(b), fleets[1].costs(b)
		for unit := range small {
			usual[unit], tenfold[unit] = append(usual[unit], small[unit]), append(tenfold[unit], large[unit])
			growth[unit] = append(growth[unit], large[unit]/small[unit])
		}
	}
	b.ReportMetric(0, "ns/op")
	for unit := range growth {
		b.ReportMetric(percentile(usual[unit], 50), unit+"/usual")
		b.ReportMetric(percentile(tenfold[unit], 50), unit+"/tenfold")
		b.ReportMetric(percentile(growth[unit], 50), unit+"/growth")
		b.ReportMetric(slices.Max(growth[unit]), unit+"/worst-growth")
	}
}

// costs runs a stopped fleet, and returns the measures of a restart by unit.
func (f fleet) costs(b *testing.B) map[string]float64 {
	// A virtual machine's host takes back memory that lies free, and is slow to return it. Without this first start the
	// small server would find its memory ready, just left by the large one, and the large one would not.
	f.Start(b)
	f.Stop(b)
	began := time.Now()
	f.Start(b)
	defer f.Stop(b)
	value[string](b, f.Connect(b), "SELECT name FROM mz_sources LIMIT 1")
	costs := map[string]float64{"first-answer-s": time.Since(began).Seconds()}
	f.settle(b, began)
	costs["all-checked-s"] = time.Since(began).Seconds()
	costs["idle-cpu-%"] = f.idleCPU(b)
	costs["resident-MiB"] = f.residentMiB(b)
	waits := f.waitsWhileBusy(b)
	costs["busy-p50-ms"], costs["busy-p99-ms"] = percentile(waits, 50), percentile(waits, 99)
	return costs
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
