package plan

// RowID is the name of the system column by which UPDATE and DELETE find a Writable table's rows. Its values mean
// nothing to the engine.
const RowID = "ctid"

// A Change says that a Query is an INSERT, UPDATE or DELETE. The Query only reads: whoever runs it collects its rows,
// checks NOT NULL and unique indexes, and then applies them. A row of Query.Outputs holds, in this order:
//
//   - the RowID of the old row, unless Kind is Insert; no id comes twice
//   - the new row, one value for each column of Table that is not a system column, unless Kind is Delete;
//     defaults are filled in and type modifiers applied
//   - the values of Returning
type Change struct {
	Kind  ChangeKind
	Table *Table
	// Returning is the tail of Query.Outputs that the client sees. It is empty without RETURNING.
	Returning []Output
}

// ChangeKind is the statement that a Change stands for.
type ChangeKind byte

// The kinds of change.
const (
	Insert ChangeKind = iota
	Update
	Delete
)
