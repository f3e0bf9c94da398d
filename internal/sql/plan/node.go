// Package plan describes queries as plain data. The binder builds plans, the optimizer rewrites them, and the executor
// compiles them; a node does nothing by itself.
//
// Every column of a statement has its own id, and exactly one place in the plan defines it. A node passes its input's
// columns on under the same ids, unless its comment says that it replaces them.
package plan

import (
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// A ColumnID is an index into Query.Columns.
type ColumnID int32

// A Column is what a ColumnID stands for. Name is for EXPLAIN.
type Column struct {
	Name string
	Type *types.Type
}

// A Query is a whole bound statement.
type Query struct {
	Root    Node
	Outputs []Output
	Columns []Column
	Params  []*types.Type
	// Tables are the tables and views that the statement names itself.
	Tables []*Table
	// Change is set when the statement is an INSERT, UPDATE or DELETE.
	Change *Change
	// Cacheable is false when a literal was read by the session's settings, clock or names, as 'now', a timestamptz and
	// a regclass are. Otherwise the plan holds for as long as its names resolve to the same Tables.
	Cacheable bool
}

// An Output is a column of the result, as RowDescription gives it.
type Output struct {
	Column   ColumnID
	Name     string
	Type     *types.Type
	Modifier int32
	// Table and Position (from 1) are set when it is a plain column of a table or view.
	Table    types.OID
	Position int16
}

// A Node yields rows.
type Node interface{ node() }

// Scan reads a table that has a Source. Views are expanded by the binder.
type Scan struct {
	Table   *Table
	Alias   string
	Columns []ScanColumn
}

// A ScanColumn gives an id to the table's column at Index.
type ScanColumn struct {
	ID    ColumnID
	Index int
}

// Values yields its rows. A SELECT without FROM reads one row of no columns.
type Values struct {
	Columns []ColumnID
	Rows    [][]Expr
}

// Expand calls functions for each input row, and yields a row for each result. Several functions advance together, and
// the shorter are filled with NULL. It serves both functions in FROM and set-returning functions in a select list.
type Expand struct {
	Input      Node
	Calls      []SetCall
	Ordinality []ColumnID // none, or the one column of WITH ORDINALITY
}

// A SetCall is a Call of a set-returning function, with a column per value of its rows; or any other expression, which
// gives one row of one column.
type SetCall struct {
	Expr    Expr
	Columns []ColumnID
}

// Filter keeps the rows of which Condition is true.
type Filter struct {
	Input     Node
	Condition Expr
}

// Project adds computed columns.
type Project struct {
	Input   Node
	Columns []Computed
}

// Computed defines a column.
type Computed struct {
	ID   ColumnID
	Expr Expr
}

// Join pairs rows. Right may refer to Left's columns, which makes it lateral. A nil Condition is true.
type Join struct {
	Kind        JoinKind
	Left, Right Node
	Condition   Expr
}

// JoinKind says what becomes of rows without a partner. A right join is bound as a left join, turned round.
type JoinKind byte

// The kinds of join. Semi and anti joins come from the optimizer, and yield Left's columns alone.
const (
	InnerJoin JoinKind = iota
	LeftJoin
	FullJoin
	SemiJoin
	AntiJoin
)

// Aggregate replaces its input's columns with the keys and the results, one row per group.
type Aggregate struct {
	Input Node
	Keys  []Computed
	Calls []AggregateCall
	// Sets lists grouping sets, as indexes into Keys. Nil is the one set of all keys.
	Sets      [][]int
	Groupings []Grouping
}

// An AggregateCall defines a column as an aggregate's result. Direct arguments see the keys, the rest see input rows.
type AggregateCall struct {
	ID       ColumnID
	Function *fn.Function
	Direct   []Expr
	Args     []Expr
	Distinct bool
	Filter   Expr
	Order    []SortKey
}

// Grouping is GROUPING(...) of the keys at those indexes.
type Grouping struct {
	ID   ColumnID
	Keys []int
}

// Window adds the results of functions that share a partitioning and an order, and yields its rows in that order.
type Window struct {
	Input     Node
	Partition []Expr
	Order     []SortKey
	Calls     []WindowCall
}

// A WindowCall defines a column as the result of a window function or an aggregate.
type WindowCall struct {
	ID       ColumnID
	Function *fn.Function
	Args     []Expr
	Filter   Expr
	Frame    Frame
}

// A Frame is the rows of a partition that a call sees.
type Frame struct {
	Unit       FrameUnit
	Start, End FrameBound
	Exclude    FrameExclusion
}

// FrameUnit is what a frame's offsets count.
type FrameUnit byte

// The units.
const (
	RangeFrame FrameUnit = iota
	RowsFrame
	GroupsFrame
)

// A FrameBound is one end of a frame.
type FrameBound struct {
	Kind BoundKind
	// Offset is an int8 for ROWS and GROUPS. For RANGE, InRange is the in_range function that takes it.
	Offset  Expr
	InRange *fn.Function
}

// BoundKind says where a frame ends.
type BoundKind byte

// From first to last.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

// FrameExclusion is a frame's EXCLUDE clause.
type FrameExclusion byte

// The exclusions.
const (
	ExcludeNothing FrameExclusion = iota
	ExcludeCurrentRow
	ExcludeGroup
	ExcludeTies
)

// Sort orders rows.
type Sort struct {
	Input Node
	Keys  []SortKey
}

// A SortKey orders by the Order of its expression's type.
type SortKey struct {
	Expr       Expr
	Descending bool
	NullsFirst bool
}

// Unique keeps the first row of each distinct key, in the input's order. It is DISTINCT, and DISTINCT ON above a Sort.
type Unique struct {
	Input Node
	Keys  []Expr
}

// Limit skips Offset rows and yields Count. Both are int8, and may be nil or NULL. Ties are the keys of WITH TIES.
type Limit struct {
	Input         Node
	Count, Offset Expr
	Ties          []SortKey
}

// SetOp combines two inputs, and replaces their columns with Columns.
type SetOp struct {
	Kind        SetKind
	All         bool
	Left, Right Branch
	Columns     []ColumnID
}

// SetKind is a set operator.
type SetKind byte

// The set operators.
const (
	Union SetKind = iota
	Intersect
	Except
)

// A Branch is a node with the columns that it hands to its parent, by position.
type Branch struct {
	Input   Node
	Columns []ColumnID
}

// With keeps the rows of a common table, computed once per run and only as far as they are read, for Body to read.
type With struct {
	ID    CommonID
	Name  string
	Table Branch
	Body  Node
}

// A CommonID identifies a With or a Recursion within a statement.
type CommonID int32

// Recursion yields Seed's rows, and then Step's again and again, while there are new ones. In Step, a CommonScan of ID
// reads the rows of the round before. It replaces its inputs' columns with Columns.
type Recursion struct {
	ID         CommonID
	All        bool
	Seed, Step Branch
	Columns    []ColumnID
}

// CommonScan reads the rows of an enclosing With or Recursion.
type CommonScan struct {
	ID      CommonID
	Name    string
	Columns []ColumnID
}

func (*Scan) node()       {}
func (*Values) node()     {}
func (*Expand) node()     {}
func (*Filter) node()     {}
func (*Project) node()    {}
func (*Join) node()       {}
func (*Aggregate) node()  {}
func (*Window) node()     {}
func (*Sort) node()       {}
func (*Unique) node()     {}
func (*Limit) node()      {}
func (*SetOp) node()      {}
func (*With) node()       {}
func (*Recursion) node()  {}
func (*CommonScan) node() {}
