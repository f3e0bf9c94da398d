package console

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/plumbline-db/plumbline/internal/localsql"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

type row = localsql.Row

// A page is what page.html shows, and the state of building it. After a query fails, the rest return no rows.
type page struct {
	Title, Lead, Role string
	Badges            []badge
	ReadAt            time.Time
	Switches          []*toggle
	// Filter is the text that rows must hold.
	Filter   string
	Sections []*section

	request *http.Request
	params  url.Values
	reader  *localsql.Reader
	status  int
	err     error
}

// A section has one of Tiles, Facts, Table and Chart, and the SQL that gave it.
type section struct {
	ID, Title, Note, SQL string

	Tiles []tile
	Facts []fact
	Table *table
	Chart *chart
}

// A tile is a count that should be 0. It takes its Tone when it is not.
type tile struct {
	Count             number
	Label, Note, Link string
	Tone              tone
}

type fact struct {
	Label string
	Value cell
}

// A toggle is a choice among views of a page.
type toggle struct {
	Label   string
	Options []link
}

type link struct {
	Text, Link string
	Current    bool
}

const (
	filterParam = "q"
	// maxFilterWords bounds the work of a page, since each word is sought in every row.
	maxFilterWords = 16
	// pageParam, and a section's id, name the parameter that holds its page number.
	pageParam = "page."
)

func newPage(r *http.Request, role string) *page {
	params := r.URL.Query()
	return &page{
		Role: role, ReadAt: time.Now().UTC(), Filter: strings.TrimSpace(params.Get(filterParam)),
		request: r, params: params, status: http.StatusOK,
	}
}

func (p *page) add(s *section) { p.Sections = append(p.Sections, s) }

func (p *page) run(s statement) (rows []row) {
	if p.err == nil {
		rows, p.err = p.reader.Query(p.request.Context(), s.sql, s.args...)
	}
	return rows
}

// first returns nil if there is no row.
func (p *page) first(s statement) row {
	if rows := p.run(s); len(rows) > 0 {
		return rows[0]
	}
	return nil
}

// addFacts leaves out those that have no value.
func (p *page) addFacts(id, title string, from statement, facts ...fact) {
	s := &section{ID: id, Title: title, SQL: from.shown()}
	for _, f := range facts {
		if f.Value.Text != "" || len(f.Value.Badges) > 0 {
			s.Facts = append(s.Facts, f)
		}
	}
	p.add(s)
}

// An option is a value of a parameter, and what a toggle calls it.
type option struct{ value, text string }

// choose adds a toggle and returns the chosen value, which is always one of the options: by default the first.
func (p *page) choose(label, param string, options ...option) string {
	chosen := options[0].value
	for _, o := range options {
		if o.value == p.params.Get(param) {
			chosen = o.value
		}
	}
	t := &toggle{Label: label}
	for _, o := range options {
		t.Options = append(t.Options, link{o.text, p.linkWith(param, o.value), o.value == chosen})
	}
	p.Switches = append(p.Switches, t)
	return chosen
}

// linkWith links to this page with one parameter changed. A change of anything but a page number goes back to the first pages.
func (p *page) linkWith(param, value string) string {
	params := url.Values{}
	for name := range p.params {
		if strings.HasPrefix(param, pageParam) || !strings.HasPrefix(name, pageParam) {
			params.Set(name, p.params.Get(name))
		}
	}
	if params.Set(param, value); value == "" {
		params.Del(param)
	}
	return "?" + params.Encode()
}

// Kept returns the parameters that the filter's form must carry along.
func (p *page) Kept() map[string]string {
	kept := map[string]string{}
	for name := range p.params {
		if name != filterParam && !strings.HasPrefix(name, pageParam) {
			kept[name] = p.params.Get(name)
		}
	}
	return kept
}

// Unfiltered links to this page without its filter.
func (p *page) Unfiltered() string { return p.linkWith(filterParam, "") }

// Navigation returns the main pages.
func (p *page) Navigation() []link {
	links := []link{{Text: "Overview", Link: "/"}, {Text: "Sources", Link: "/sources"}, {Text: "Conformance", Link: "/conformance"}, {Text: "Parameters", Link: "/parameters"}}
	for i, l := range links {
		links[i].Current = p.request.URL.Path == l.Link || strings.HasPrefix(p.request.URL.Path, l.Link+"/")
	}
	return links
}

func (p *page) notFound(why string) { p.replace(http.StatusNotFound, "Not found", why) }

func (p *page) fail(e *sqlerr.Error) {
	status := http.StatusInternalServerError
	if strings.HasPrefix(string(e.Code), "22") { // a data exception: the address holds what is not text
		status = http.StatusBadRequest
	}
	p.replace(status, "This page could not be read", strings.TrimSpace(e.Message+" (SQLSTATE "+string(e.Code)+"). "+cmp.Or(e.Hint, e.Detail)))
}

func (p *page) replace(status int, title, lead string) {
	p.status, p.Title, p.Lead = status, title, lead
	p.Badges, p.Switches, p.Sections = nil, nil, nil
}
