package console_test

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/placement/placementtest"
	"github.com/plumbline-db/plumbline/internal/testserver"
)

func TestSources(t *testing.T) {
	f := start(t).withSource()
	list := f.get("/sources")
	expectRows(t, list, "sources", "shop | outdated breaking | 3 | postgres | default | running | TIME")
	expectRows(t, list, "subsources", hostile+" | outdated breaking | 3 | public."+hostile+" | shop", "steady | current | | public.steady | shop")
	if rows := rowsOf(f.get("/sources?show=attention"), "subsources"); len(rows) != 1 {
		t.Errorf("needing attention: %q", rows)
	}

	for _, name := range []string{"shop", hostile} {
		expectRows(t, f.get(linkTo(t, list, name)), "changes",
			"column dropped public."+hostile+" | <img src=x> text | | breaking | TIME",
			"column renamed public."+hostile+" | old_name | new_name | breaking | TIME",
			"type changed public."+hostile+" | total integer | total bigint | breaking | TIME")
	}
	steady := f.get(linkTo(t, list, "steady"))
	expectRows(t, steady, "changes")
	expectRows(t, steady, "history", "column added public.steady | | note text | additive | TIME | TIME | accepted plumbline")
	expectRows(t, steady, "baseline", "id | integer | yes", "note | text | yes")
}

func firstCells(rows []string) (cells []string) {
	for _, row := range rows {
		cells = append(cells, strings.Join(strings.Split(row, " | ")[:2], " | "))
	}
	return cells
}

func TestConformance(t *testing.T) {
	f := start(t).withTopology()
	label := `public."` + hostile + `"`
	for variant, want := range map[string][]string{
		"bounded":   {label + " prod | wait"},
		"requested": {"public.greedy prod, tenant acme | never", label + " prod | wait"},
	} {
		page := f.get("/conformance?variant=" + variant)
		if got := firstCells(rowsOf(page, "offenders")); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", variant, got, want)
		}
		if chart := plain(section(page, "chart")); !strings.Contains(chart, fmt.Sprint(len(want), " violating range")) {
			t.Errorf("%s: the chart says %s", variant, chart)
		}
	}
	overview := f.get("/")
	expectRows(t, f.get(linkTo(t, overview, label)), "replicas",
		"Anywhere | num_replicas | 3 | 3 2 healthy | | unhealthy",
		"[+region=lyon] | | | 1 | |",
		"[+region=oslo] | constraints | 2 | 1 to 2 | | too few",
		"[+region=pune] | | | 0 to 1 | |")

	greedy := f.get(linkTo(t, overview, "public.greedy"))
	expectRows(t, greedy, "bounds", "num_replicas | 5 | [3, 3] | 3")
	within := f.get("/conformance/object" + linkTo(t, greedy, "Within bounds"))
	if asked, clamped := rowsOf(greedy, "replicas")[0], rowsOf(within, "replicas")[0]; asked != "Anywhere | num_replicas | 5 | 3 | | too few" ||
		clamped != "Anywhere | num_replicas | 3 | 3 | | met" {
		t.Errorf("as requested: %s\nwithin bounds: %s", asked, clamped)
	}
	if tiles := plain(section(overview, "totals")); !strings.Contains(tiles, "1 Waiting will not fix of 4 placed objects 1 Waiting may fix") {
		t.Errorf("the overview says %s", tiles)
	}
}

func TestParameters(t *testing.T) {
	page := start(t).withParameters().get("/parameters?show=set")
	expectRows(t, page, "values", "<script> | r1 | motto | "+hostile+` the environment has none | rule rules[0]: replica_size in ["large"]`)
	if problems := rowsOf(page, "problems"); len(problems) != 1 || !strings.Contains(problems[0], "<script>") {
		t.Errorf("problems: %q", problems)
	}
}

// crawl visits every page that links lead to from a path.
func (f *fixture) crawl(path string, visit func(path, page string)) (visited int) {
	seen := map[string]bool{path: true}
	for queue := []string{path}; len(queue) > 0; queue = queue[1:] {
		page := f.get(queue[0])
		visit(queue[0], page)
		base, err := url.Parse(queue[0])
		must(f.t, err)
		for _, href := range captures(`<a [^>]*href="([^"#]*)`, page) {
			next, err := base.Parse(html.UnescapeString(href))
			must(f.t, err)
			if !seen[next.RequestURI()] {
				seen[next.RequestURI()], queue = true, append(queue, next.RequestURI())
			}
		}
	}
	return len(seen)
}

func TestEveryPageShowsSQLThatGivesItsRows(t *testing.T) {
	f := start(t).withSource().withTopology().withParameters()
	f.exec("CREATE VIEW mz_sources AS SELECT 1; CREATE VIEW objects AS SELECT 1") // these hide the real ones from a bare name
	check := func(path, page string) {
		if strings.Contains(page, "<script") || strings.Contains(page, "<img src=x") {
			t.Errorf("%s has a name as markup", path)
		}
		for _, id := range captures(`<section id="(\w+)"`, page) {
			sql := html.UnescapeString(captures(`<pre><code>(.*?)</code>`, section(page, id))[0])
			result, err := f.local.Query(t.Context(), sql)
			if err != nil {
				t.Fatalf("%s: %v in\n%s", path, err, sql)
			}
			if shown := rowsOf(page, id); strings.Contains(section(page, id), `class="total"`) && len(shown) != len(result.Rows) {
				t.Errorf("%s shows %d rows, and its SQL gives %d:\n%s", path, len(shown), len(result.Rows), sql)
			}
		}
	}
	pages := f.crawl("/", func(path, page string) {
		check(path, page)
		if bare, query, _ := strings.Cut(path, "?"); !strings.Contains(query, "requested") {
			filtered := bare + "?" + query + "&q=" + url.QueryEscape(hostile)
			check(filtered, f.get(filtered))
		}
	})
	if pages < 20 {
		t.Errorf("found only %d pages", pages)
	}
}

func TestARowIsFoundByTheNamesAndBadgesThatItShows(t *testing.T) {
	f := start(t).withSource().withTopology()
	f.write("more.yaml", `{version: 1, stores: [{id: 1, node: 1}], ranges: [{id: 1, start: a, end: b, voters: [1]}],
  objects: [{database: Shop, table: 'a "b"', index: by_day, partition: eu, start: a, end: b}]}`)
	f.exec("CREATE TOPOLOGY more FROM FILE 'more.yaml'")
	for _, c := range []struct{ path, id string }{
		{"/sources?", "sources"}, {"/sources?", "subsources"}, {"/conformance?variant=requested", "offenders"},
		{"/conformance?variant=bounded", "conforming"}, {"/conformance?", "warnings"},
	} {
		page := f.get(c.path)
		rows := captures(`<tr>(<td.*?)</tr>`, section(page, c.id))
		if len(rows) == 0 {
			t.Errorf("%s has no %s", c.path, c.id)
		}
		for i, row := range rows {
			shown := plain(strings.Join(captures(`(?:<a [^>]*>|"badge \w*">|"About">)([^<]*)`, row), " "))
			if want := rowsOf(page, c.id)[i]; !slices.Contains(rowsOf(f.get(c.path+"&q="+url.QueryEscape(shown)), c.id), want) {
				t.Errorf("the filter %q loses the row %q of %s", shown, want, c.id)
			}
		}
	}
	expectRows(t, f.get("/sources?q=current"), "subsources", "steady | current | | public.steady | shop")
}

func TestAnUnknownOutlookIsNotCalledHopeless(t *testing.T) {
	f := start(t)
	f.write("t.yaml", "{version: 1, stores: [{id: 1, node: 1}], objects: [{table: nowhere, start: a, end: b}], ranges: []}")
	f.exec("CREATE TOPOLOGY t FROM FILE 't.yaml'")
	if tiles := plain(section(f.get("/"), "totals")); !strings.Contains(tiles, "0 Waiting will not fix of 1 placed object; 1 unknown") {
		t.Errorf("the overview says %s", tiles)
	}
}

func TestAnEmptyServerHasEveryMainPage(t *testing.T) {
	f := start(t)
	for path, want := range map[string]string{
		"/": "Nothing is watched yet", "/sources": "There are no sources", "/conformance": "There are no topologies", "/parameters": "source_check_interval",
	} {
		if page := f.get(path); !strings.Contains(page, want) {
			t.Errorf("%s does not say %q", path, want)
		}
	}
}

func TestWhatCannotBeObservedNeedsAttention(t *testing.T) {
	f := start(t)
	f.exec(fmt.Sprintf(`CREATE TOPOLOGY gone FROM FILE 'gone.json' WITH (VALIDATE = false);
		CREATE CONNECTION pg TO POSTGRES (HOST '127.0.0.1', PORT %d, USER 'u', DATABASE 'd') WITH (VALIDATE = false);
		CREATE SOURCE down FROM POSTGRES CONNECTION pg FOR ALL TABLES WITH (VALIDATE = false)`, testserver.FreePort(t)))
	var page string
	testserver.Await(t, "both to stall", func() bool {
		page = f.get("/")
		return strings.Count(page, `badge bad">stalled`) == 2
	})
	for _, want := range []string{"2 Not being observed 1 source, 1 topology", "down no baseline", "gone.json"} {
		if !strings.Contains(plain(page), want) {
			t.Errorf("the overview does not say %q: %s", want, plain(page))
		}
	}
	f.get(linkTo(t, page, "down"))
	f.get(linkTo(t, page, "gone"))
}

func TestBadRequests(t *testing.T) {
	f := start(t)
	for path, status := range map[string]int{
		"/nothing": 404, "/sources/u999": 404, "/conformance?topology=x": 404, "/conformance/object": 404,
		"/sources?q=" + strings.Repeat("a+", 17): 400, "/sources?q=" + strings.Repeat("a+", 16): 200, "/sources?q=%00": 400, "/sources/%ff": 400,
		"/parameters?page.values=-1": 200, "/parameters?page.values=99999999999999999999": 200, "/conformance?variant=x%27": 200,
	} {
		reply := testserver.Get(t, f.url+path)
		if reply.Status != status || !strings.HasPrefix(reply.Header.Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%s: status %d, want %d; headers %v", path, reply.Status, status, reply.Header)
		}
	}
	request, err := http.NewRequest(http.MethodPost, f.url+"/sources", nil)
	must(t, err)
	if status := testserver.Fetch(t, http.DefaultClient, request).Status; status != 405 {
		t.Errorf("POST: status %d", status)
	}
}

func TestFilterAndPagesAt100000Rows(t *testing.T) {
	f := start(t)
	var script strings.Builder
	for i := range 199 { // with source_check_concurrency, 200 on each of 500 replicas
		fmt.Fprintf(&script, "CREATE PARAMETER p%03d TYPE bigint DEFAULT 0 SCOPE REPLICA;", i)
	}
	for i := range 5 {
		fmt.Fprintf(&script, "CREATE CLUSTER fleet%d (SIZE 's', REPLICATION FACTOR 100);", i)
	}
	f.exec(script.String())

	first := f.get("/parameters?q=FLEET")
	last := f.get("/parameters" + linkTo(t, section(first, "values"), "Last"))
	if pager := plain(section(last, "values")); !strings.Contains(pager, "100,001 to 100,010 of 100,010") {
		t.Errorf("the last page says %s", pager)
	}
	if rows := rowsOf(last, "values"); len(rowsOf(first, "values")) != 50 || rows[len(rows)-1] != "fleet4 | r99 | source_check_concurrency | 16 | default" {
		t.Errorf("the last page has %q", rows)
	}
	expectRows(t, f.get("/parameters?q=fleet3+r42+p123&page.values=7"), "values", "fleet3 | r42 | p123 | 0 | default")
}

// BenchmarkPages reads each page of a topology with 100,000 tables.
func BenchmarkPages(b *testing.B) {
	f := start(b)
	file, err := os.Create(filepath.Join(f.folder, "big.json"))
	must(b, err)
	must(b, placementtest.WriteTopology(file, 100_000, 100_000))
	must(b, file.Close())
	f.exec("CREATE TOPOLOGY big FROM FILE 'big.json' WITH (REFRESH INTERVAL = '1h')")
	for _, c := range []struct{ name, path string }{
		{"overview", "/"}, {"first", "/conformance"}, {"last", "/conformance?page.conforming=9999"}, {"filtered", "/conformance?q=t999"},
		{"object", "/conformance/object?topology=big&tenant=system&database_name=db0&schema_name=public&table_name=t0"}, {"metrics", "/metrics"},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				if reply := testserver.Get(b, f.url+c.path); reply.Status != 200 {
					b.Fatal(reply.Body)
				}
			}
		})
	}
}
