package jsonfn

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/jsontree"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func registerEdits(r *fn.Registry) {
	r.Operator("||", r.Scalar("jsonb_concat(jsonb, jsonb) jsonb", "merge two objects, or join as arrays", concat))
	r.Operator("-", r.Scalar("jsonb_delete(jsonb, text) jsonb", "drop a key, or the strings equal to it",
		func(_ *fn.Call, args []types.Value) (types.Value, error) {
			return deleteKeys(args[0].JSONB(), args[1:])
		}))
	r.Operator("-", r.Scalar("jsonb_delete(from_json jsonb, variadic path_elems text[]) jsonb", "drop keys, or the strings equal to them",
		func(_ *fn.Call, args []types.Value) (types.Value, error) {
			if len(args[1].Array().Dims) > 1 {
				return types.Null, errDimensions
			}
			return deleteKeys(args[0].JSONB(), args[1].Array().Values)
		}))
	r.Operator("-", r.Scalar("jsonb_delete(jsonb, int4) jsonb", "drop an array's element", deleteElement))
	r.Scalar("jsonb_pretty(jsonb) text", "indented text", func(c *fn.Call, args []types.Value) (types.Value, error) {
		if err := c.Memory.CheckValue(jsontree.IndentSize(args[0].JSONB(), 0)); err != nil {
			return types.Null, err
		}
		return types.NewText(string(jsontree.AppendPretty(nil, args[0].JSONB()))), nil
	})
}

var (
	errDimensions   = sqlerr.New(sqlerr.ArraySubscriptError, "wrong number of array subscripts")
	errDeleteScalar = invalid("cannot delete from scalar")
)

func concat(c *fn.Call, args []types.Value) (types.Value, error) {
	a, b, kind := args[0].JSONB(), args[1].JSONB(), jsontree.Array
	if a.Kind == jsontree.Object && b.Kind == jsontree.Object {
		kind = jsontree.Object
	}
	members := func(n *jsontree.Node) []jsontree.Member {
		if n.Kind == kind {
			return n.Members
		}
		return []jsontree.Member{{Value: n}}
	}
	return checked(c, jsontree.NewContainer(kind, slices.Concat(members(a), members(b))))
}

func deleteKeys(n *jsontree.Node, keys []types.Value) (types.Value, error) {
	if n.IsScalar() {
		return types.Null, errDeleteScalar
	}
	doomed := map[string]bool{}
	for _, key := range keys {
		if !key.IsNull() {
			doomed[key.Text()] = true
		}
	}
	return types.NewJSONB(jsontree.NewContainer(n.Kind, slices.DeleteFunc(slices.Clone(n.Members), func(m jsontree.Member) bool {
		text, labelled := label(n, m)
		return labelled && doomed[text]
	}))), nil
}

func deleteElement(_ *fn.Call, args []types.Value) (types.Value, error) {
	n := args[0].JSONB()
	switch {
	case n.IsScalar():
		return types.Null, errDeleteScalar
	case n.Kind == jsontree.Object:
		return types.Null, invalid("cannot delete from object using integer index")
	}
	if at, found := position(n, args[1].Int()); found {
		n = splice(n, at, at+1)
	}
	return types.NewJSONB(n), nil
}

// position returns where an index falls in an array, or the nearer end.
func position(array *jsontree.Node, index int64) (at int, found bool) {
	length := int64(len(array.Members))
	if index < 0 {
		index += length
	}
	return int(min(max(index, 0), length)), 0 <= index && index < length
}

// splice returns a copy of n in which members take the place of those from start up to end.
func splice(n *jsontree.Node, start, end int, members ...jsontree.Member) *jsontree.Node {
	return jsontree.NewContainer(n.Kind, slices.Concat(n.Members[:start], members, n.Members[end:]))
}
