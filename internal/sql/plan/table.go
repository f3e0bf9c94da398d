package plan

import (
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// A Table is anything that a query can name in FROM. It is immutable. Exactly one of Source and View is set.
type Table struct {
	OID          types.OID
	Schema, Name string
	Doc          string
	Columns      []TableColumn
	Indexes      []Index
	// AdminOnly hides the rows from other roles, except through a built-in view.
	AdminOnly bool
	// Writable is true of a temporary table alone.
	Writable bool

	Source Source
	View   *View
}

// UserColumns leaves out the system columns.
func (t *Table) UserColumns() []TableColumn {
	end := len(t.Columns)
	for end > 0 && t.Columns[end-1].System {
		end--
	}
	return t.Columns[:end:end]
}

// A TableColumn is a declared column.
type TableColumn struct {
	Name     string
	Type     *types.Type
	Modifier int32
	NotNull  bool
	Default  string // an SQL expression, or ""
	Doc      string
	// System columns, such as xmin, stand last and are left out of *.
	System bool
}

// An Index says that a Source finds rows quickly by these columns, or by leading ones.
type Index struct {
	// OID is set for the index of a temporary table.
	OID     types.OID
	Name    string
	Columns []int
	Unique  bool
	// Constraint is set when the index stands for a temporary table's UNIQUE or, with Primary, its PRIMARY KEY.
	Constraint, Primary bool
	// Ordered indexes also serve a range on the column after the equal ones. The others need every column.
	Ordered bool
}

// A View is a table that is a query.
type View struct {
	SQL string
	// Resolver looks up the names in SQL, whoever reads the view.
	Resolver Resolver
}

// A Resolver looks up relations' names.
type Resolver interface {
	// Table follows the search path when schema is "". It returns nil, nil when there is no such table.
	Table(schema, name string) (*Table, error)
}

// A Source reads a table's rows from the statement's snapshot.
type Source interface {
	// Scan yields at least the rows that match lookup, in blocks; a nil lookup asks for all. The caller tests each row
	// again. Scan stops at the first error from yield, and returns that.
	Scan(env *fn.Env, lookup *Lookup, yield func(Block) error) error
	// Rows estimates how many rows there are. It is cheap.
	Rows(env *fn.Env) int
}

// A Block is a run of rows, read a column at a time. It is valid until yield returns.
type Block interface {
	Len() int
	// Read fills out with one column of the rows that start at from.
	Read(column, from int, out []types.Value)
}

// A Lookup narrows a scan through an index. Its values are not NULL, and are held as the columns' values are.
type Lookup struct {
	Index int
	Equal []types.Value // for the leading columns
	// Lower and Upper bound the next column of an ordered index, inclusively. NULL is no bound.
	Lower, Upper types.Value
}
