package metrics_test

import (
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/prometheus/client_golang/prometheus/testutil/promlint"
	"go.yaml.in/yaml/v3"

	"github.com/plumbline-db/plumbline/cmd/plumbline/app"
	"github.com/plumbline-db/plumbline/internal/server"
	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/internal/testserver/fakekafka"
)

type fixture struct {
	t      *testing.T
	server *server.Server
	conn   *pgconn.PgConn
	folder string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T) *fixture {
	f := &fixture{t: t, folder: t.TempDir()}
	f.write("rules.yaml", "{}")
	var err error
	f.server, err = server.Start(t.Context(), server.Config{
		Listen: "127.0.0.1:0", HTTP: "127.0.0.1:0", DataDir: t.TempDir(), FilesDir: f.folder,
		Parameters: filepath.Join(f.folder, "rules.yaml"), ParametersInterval: 20 * time.Millisecond,
		Plugins: server.Plugins(app.Builtin()), Log: slog.New(slog.DiscardHandler),
	})
	must(t, err)
	t.Cleanup(func() { must(t, f.server.Stop()) })
	f.conn, err = pgconn.Connect(t.Context(), "postgres://plumbline@"+f.server.SQLAddr().String())
	must(t, err)
	t.Cleanup(func() { _ = f.conn.Conn().Close() })
	return f
}

func (f *fixture) write(name, text string) {
	path := filepath.Join(f.folder, name)
	must(f.t, os.WriteFile(path+".new", []byte(text), 0o600))
	must(f.t, os.Rename(path+".new", path))
}

func (f *fixture) exec(statements ...string) {
	f.t.Helper()
	for _, sql := range statements {
		must(f.t, f.conn.Exec(f.t.Context(), sql).Close())
	}
}

// values has the value of each series, by its name without the prefix and with its labels.
type values map[string]float64

func (f *fixture) scrape() values {
	f.t.Helper()
	reply := testserver.Get(f.t, "http://"+f.server.HTTPAddr().String()+"/metrics")
	if reply.Status != 200 {
		f.t.Fatalf("status %d: %s", reply.Status, reply.Body)
	}
	scraped := values{}
	for _, match := range regexp.MustCompile(`(?m)^plumbline_(\S+) (\S+)$`).FindAllStringSubmatch(reply.Body, -1) {
		value, err := strconv.ParseFloat(match[2], 64)
		must(f.t, err)
		scraped[match[1]] = value
	}
	return scraped
}

func (f *fixture) expect(want values) {
	f.t.Helper()
	got := f.scrape()
	for series, value := range want {
		if found, ok := got[series]; !ok || found != value {
			f.t.Errorf("%s is %v (present: %t), want %v", series, found, ok, value)
		}
	}
}

func (f *fixture) await(series string, value float64) {
	f.t.Helper()
	testserver.Await(f.t, series, func() bool { return f.scrape()[series] == value })
}

func TestSources(t *testing.T) {
	f, broker, registry := start(t), fakekafka.StartBroker(t), fakekafka.StartRegistry(t, nil)
	before := slices.Sorted(maps.Keys(f.scrape()))
	f.exec("CREATE CONNECTION k TO KAFKA (BROKER '"+broker.Addr()+"', SECURITY PROTOCOL PLAINTEXT)",
		"CREATE CONNECTION r TO CONFLUENT SCHEMA REGISTRY (URL '"+registry.URL+"')",
		"ALTER SYSTEM SET source_check_interval = '1h'")
	for _, name := range []string{"a", "b", "c"} {
		broker.AddTopics(t, name)
		registry.Register(t, name+"-value", fakekafka.Avro("id long", "note string"))
		f.exec(fmt.Sprintf("CREATE SOURCE %s FROM KAFKA CONNECTION k (TOPIC PATTERN '^%[1]s$') FORMAT AVRO USING CONFLUENT SCHEMA REGISTRY CONNECTION r", name))
	}
	registry.Register(t, "a-value", fakekafka.Avro("id string", "note string", "more int"))
	registry.Register(t, "b-value", fakekafka.Avro("id long", "note string", "more int"))
	f.exec("ALTER SOURCE a CHECK SCHEMA", "ALTER SOURCE b CHECK SCHEMA", "ALTER SOURCE c CHECK SCHEMA")
	f.expect(values{
		`sources{status="running"}`: 3, `sources{status="stalled"}`: 0, `sources_stale`: 0,
		`sources_outdated{severity="breaking"}`: 1, `sources_outdated{severity="additive"}`: 1,
		`schema_changes{severity="breaking"}`: 1, `schema_changes{severity="additive"}`: 2,
	})

	registry.SetFront(fakekafka.Requiring("what no client sends"))
	f.exec("ALTER SYSTEM SET source_check_interval = '20ms'")
	f.await(`sources{status="stalled"}`, 3)
	f.await(`sources_stale`, 3)
	f.expect(values{`sources_outdated{severity="breaking"}`: 1})
	after := f.scrape()
	if age := after["oldest_check_age_seconds"]; age < 0.06 {
		t.Errorf("stale checks are only %v s old", age)
	}
	if series := slices.Sorted(maps.Keys(after)); !slices.Equal(series, before) {
		t.Errorf("the series changed from\n%q to\n%q", before, series)
	}
}

func TestConformance(t *testing.T) {
	f := start(t)
	f.write("t.yaml", `
version: 1
stores: [{id: 1, node: 1}, {id: 2, node: 2}, {id: 3, node: 3}, {id: 4, node: 4, live: false}]
objects: [{table: short, start: a, end: c}, {tenant: acme, table: greedy, start: c, end: d}, {table: down, start: d, end: e}]
zones: [{tenant: acme, table: greedy, num_replicas: 5}]
bounds: [{tenant: acme, num_replicas: [3, 3]}]
ranges:
  - {id: 1, start: a, end: b, voters: [1]}
  - {id: 2, start: b, end: c, voters: [1]}
  - {id: 3, start: c, end: d, voters: [1, 2, 3]}
  - {id: 4, start: d, end: e, voters: [4]}`)
	f.exec("CREATE TOPOLOGY t FROM FILE 't.yaml'")
	f.expect(values{
		`topologies{status="running"}`: 1, `unavailable_ranges`: 1,
		`violations{outlook="wait",variant="bounded"}`: 2, `violating_objects{outlook="wait",variant="bounded"}`: 1,
		`violations{outlook="never",variant="requested"}`: 1, `violations{outlook="never",variant="bounded"}`: 0,
		`violating_objects{outlook="never",variant="requested"}`: 1, `violating_objects{outlook="blocked",variant="bounded"}`: 1,
	})
	f.write("t.yaml", "version: [")
	f.await(`topologies{status="stalled"}`, 1)
}

func TestParameterSync(t *testing.T) {
	f := start(t)
	f.write("rules.yaml", `{version: 2, globalParameters: {undeclared: 1}, rules: [{contextKind: cluster, parameters: {source_check_timeout: 7s}}]}`)
	f.await(`parameter_overrides{scope="cluster"}`, 1)
	f.await(`parameter_sync_warnings`, 1)
	f.expect(values{`parameter_sync_failing`: 0, `parameter_overrides{scope="replica"}`: 0})
	if at := time.Unix(int64(f.scrape()["parameter_sync_last_success_timestamp_seconds"]), 0); time.Since(at).Abs() > time.Hour {
		t.Errorf("the last success was at %s", at)
	}
	f.write("rules.yaml", "rules: [")
	f.await(`parameter_sync_failing`, 1)
}

func TestOnlyClientsQueriesAreCounted(t *testing.T) {
	f := start(t)
	f.scrape()
	f.exec("SELECT 1", "SELECT 2")
	if f.conn.Exec(t.Context(), "SELECT nothing").Close() == nil {
		t.Fatal("a bad query succeeded")
	}
	f.expect(values{"statements_total": 2, "statement_errors_total": 1, "sessions": 1})
}

var (
	selector = regexp.MustCompile(`([a-z_]{2,})(\{[^}]*\}|\()?`)
	matcher  = regexp.MustCompile(`(\w+)!?=("[^"]*")`)
)

func TestAlertsNameOnlyWhatExists(t *testing.T) {
	f := start(t)
	series := slices.Collect(maps.Keys(f.scrape()))
	text, err := os.ReadFile("../../docs/examples/alerts.yml")
	must(t, err)
	var file struct {
		Groups []struct {
			Rules []struct {
				Alert, Expr string
				Annotations struct{ Description string }
			}
		}
	}
	must(t, yaml.Unmarshal(text, &file))
	if len(file.Groups) != 1 || len(file.Groups[0].Rules) == 0 {
		t.Fatal("want one group of rules")
	}
	for _, rule := range file.Groups[0].Rules {
		for _, match := range selector.FindAllStringSubmatch(rule.Expr, -1) {
			name, ours := strings.CutPrefix(match[1], "plumbline_")
			if match[1] == "up" || match[1] == "or" || match[2] == "(" { // Prometheus's own metric, an operator or a function
				continue
			}
			if !ours || !slices.ContainsFunc(series, func(s string) bool { return selects(s, name, match[2]) }) {
				t.Errorf("%s: no series is like %s", rule.Alert, match[0])
			}
		}
		f.exec(rule.Annotations.Description)
	}
}

// selects takes a != for an =, so that the value which it leaves out must exist too.
func selects(series, name, matchers string) bool {
	own, labels, _ := strings.Cut(series, "{")
	return own == name && !slices.ContainsFunc(matcher.FindAllStringSubmatch(matchers, -1), func(m []string) bool {
		return !strings.Contains(labels, m[1]+"="+m[2])
	})
}

func TestEveryMetricIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/monitoring.md")
	must(t, err)
	for series := range start(t).scrape() {
		if name, _, _ := strings.Cut(series, "{"); !strings.Contains(string(page), "`"+name+"`") {
			t.Errorf("docs/monitoring.md does not mention %s", name)
		}
	}
}

func TestMetricsFollowPrometheusConventions(t *testing.T) {
	body := testserver.Get(t, "http://"+start(t).server.HTTPAddr().String()+"/metrics").Body
	problems, err := promlint.New(strings.NewReader(body)).Lint()
	if err != nil || len(problems) > 0 || !strings.Contains(body, "plumbline_build_info") {
		t.Errorf("%v, %v in:\n%s", problems, err, body)
	}
}
