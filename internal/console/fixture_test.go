package console_test

import (
	"fmt"
	"html"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/cmd/plumbline/app"
	"github.com/plumbline-db/plumbline/internal/server"
	"github.com/plumbline-db/plumbline/internal/session"
	"github.com/plumbline-db/plumbline/internal/testserver"
)

// hostile names a table, and much else. It must stay text in HTML, in addresses and in SQL.
const hostile = `<script>alert('$1?&#')</script>`

const topology = `
version: 1
stores:
  - {id: 11, node: 11, locality: region=oslo}
  - {id: 12, node: 12, locality: region=oslo}
  - {id: 21, node: 21, locality: region=lyon}
  - {id: 31, node: 31, locality: region=pune}
  - {id: 32, node: 32, locality: region=pune, live: false}
objects:
  - {table: "` + hostile + `", start: a, end: c}
  - {tenant: acme, table: greedy, start: c, end: d}
  - {table: "<script>", start: d, end: e}
zones:
  - {table: "` + hostile + `", num_replicas: 3, constraints: "{+region=oslo: 2}"}
  - {tenant: acme, table: greedy, num_replicas: 5}
  - {table: absent, num_replicas: 3}
bounds: [{tenant: acme, num_replicas: [3, 3]}]
ranges:
  - {id: 1, start: a, end: b, voters: [11, 21, 32]}
  - {id: 2, start: b, end: c, voters: [11, 12, 21]}
  - {id: 3, start: c, end: d, voters: [11, 21, 31]}
  - {id: 4, start: d, end: e, voters: [11, 21, 31]}
  - {id: 5, start: e, end: f, voters: [11, 21, 31]}`

const rules = `
version: 2
globalParameters: {"<script>": 1}
rules:
  - contextKind: replica
    clauses: [{attribute: replica_size, op: in, values: [large]}]
    parameters: {motto: "` + hostile + `"}`

type fixture struct {
	t           testing.TB
	local       *session.Local
	url, folder string
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// start returns a server on which nothing is declared.
func start(t testing.TB) *fixture {
	f := &fixture{t: t, folder: t.TempDir()}
	f.write("rules.yaml", rules)
	s, err := server.Start(t.Context(), server.Config{
		Listen: "127.0.0.1:0", HTTP: "127.0.0.1:0", DataDir: t.TempDir(), FilesDir: f.folder, Parameters: filepath.Join(f.folder, "rules.yaml"),
		Plugins: server.Plugins(app.Builtin()), Log: slog.New(slog.DiscardHandler),
	})
	must(t, err)
	t.Cleanup(func() { must(t, s.Stop()) })
	f.url = "http://" + s.HTTPAddr().String()
	f.local, err = s.Local("plumbline")
	must(t, err)
	t.Cleanup(f.local.Close)
	return f
}

func (f *fixture) withTopology() *fixture {
	f.write("prod.yaml", topology)
	f.exec("CREATE TOPOLOGY prod FROM FILE 'prod.yaml'")
	return f
}

func (f *fixture) withParameters() *fixture {
	f.exec(`CREATE PARAMETER motto TYPE text DEFAULT 'none' SCOPE REPLICA; CREATE CLUSTER "<script>" (SIZE 'large', REPLICATION FACTOR 1)`)
	testserver.Await(f.t, "the rules", func() bool { return strings.Contains(f.get("/parameters"), "rules[0]") })
	return f
}

// withSource watches a real PostgreSQL, in which one change has been accepted and three have not.
func (f *fixture) withSource() *fixture {
	upstream := testserver.SharedPostgres(f.t).NewDatabase(f.t)
	upstream.Exec(f.t, `CREATE TABLE "`+hostile+`" (id int, "<img src=x>" text, total int, old_name date); CREATE TABLE steady (id int)`)
	f.exec(fmt.Sprintf(`CREATE CONNECTION pg TO POSTGRES (HOST '%s', PORT %d, USER '%s', DATABASE '%s');
		CREATE SOURCE shop FROM POSTGRES CONNECTION pg FOR ALL TABLES`, testserver.Host, upstream.Server.Port, testserver.PostgresUser, upstream.Name))
	upstream.Exec(f.t, `ALTER TABLE steady ADD note text`)
	f.exec("ALTER SOURCE shop CHECK SCHEMA; ALTER SOURCE shop ACCEPT SCHEMA")
	upstream.Exec(f.t, `ALTER TABLE "`+hostile+`" DROP "<img src=x>", ALTER total TYPE bigint; ALTER TABLE "`+hostile+`" RENAME old_name TO new_name`)
	f.exec("ALTER SOURCE shop CHECK SCHEMA")
	return f
}

func (f *fixture) write(name, text string) {
	must(f.t, os.WriteFile(filepath.Join(f.folder, name), []byte(text), 0o600))
}

func (f *fixture) exec(script string) {
	f.t.Helper()
	must(f.t, f.local.Exec(f.t.Context(), script))
}

func (f *fixture) get(path string) string {
	f.t.Helper()
	reply := testserver.Get(f.t, f.url+path)
	if reply.Status != 200 {
		f.t.Fatalf("%s: status %d: %s", path, reply.Status, reply.Body)
	}
	return reply.Body
}

// captures returns the first group of each match.
func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile("(?s)"+pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

var (
	tags  = regexp.MustCompile(`<[^>]*>`)
	times = regexp.MustCompile(`<time.*?</time>`)
)

func plain(markup string) string {
	return html.UnescapeString(strings.Join(strings.Fields(tags.ReplaceAllString(times.ReplaceAllString(markup, "TIME"), " ")), " "))
}

func section(page, id string) string {
	return strings.Join(captures(`<section id="`+id+`"(.*?)</section>`, page), "")
}

// rowsOf returns the text of a section's rows, with bars between cells.
func rowsOf(page, id string) (rows []string) {
	for _, row := range captures(`<tr>(<td.*?)</td></tr>`, section(page, id)) {
		rows = append(rows, plain(strings.ReplaceAll(row, "</td>", " | ")))
	}
	return rows
}

func expectRows(t *testing.T, page, id string, want ...string) {
	t.Helper()
	if got := rowsOf(page, id); !slices.Equal(got, want) {
		t.Errorf("the rows of %s:\n%s\nwant:\n%s", id, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// linkTo returns the address of the first link with this text.
func linkTo(t *testing.T, page, text string) string {
	t.Helper()
	for _, link := range captures(`(<a .*?</a>)`, page) {
		if plain(link) == text {
			return html.UnescapeString(captures(`href="(.*?)"`, link)[0])
		}
	}
	t.Fatalf("no link says %q in:\n%s", text, page)
	return ""
}
