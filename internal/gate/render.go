package gate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/terminal"
)

// JSON returns a judged report for programs.
func (r *Report) JSON() string {
	document, _ := json.MarshalIndent(r, "", "  ") // never fails on strings and numbers
	return terminal.JSON(string(document)) + "\n"
}

// Text returns a judged report for people: a diff for each source, and a line for each offending object.
func (r *Report) Text() string {
	var p page
	for _, s := range r.Sources {
		p.source(s)
	}
	for _, t := range r.Topologies {
		p.topology(t)
	}
	return p.String()
}

// Summary returns a judged report's outcome in a sentence.
func (r *Report) Summary(threshold Threshold) string {
	parts := []string{count(r.Failing, "finding")}
	if r.Tolerated > 0 {
		parts = append(parts, fmt.Sprintf("%d below --fail-on %s", r.Tolerated, threshold))
	}
	if r.Unchecked > 0 {
		parts = append(parts, fmt.Sprintf("%d could not be checked", r.Unchecked))
	}
	verdict := map[Result]string{Clean: "Passed", Findings: "Failed", Unchecked: "Incomplete"}[r.Result]
	return verdict + ": " + strings.Join(parts, ", ") + "."
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

type page struct{ strings.Builder }

// line keeps an upstream's words on the line that they were given.
func (p *page) line(parts ...string) {
	p.WriteString(terminal.Line(strings.TrimRight(strings.Join(parts, ""), " ")) + "\n")
}

func (p *page) failure(heading string, f *Failure) {
	p.line(heading, "could not be checked")
	p.line("  ", f.Message)
	if f.Hint != "" {
		p.line("  HINT: ", f.Hint)
	}
}

func (p *page) source(s *Source) {
	switch heading := "source " + s.Name + " (" + s.Type + "): "; {
	case s.Failure != nil:
		p.failure(heading, s.Failure)
	case s.IsNew:
		p.line(heading, "new")
	case len(s.Changes) == 0:
		p.line(heading, "ok")
	default:
		p.line(heading, count(len(s.Changes), "change"))
	}
	object := ""
	for _, c := range s.Changes {
		if c.Object != object {
			object = c.Object
			p.line("  ", object)
		}
		mark, values := c.difference()
		p.line("    ", mark, " ", fmt.Sprintf("%-8s  %-19s  ", c.Severity, c.Kind), values)
	}
}

func (c Change) difference() (mark, values string) {
	switch {
	case strings.HasSuffix(c.Kind, "_added"):
		mark, values = "+", c.New
	case strings.HasSuffix(c.Kind, "_dropped") || strings.HasSuffix(c.Kind, "_missing"):
		mark, values = "-", c.Old
	case c.Old == c.New:
		mark, values = "~", c.New
	default:
		mark, values = "~", cmp.Or(c.Old, "(none)")+" -> "+cmp.Or(c.New, "(none)")
	}
	if strings.HasSuffix(c.Kind, "_renamed") {
		return mark, values
	}
	if c.Column != "" && values != "" {
		return mark, c.Column + ": " + values
	}
	return mark, c.Column + values
}

func (p *page) topology(t *Topology) {
	switch heading := "topology " + t.Name + " (" + t.Type + "): "; {
	case t.Failure != nil:
		p.failure(heading, t.Failure)
	case len(t.Offenders) == 0 && len(t.Warnings) > 0:
		p.line(heading, count(len(t.Warnings), "warning"))
	case len(t.Offenders) == 0:
		p.line(heading, "ok")
	default:
		p.line(heading, count(len(t.Offenders), "offending object"))
	}
	for _, o := range t.Offenders {
		name := o.Object
		if o.Tenant != "" && o.Tenant != conformance.SystemTenant {
			name += " (tenant " + o.Tenant + ")"
		}
		p.line(fmt.Sprintf("  %-7s  ", o.Outlook), name, ": ", o.Problem, " => ", o.Remedy)
	}
	for _, warning := range t.Warnings {
		p.line("  warning  ", warning.Message)
	}
}
