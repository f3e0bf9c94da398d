package jsonfn

import (
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/jsontree"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func registerPaths(r *fn.Registry) {
	const setArgs = "jsonb_in jsonb, path text[], replacement jsonb, create_if_missing bool = true"
	r.Operator("#-", r.Scalar("jsonb_delete_path(jsonb, text[]) jsonb", "drop the value at a path", deletePath))
	r.Scalar("jsonb_set("+setArgs+") jsonb", "replace the value at a path", setPath)
	r.Scalar("jsonb_set_lax("+setArgs+", null_value_treatment text = use_json_null) jsonb",
		"replace the value at a path, with a choice of what NULL means", setPathLax).WithNulls()
	r.Scalar("jsonb_insert(jsonb_in jsonb, path text[], replacement jsonb, insert_after bool = false) jsonb", "add a value at a path",
		func(c *fn.Call, args []types.Value) (types.Value, error) {
			return pathEdit{value: args[2].JSONB(), create: true, insert: true, after: args[3].Bool()}.run(c, args)
		})
}

func deletePath(c *fn.Call, args []types.Value) (types.Value, error) { return pathEdit{}.run(c, args) }

func setPath(c *fn.Call, args []types.Value) (types.Value, error) {
	return pathEdit{value: args[2].JSONB(), create: args[3].Bool()}.run(c, args)
}

func setPathLax(c *fn.Call, args []types.Value) (types.Value, error) {
	switch {
	case args[0].IsNull() || args[1].IsNull() || args[3].IsNull():
		return types.Null, nil
	case args[4].IsNull():
	case !args[2].IsNull():
		return setPath(c, args)
	case args[4].Text() == "use_json_null":
		return pathEdit{value: jsontree.NullNode, create: args[3].Bool()}.run(c, args)
	case args[4].Text() == "delete_key":
		return deletePath(c, args)
	case args[4].Text() == "return_target":
		return args[0], nil
	case args[4].Text() == "raise_exception":
		return types.Null, sqlerr.New(sqlerr.NullValueNotAllowed, "JSON value must not be null").
			WithHint("Choose another null_value_treatment, or pass a value.")
	}
	return types.Null, invalid(`null_value_treatment must be "delete_key", "return_target", "use_json_null", or "raise_exception"`)
}

// A pathEdit changes what a path leads to. A path that breaks off before its last step changes nothing.
type pathEdit struct {
	path          []types.Value
	value         *jsontree.Node // nil deletes
	create        bool           // add what the last step does not find
	insert, after bool           // keep what it finds, and add next to that
}

// run takes the document and the path from args.
func (e pathEdit) run(c *fn.Call, args []types.Value) (types.Value, error) {
	n, path := args[0].JSONB(), args[1].Array()
	switch {
	case len(path.Dims) > 1:
		return types.Null, errDimensions
	case n.IsScalar() && e.value == nil:
		return types.Null, invalid("cannot delete path in scalar")
	case n.IsScalar():
		return types.Null, invalid("cannot set path in scalar")
	case len(path.Values) == 0, len(n.Members) == 0 && !e.create:
		return args[0], nil
	}
	e.path = path.Values
	n, err := e.apply(n, 0)
	if err != nil {
		return types.Null, err
	}
	return checked(c, n)
}

func (e pathEdit) apply(n *jsontree.Node, level int) (*jsontree.Node, error) {
	if e.path[level].IsNull() {
		return nil, sqlerr.New(sqlerr.NullValueNotAllowed, "path element at position %d is null", level+1)
	}
	step, last := e.path[level].Text(), level == len(e.path)-1
	member := jsontree.Member{Key: step, Value: e.value}
	at, found := n.Find(step)
	if n.Kind == jsontree.Array {
		index, ok := parseIndex(step)
		if !ok {
			return nil, sqlerr.New(sqlerr.InvalidTextRepresentation, `path element at position %d is not an integer: "%s"`, level+1, step)
		}
		at, found = position(n, index)
		member.Key = ""
	}
	switch {
	case !found && last && e.create && !n.IsScalar():
		return splice(n, at, at, member), nil
	case !found:
		return n, nil
	case !last:
		var err error
		if member.Value, err = e.apply(n.Members[at].Value, level+1); err != nil {
			return nil, err
		}
	case e.value == nil:
		return splice(n, at, at+1), nil
	case e.insert && n.Kind == jsontree.Object:
		return nil, invalid("cannot replace existing key").WithHint("Use jsonb_set to replace a key's value.")
	case e.insert && e.after:
		return splice(n, at+1, at+1, member), nil
	case e.insert:
		return splice(n, at, at, member), nil
	}
	return splice(n, at, at+1, member), nil
}
