package benchtest_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/plumbline-db/plumbline/internal/testserver"
)

var seconds = flag.Int("seconds", 1, "the length of one server's turn")

// A contest is Plumbline, and then the PostgreSQL with its rows.
type contest struct {
	urls     [2]string
	postgres *testserver.Postgres
	clients  int
}

// BenchmarkAgainstPostgres gives each server a turn per iteration, and reports the medians of their rates and of the ratios.
func BenchmarkAgainstPostgres(b *testing.B) {
	f := newFleet(b, usualSources)
	db := f.mirror(b)
	for _, w := range f.workloads() {
		w.verify(b, f.Connect(b), db.Connect(b))
	}
	c := contest{urls: [2]string{f.URL(), db.URL()}, postgres: db.Server}
	for _, c.clients = range []int{1, 4} {
		for _, w := range f.workloads() {
			b.Run(fmt.Sprintf("%s/%d", w.name, c.clients), func(b *testing.B) {
				c.inTurns(b, func(url string) float64 { return c.pgbench(b, url, w) })
			})
		}
		for _, w := range []workload{{name: "describe"}, {name: "connect-describe", reconnects: true}} {
			b.Run(fmt.Sprintf("%s/%d", w.name, c.clients), func(b *testing.B) {
				c.inTurns(b, func(url string) float64 {
					w.protocol, w.sql = "simple", c.describeQueries(b, url)
					return c.pgbench(b, url, w)
				})
			})
		}
	}
	b.Run("jdbc-getColumns", func(b *testing.B) {
		users := map[string]string{f.URL(): fmt.Sprintf("%d/plumbline?user=plumbline", f.Port),
			db.URL(): fmt.Sprintf("%d/%s?user=%s", db.Server.Port, db.Name, testserver.PostgresUser)}
		c.inTurns(b, func(url string) float64 {
			return rateIn(b, output(b, "java", "-cp", jdbcDriver, "testdata/GetColumns.java",
				"jdbc:postgresql://"+testserver.Host+":"+users[url], strconv.Itoa(*seconds)))
		})
	})
}

const jdbcDriver = "/usr/share/java/postgresql.jar"

func (c contest) inTurns(b *testing.B, rate func(url string) float64) {
	var ours, theirs, ratios []float64
	for b.Loop() {
		our, their := rate(c.urls[0]), rate(c.urls[1])
		ours, theirs, ratios = append(ours, our), append(theirs, their), append(ratios, our/their)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentile(ours, 50), "plumbline/s")
	b.ReportMetric(percentile(theirs, 50), "postgres/s")
	b.ReportMetric(percentile(ratios, 50), "ratio")
	b.ReportMetric(slices.Min(ratios), "worst-ratio")
}

func percentile(samples []float64, n int) float64 {
	return slices.Sorted(slices.Values(samples))[len(samples)*n/100]
}

func (c contest) pgbench(b *testing.B, url string, w workload) float64 {
	script := filepath.Join(b.TempDir(), "script.sql")
	must(b, os.WriteFile(script, fmt.Appendf(nil, "\\set key random(1, %d)\n%s;\n", max(w.keys, 1), w.sql), 0o600))
	args := []string{"--no-vacuum", "--protocol", w.protocol, "--time", strconv.Itoa(*seconds), "--file", script,
		"--client", strconv.Itoa(c.clients), "--jobs", strconv.Itoa(min(c.clients, runtime.NumCPU()))}
	if w.reconnects {
		args = append(args, "--connect")
	}
	return rateIn(b, output(b, c.postgres.Program("pgbench"), append(args, url+"?sslmode=disable&gssencmode=disable")...))
}

var (
	reportedRate = regexp.MustCompile(`tps = ([0-9.]+)`)
	echoedQuery  = regexp.MustCompile(`(?s)\*+ QUERY \*+/?\n(.*?);?\n/?\*{20}`)
)

func rateIn(b *testing.B, out string) float64 {
	match := reportedRate.FindStringSubmatch(out)
	if match == nil {
		b.Fatalf("no rate in:\n%s", out)
	}
	rate, err := strconv.ParseFloat(match[1], 64)
	must(b, err)
	return rate
}

// describeQueries returns what psql sends a server for \d+, of a table that has no index on either.
func (c contest) describeQueries(b *testing.B, url string) string {
	out := output(b, c.postgres.Program("psql"), "-X", "--echo-hidden", "-c", `\d+ conformance.stores`, url)
	queries := echoedQuery.FindAllStringSubmatch(out, -1)
	if len(queries) == 0 {
		b.Fatalf("psql echoed no query:\n%s", out)
	}
	return repeat(len(queries), func(i int) string { return queries[i][1] + ";\n" })
}

func output(b *testing.B, program string, args ...string) string {
	out, err := exec.CommandContext(b.Context(), program, args...).CombinedOutput()
	if err != nil {
		b.Fatalf("%s: %v\n%s", program, err, out)
	}
	return string(out)
}
