package explain

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// A jsonWriter indents as PostgreSQL does, and keeps members in the order in which they are written.
type jsonWriter struct {
	strings.Builder
	depth int
	fresh bool // nothing stands in the innermost object or array yet
}

func (r *report) json() string {
	w := &jsonWriter{depth: 1, fresh: true}
	w.WriteString("[")
	w.nested("", "{", "}", func() {
		w.nested("Plan", "{", "}", func() { r.writeStep(w, r.root, "") })
		if r.Summary {
			w.number("Planning Time", milliseconds(r.planning), 3)
		}
		if r.Summary && r.Analyze {
			w.number("Execution Time", milliseconds(r.execution), 3)
		}
	})
	return w.String() + "\n]"
}

func (r *report) writeStep(w *jsonWriter, s *step, relationship string) {
	w.member("Node Type", quote(s.kind))
	if relationship != "" {
		w.member("Parent Relationship", quote(relationship))
	}
	if s.subplan != "" {
		w.member("Subplan Name", quote(s.subplan))
	}
	w.details(s.properties)
	r.writeFigures(w, s)
	w.details(s.details)
	if s.removed > 0 {
		w.number("Rows Removed by Filter", s.perLoop(float64(s.removed)), 0)
	}
	if children := slices.Concat(s.subplans, s.inputs); len(children) > 0 {
		w.nested("Plans", "[", "]", func() {
			for i, child := range children {
				w.nested("", "{", "}", func() { r.writeStep(w, child, child.relationship(i-len(s.subplans))) })
			}
		})
	}
}

func (r *report) writeFigures(w *jsonWriter, s *step) {
	if r.Costs {
		w.number("Startup Cost", s.startup, 2)
		w.number("Total Cost", s.total, 2)
		w.number("Plan Rows", s.rows, 0)
		w.number("Plan Width", float64(s.width), 0)
	}
	if r.Analyze && r.Timing {
		w.number("Actual Startup Time", s.perLoop(milliseconds(s.actual.Startup)), 3)
		w.number("Actual Total Time", s.perLoop(milliseconds(s.actual.Total)), 3)
	}
	if r.Analyze {
		w.number("Actual Rows", s.perLoop(float64(s.actual.Rows)), 0)
		w.number("Actual Loops", float64(s.actual.Loops), 0)
	}
}

func (w *jsonWriter) details(list []detail) {
	for _, d := range list {
		quoted := make([]string, len(d.values))
		for i, value := range d.values {
			quoted[i] = quote(value)
		}
		if text := strings.Join(quoted, ", "); d.isList {
			w.member(d.label, "["+text+"]")
		} else {
			w.member(d.label, text)
		}
	}
}

func (w *jsonWriter) number(key string, value float64, decimals int) {
	w.member(key, strconv.FormatFloat(value, 'f', decimals, 64))
}

// member writes an object's member, or an array's element if key is "".
func (w *jsonWriter) member(key, value string) {
	if !w.fresh {
		w.WriteString(",")
	}
	if w.newLine(); key != "" {
		w.WriteString(quote(key) + ": ")
	}
	w.WriteString(value)
	w.fresh = false
}

func (w *jsonWriter) nested(key, opening, closing string, content func()) {
	w.member(key, opening)
	w.depth, w.fresh = w.depth+1, true
	content()
	w.depth--
	w.newLine()
	w.WriteString(closing)
}

func (w *jsonWriter) newLine() {
	w.WriteString("\n" + strings.Repeat(" ", min(2*w.depth, deepestIndent)))
}

func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}
