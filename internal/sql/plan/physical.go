package plan

// The nodes of this file come from the optimizer alone.

// IndexScan is a Scan that may leave out the rows that an index rules out. A Filter above it still tests each row.
type IndexScan struct {
	Scan  *Scan
	Index int
	// Equal has a value for each leading column of the index. The one at AnyOf, unless that is -1, is an array of them.
	Equal []Expr
	AnyOf int
	// Lower and Upper bound the next column, inclusively. They may be nil.
	Lower, Upper Expr
}

// Hash keeps its input's rows, and each time it is run yields those whose keys equal their probes. The input is read
// again only when an outer column that it refers to has changed. As the right side of a Join it makes a hash join;
// within a correlated subquery it saves a scan for each outer row.
type Hash struct {
	Input Node
	Keys  []HashKey
	// Lazy says that one probe may be all there is, and that the input is cheap to read twice. The first probe then
	// just filters it.
	Lazy bool
}

// A HashKey is an equality between an expression of the input's columns and one of outer columns.
type HashKey struct {
	Key, Probe Expr
	// Equality is the comparison that they came from.
	Equality *Call
}

// Gate yields its input's rows if a condition that does not depend on them is true.
type Gate struct {
	Input     Node
	Condition Expr
}

func (*IndexScan) node() {}
func (*Hash) node()      {}
func (*Gate) node()      {}
