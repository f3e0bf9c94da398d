package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Limits on a statement with its views expanded. They bound the plan's depth and size, which the parser's guard
// cannot: lists of tables and of CTEs are flat in the text, and nest in the plan.
const (
	maxNesting   = 10_000    // expressions and queries inside each other
	maxRelations = 10_000    // tables, subqueries and CTEs
	maxSize      = 2_000_000 // expressions and columns
	maxOutputs   = 1664      // as in PostgreSQL
)

// A binder is the state of one statement's binding.
type binder struct {
	Options
	scope *scope

	columns []plan.Column
	tables  []*plan.Table
	commons plan.CommonID
	views   []*plan.Table // those being expanded, outermost first

	params []*types.Type
	// untyped holds the places where a parameter has not been given a type yet.
	untyped map[*plan.Param]location

	// uses lists every reference to a column or an aggregate, so that a span of it tells what an expression reads.
	uses       []use
	subqueries map[*plan.Subquery]span
	// subqueryNames has the name of each scalar subquery's column.
	subqueryNames map[*pg.SubLink]string
	// hoisted marks the aggregates that belong to a query outside the one they were written in.
	hoisted map[plan.ColumnID]bool
	// barriers names the enclosing constructs through which a recursive CTE may not refer to itself.
	barriers []string

	volatileCalls int
	readsSession  bool

	nesting, relations, size int
}

func newBinder(options Options) *binder {
	b := &binder{Options: options, params: slices.Clone(options.Params)}
	for i, t := range b.params {
		if t == types.Unknown {
			b.params[i] = nil
		}
	}
	return b
}

func (b *binder) newColumn(name string, t *types.Type) plan.ColumnID {
	b.grow(1)
	b.columns = append(b.columns, plan.Column{Name: name, Type: t})
	return b.nextColumn() - 1
}

func (b *binder) nextColumn() plan.ColumnID { return plan.ColumnID(len(b.columns)) }

func (b *binder) ref(id plan.ColumnID) *plan.Ref {
	return &plan.Ref{Typed: plan.Typed{T: b.columns[id].Type}, Column: id}
}

func (b *binder) grow(n int) {
	if b.size += n; b.size > maxSize {
		fail(tooComplex("It may have at most %d expressions and columns.", maxSize))
	}
	check(b.Env.Step())
}

func (b *binder) countRelation() {
	if b.relations++; b.relations > maxRelations {
		fail(tooComplex("It may have at most %d tables and subqueries.", maxRelations))
	}
}

// descend is paired with ascend around each step of recursion that input can repeat.
func (b *binder) descend() {
	if b.nesting++; b.nesting > maxNesting {
		fail(tooComplex("It may nest at most %d levels deep.", maxNesting))
	}
	b.grow(1)
}

func (b *binder) ascend() { b.nesting-- }

func tooComplex(limit string, n int) *sqlerr.Error {
	return sqlerr.New(sqlerr.StatementTooComplex, "statement is too complex").
		WithDetail(limit, n).WithHint("The views that it reads count too. Split the statement.")
}

// A location is a byte offset into the statement's text, as the parse tree has them.
type location = int32

const nowhere location = -1

// A failure carries an error up to catch.
type failure struct{ err *sqlerr.Error }

func fail(err *sqlerr.Error) { panic(failure{err}) }

func failAt(at location, err *sqlerr.Error) { fail(err.At(int(at))) }

func failf(at location, code sqlerr.Code, format string, args ...any) {
	failAt(at, sqlerr.New(code, format, args...))
}

func check(err error) {
	if err != nil {
		fail(sqlerr.From(err))
	}
}

func checkAt(at location, err error) {
	if err != nil {
		failAt(at, sqlerr.From(err))
	}
}

// catch is deferred. It stores the error of a failure, and lets any other panic go on.
func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case failure:
		*err = r.err
	default:
		panic(r)
	}
}

// blame runs bind on a tree that was parsed from other text, such as a view's, and points its errors at a location in ours.
func blame(at location, bind func()) {
	var err error
	func() {
		defer catch(&err)
		bind()
	}()
	checkAt(at, err)
}
