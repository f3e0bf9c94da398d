package explain

import (
	"fmt"
	"strings"
	"time"
)

// deepestIndent keeps a plan that is thousands of steps deep from being mostly spaces.
const deepestIndent = 600

func (r *report) lines() []string {
	lines := r.appendStep(nil, r.root, 0, "")
	if r.Summary {
		lines = append(lines, fmt.Sprintf("Planning Time: %.3f ms", milliseconds(r.planning)))
	}
	if r.Summary && r.Analyze {
		lines = append(lines, fmt.Sprintf("Execution Time: %.3f ms", milliseconds(r.execution)))
	}
	return lines
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// perLoop averages a sum over the step's runs, as PostgreSQL does.
func (s *step) perLoop(sum float64) float64 { return sum / float64(max(s.actual.Loops, 1)) }

func (r *report) appendStep(lines []string, s *step, indent int, arrow string) []string {
	add := func(text string) { lines = append(lines, strings.Repeat(" ", min(indent, deepestIndent))+text) }
	if s.subplan != "" {
		add(s.subplan)
		indent += 2
	}
	add(arrow + s.title + r.figures(s))
	indent += len(arrow) + 2
	for _, d := range s.details {
		add(d.label + ": " + strings.Join(d.values, ", "))
	}
	if s.removed > 0 {
		add(fmt.Sprintf("Rows Removed by Filter: %.0f", s.perLoop(float64(s.removed))))
	}
	for _, children := range [][]*step{s.subplans, s.inputs} {
		for _, child := range children {
			lines = r.appendStep(lines, child, indent, "->  ")
		}
	}
	return lines
}

func (r *report) figures(s *step) (text string) {
	if r.Costs {
		text = fmt.Sprintf("  (cost=%.2f..%.2f rows=%.0f width=%d)", s.startup, s.total, s.rows, s.width)
	}
	switch {
	case !r.Analyze:
		return text
	case s.actual.Loops == 0:
		return text + " (never executed)"
	}
	text += " (actual "
	if r.Timing {
		text += fmt.Sprintf("time=%.3f..%.3f ", s.perLoop(milliseconds(s.actual.Startup)), s.perLoop(milliseconds(s.actual.Total)))
	}
	return text + fmt.Sprintf("rows=%.0f loops=%d)", s.perLoop(float64(s.actual.Rows)), s.actual.Loops)
}
