package explain

import (
	"fmt"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/exec"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/optimize"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
)

// A step is one line of a plan, with what is said under it. Filters and projections have none of their own.
type step struct {
	kind  string // PostgreSQL's node type
	title string
	// properties are the parts of the title, which JSON gives one by one.
	properties, details []detail
	subplan             string // its name, if it is a subquery's or a common table's
	subplans, inputs    []*step

	rows, startup, total float64
	width                int
	actual               exec.Actual
	removed              int64 // by its filter
}

// A detail has one value, unless it is a list.
type detail struct {
	label  string
	values []string
	isList bool
}

func newStep(kind string, inputs ...*step) *step {
	return &step{kind: kind, title: kind, inputs: inputs}
}

func (s *step) property(label, value string) {
	s.properties = append(s.properties, detail{label: label, values: []string{value}})
}

// condition adds a condition, to any that has the label already.
func (s *step) condition(label, text string) {
	for i := range s.details {
		if d := &s.details[i]; d.label == label {
			d.values[0] = "(" + d.values[0] + " AND " + text + ")"
			return
		}
	}
	s.details = append(s.details, detail{label: label, values: []string{text}})
}

func (s *step) list(label string, values []string) {
	if len(values) > 0 {
		s.details = append(s.details, detail{label, values, true})
	}
}

// A describer turns a plan into steps.
type describer struct {
	env       *fn.Env
	q         *plan.Query
	profile   exec.Profile
	estimator *optimize.Estimator
	verbose   bool
	qualified bool // columns are shown with their tables
	names     map[plan.ColumnID]string
	// subplans are those met since the last step took its own.
	subplans     []*step
	subplanCount int
	err          error
}

func newDescriber(env *fn.Env, q *plan.Query, profile exec.Profile, options Options) *describer {
	return &describer{
		env: env, q: q, profile: profile, estimator: optimize.NewEstimator(env), names: map[plan.ColumnID]string{},
		verbose: options.Verbose, qualified: options.Verbose || countScans(q.Root) > 1,
	}
}

func countScans(root plan.Node) (count int) {
	var walk plan.Rewriter
	walk.Expr = walk.OfExpr
	walk.Node = func(n plan.Node) plan.Node {
		switch n.(type) {
		case *plan.Scan, *plan.IndexScan, *plan.CommonScan:
			count++
		}
		return walk.OfNode(n)
	}
	walk.Node(root)
	return count
}

func (d *describer) query() *step {
	d.estimator.Rows(d.q.Root) // from the top, so that common tables are met before their readers
	root := d.step(d.q.Root)
	var shown plan.ColumnSet
	var outputs []string
	for _, output := range d.q.Outputs {
		shown.Add(output.Column)
		outputs = append(outputs, d.column(output.Column))
	}
	if root.width = d.width(shown); d.verbose && len(outputs) > 0 {
		root.details = append([]detail{{"Output", outputs, true}}, root.details...)
	}
	if change := d.q.Change; change != nil {
		operation := [...]string{plan.Insert: "Insert", plan.Update: "Update", plan.Delete: "Delete"}[change.Kind]
		modify := *root
		modify.kind, modify.title = "ModifyTable", operation+" on "+lex.QuoteIdent(change.Table.Name)
		modify.properties, modify.details, modify.subplans, modify.inputs = nil, nil, nil, []*step{root}
		modify.property("Operation", operation)
		return &modify
	}
	return root
}

// rowCost is the cost of handling one row, on PostgreSQL's scale.
const rowCost = 0.01

// step describes n, and gives it its estimates and measurements.
func (d *describer) step(n plan.Node) *step {
	outer := d.subplans
	d.subplans = nil
	s := d.describe(n)
	s.subplans, d.subplans = append(s.subplans, d.subplans...), outer

	rows := d.estimator.Rows(n)
	if s.rows == 0 { // a new step, and not its input's with more details
		s.total = rows * rowCost
		for i, input := range s.inputs {
			if s.startup += input.startup; i > 0 && s.kind == nestedLoop {
				s.total += s.inputs[0].rows*(input.total-input.startup) + input.startup
			} else {
				s.total += input.total
			}
		}
		switch n.(type) {
		case *plan.Sort, *plan.Aggregate, *plan.Window, *plan.Hash:
			s.startup = s.total - rows*rowCost
		}
	}
	s.rows, s.width = rows, d.width(plan.ColumnsOf(n))
	if actual := d.profile[n]; actual != nil {
		if _, isFilter := n.(*plan.Filter); isFilter {
			s.removed += s.actual.Rows - actual.Rows
		}
		s.actual = *actual
	}
	return s
}

// variableWidth is the guess at the bytes in a value whose type has no fixed length.
const variableWidth = 32

func (d *describer) width(columns plan.ColumnSet) (bytes int) {
	for id := range columns.All() {
		if length := int(d.q.Columns[id].Type.Length); length > 0 {
			bytes += length
		} else {
			bytes += variableWidth
		}
	}
	return bytes
}

// addSubplan describes a subquery's input, for the step that is being described to list.
func (d *describer) addSubplan(e *plan.Subquery) string {
	s, kind := d.step(e.Input), "SubPlan"
	if plan.NeedsOf(e).Columns.Empty() {
		kind = "InitPlan"
	}
	d.subplanCount++
	s.subplan = fmt.Sprintf("%s %d", kind, d.subplanCount)
	d.subplans = append(d.subplans, s)
	return s.subplan
}

func (s *step) relationship(position int) string {
	if kind, _, found := strings.Cut(s.subplan, " "); found {
		return strings.Replace(kind, "CTE", "InitPlan", 1)
	}
	return [...]string{"Outer", "Inner"}[min(position, 1)]
}
