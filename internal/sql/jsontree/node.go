// Package jsontree parses, compares and writes JSON as PostgreSQL's json and jsonb do.
package jsontree

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A Kind is one of JSON's types.
type Kind byte

// The kinds, in the order in which jsonb sorts them.
const (
	Null Kind = iota
	String
	Number
	Boolean
	Array
	Object
)

// String returns the name that json_typeof gives.
func (k Kind) String() string {
	return [...]string{"null", "string", "number", "boolean", "array", "object"}[k]
}

// MaxDepth bounds nesting, so that no walk of a tree can exhaust the stack.
const MaxDepth = 10_000

// DepthLimit is the depth that this process allows, at most MaxDepth.
var DepthLimit = new(atomic.Int64)

func init() { DepthLimit.Store(MaxDepth) }

// CheckDepth refuses nesting beyond DepthLimit.
func CheckDepth(depth int) error {
	if int64(depth) <= DepthLimit.Load() {
		return nil
	}
	return sqlerr.New(sqlerr.StatementTooComplex, "JSON is nested too deeply").
		WithDetail("Arrays and objects may nest %d levels deep.", DepthLimit.Load())
}

// A Node is an immutable JSON value. Trees share nodes freely.
//
// In a jsonb tree an object's keys are distinct and sorted, shorter ones first, and numbers are written as numeric
// writes them. A verbatim tree keeps the order, the duplicates and the spelling of its text.
type Node struct {
	Kind  Kind
	depth int32
	size  int64
	// Text is a string's content, or any other scalar's literal.
	Text string
	// Source is the text that a node of a verbatim tree was read from. It is empty in a jsonb tree.
	Source  string
	Members []Member
}

// A Member is an object's key and value, or an array's element, with no key.
type Member struct {
	Key   string
	Value *Node
}

// NullNode is the literal null.
var NullNode = &Node{Kind: Null, Text: "null"}

// NewContainer makes a jsonb array or object, and keeps members. Of equal keys the last wins.
// Whoever nests existing trees checks Depth.
func NewContainer(kind Kind, members []Member) *Node {
	if kind == Object {
		slices.SortStableFunc(members, func(a, b Member) int { return compareKeys(a.Key, b.Key) })
		distinct := members[:0]
		for i, m := range members {
			if i+1 == len(members) || members[i+1].Key != m.Key {
				distinct = append(distinct, m)
			}
		}
		members = distinct
	}
	return container(kind, members)
}

func container(kind Kind, members []Member) *Node {
	n := &Node{Kind: kind, Members: members, depth: 1}
	for _, m := range members {
		n.depth = max(n.depth, m.Value.depth+1)
		n.size += int64(unsafe.Sizeof(m)) + int64(len(m.Key)) + m.Value.Size()
	}
	return n
}

func compareKeys(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b)) }

// Size estimates the bytes that the tree takes, as if it shared nothing.
func (n *Node) Size() int64 { return int64(unsafe.Sizeof(*n)) + int64(len(n.Text)) + n.size }

// Depth is 0 for a scalar.
func (n *Node) Depth() int { return int(n.depth) }

// IsScalar reports whether n is neither an array nor an object.
func (n *Node) IsScalar() bool { return n.Kind < Array }

// Find returns the position of a key among an object's members. Of duplicates it is the last.
func (n *Node) Find(key string) (position int, found bool) {
	if n.Kind != Object {
		return 0, false
	}
	if n.Source == "" {
		return slices.BinarySearchFunc(n.Members, key, func(m Member, key string) int { return compareKeys(m.Key, key) })
	}
	for i, m := range slices.Backward(n.Members) {
		if m.Key == key {
			return i, true
		}
	}
	return 0, false
}

// Field returns the value of an object's key, or nil.
func (n *Node) Field(key string) *Node {
	if i, found := n.Find(key); found {
		return n.Members[i].Value
	}
	return nil
}

// Element returns an array's element, counted from 0 or from -1 at the end, or nil.
func (n *Node) Element(index int64) *Node {
	if index < 0 {
		index += int64(len(n.Members))
	}
	if n.Kind != Array || index < 0 || index >= int64(len(n.Members)) {
		return nil
	}
	return n.Members[index].Value
}

// WithoutNullFields returns n without the fields of objects, at any level, that are null. It keeps no Source.
func (n *Node) WithoutNullFields() *Node {
	if n.IsScalar() {
		return n
	}
	members := make([]Member, 0, len(n.Members))
	for _, m := range n.Members {
		if n.Kind == Array || m.Value.Kind != Null {
			members = append(members, Member{m.Key, m.Value.WithoutNullFields()})
		}
	}
	return container(n.Kind, members)
}
