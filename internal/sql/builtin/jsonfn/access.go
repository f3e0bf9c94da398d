package jsonfn

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/jsontree"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

func (f flavour) registerAccess(r *fn.Registry) {
	for _, as := range f.renderings() {
		declare := func(symbol, name, arg, doc string, find func(*jsontree.Node, types.Value) *jsontree.Node) {
			signature := fmt.Sprintf(f.spell("$_%s%s(from_json $, %s) %s"), name, as.suffix, arg, as.result)
			r.Operator(symbol+as.symbol, r.Scalar(signature, doc+as.words, func(_ *fn.Call, args []types.Value) (types.Value, error) {
				n, err := f.tree(args[0])
				if err != nil {
					return types.Null, err
				}
				return as.render(find(n, args[1])), nil
			}))
		}
		declare("->", "object_field", "field_name text", "an object's field",
			func(n *jsontree.Node, key types.Value) *jsontree.Node { return n.Field(key.Text()) })
		declare("->", "array_element", "element_index int4", "an array's element", f.element)
		declare("#>", "extract_path", "variadic path_elems text[]", "the value at a path",
			func(n *jsontree.Node, path types.Value) *jsontree.Node { return follow(n, path.Array().Values) })
	}
	r.Scalar(f.spell("$_typeof($) text"), "the kind of the outermost value", func(_ *fn.Call, args []types.Value) (types.Value, error) {
		if f == binary {
			return types.NewText(args[0].JSONB().Kind.String()), nil
		}
		return types.NewText(jsontree.KindOf(args[0].Text()).String()), nil
	})
	r.Scalar(f.spell("$_array_length($) int4"), "how many elements an array has", f.arrayLength)
	r.Scalar(f.spell("$_strip_nulls($) $"), "drop the fields that are null, at every level", f.stripNulls)
}

func (f flavour) element(n *jsontree.Node, index types.Value) *jsontree.Node {
	// PostgreSQL keeps a lone jsonb scalar as an array of one.
	if f == binary && n.IsScalar() && (index.Int() == 0 || index.Int() == -1) {
		return n
	}
	return n.Element(index.Int())
}

func parseIndex(step string) (index int64, ok bool) {
	index, err := strconv.ParseInt(strings.TrimLeft(step, " \t\n\v\f\r"), 10, 32)
	return index, err == nil
}

// follow takes, of a json object's duplicate keys, the last under which the rest of the path is found.
func follow(n *jsontree.Node, path []types.Value) *jsontree.Node {
	if n == nil || len(path) == 0 {
		return n
	}
	if path[0].IsNull() {
		return nil
	}
	step := path[0].Text()
	if index, ok := parseIndex(step); ok && n.Kind == jsontree.Array {
		return follow(n.Element(index), path[1:])
	}
	last, found := n.Find(step)
	for i := last; found && i >= 0; i-- {
		if n.Members[i].Key != step {
			continue
		}
		if value := follow(n.Members[i].Value, path[1:]); value != nil {
			return value
		}
	}
	return nil
}

func (f flavour) arrayLength(_ *fn.Call, args []types.Value) (types.Value, error) {
	n, err := f.outline(args[0])
	switch {
	case err != nil:
		return types.Null, err
	case n.IsScalar():
		return types.Null, invalid("cannot get array length of a scalar")
	case n.Kind != jsontree.Array:
		return types.Null, invalid("cannot get array length of a non-array")
	}
	return types.NewInt(int64(len(n.Members))), nil
}

func (f flavour) stripNulls(_ *fn.Call, args []types.Value) (types.Value, error) {
	n, err := f.tree(args[0])
	if err != nil {
		return types.Null, err
	}
	if n = n.WithoutNullFields(); f == binary {
		return types.NewJSONB(n), nil
	}
	return types.NewText(string(jsontree.AppendCompact(nil, n))), nil
}

func (f flavour) registerSets(r *fn.Registry) {
	declare := func(signature, doc string, kind jsontree.Kind, read func(types.Value) (*jsontree.Node, error), row func(jsontree.Member) []types.Value) {
		name, _, _ := strings.Cut(f.spell(signature), "(")
		r.Set(f.spell(signature), doc, func(c *fn.Call, args []types.Value, emit func([]types.Value) error) error {
			n, err := read(args[0])
			if err != nil {
				return err
			}
			return eachMember(c, name, n, kind, func(m jsontree.Member) error { return emit(row(m)) })
		})
	}
	declare("$_object_keys($) text", "an object's keys", jsontree.Object, f.tree,
		func(m jsontree.Member) []types.Value { return []types.Value{types.NewText(m.Key)} })
	for _, as := range f.renderings() {
		declare("$_each"+as.suffix+"(from_json $) (key text, value "+as.result+")", "an object's keys and values"+as.words, jsontree.Object, f.tree,
			func(m jsontree.Member) []types.Value { return []types.Value{types.NewText(m.Key), as.render(m.Value)} })
		read := f.tree
		if as.suffix == "" {
			read = f.outline
		}
		declare("$_array_elements"+as.suffix+"(from_json $) (value "+as.result+")", "an array's elements"+as.words, jsontree.Array, read,
			func(m jsontree.Member) []types.Value { return []types.Value{as.render(m.Value)} })
	}
}

func eachMember(c *fn.Call, function string, n *jsontree.Node, kind jsontree.Kind, visit func(jsontree.Member) error) error {
	if err := requireKind(function, n, kind); err != nil {
		return err
	}
	for _, m := range n.Members {
		if err := cmp.Or(c.Step(), visit(m)); err != nil {
			return err
		}
	}
	return nil
}

func requireKind(function string, n *jsontree.Node, kind jsontree.Kind) error {
	switch {
	case n.IsScalar():
		return invalid("cannot call %s on a scalar", function)
	case n.Kind != kind:
		return invalid("cannot call %s on a non-%s", function, kind)
	}
	return nil
}
