package jsonfn

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/jsontree"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func (f flavour) registerRecords(r *fn.Registry) {
	populateArgs := "anyelement, jsonb"
	if f == plain {
		populateArgs = "base anyelement, from_json json, use_json_as_text bool = false"
	}
	to := recordFunction{r, f, f.spell("$_to_record"), 0}
	r.Scalar(to.name+f.spell("($) record"), "an object as a record", to.one).Stable()
	to.name += "set"
	r.Set(to.name+f.spell("($) record"), "an array of objects as records", to.many).Stable().WithNulls()
	populate := recordFunction{r, f, f.spell("$_populate_record"), 1}
	r.Scalar(populate.name+"("+populateArgs+") anyelement", "a record with the fields of an object put in", populate.one).Stable().WithNulls()
	populate.name += "set"
	r.Set(populate.name+"("+populateArgs+") anyelement", "a record for each object of an array", populate.many).Stable().WithNulls()
}

// A recordFunction fills records from objects. Their fields are those of a base record, if one stands before the
// document, or else those of the call's column definition list.
type recordFunction struct {
	registry *fn.Registry
	flavour  flavour
	name     string
	document int // which argument it is
}

func (f recordFunction) base(c *fn.Call, args []types.Value) (*types.Row, error) {
	switch {
	case c.Result.OID != types.Record.OID:
		return nil, sqlerr.New(sqlerr.DatatypeMismatch, "first argument of %s must be a row type", f.name)
	case f.document > 0 && !args[0].IsNull():
		row, sameType := args[0].Row(), func(a, b types.Field) bool { return a.Type.OID == b.Type.OID }
		if c.Result.Fields != nil && !slices.EqualFunc(row.Fields, c.Result.Fields, sameType) {
			return nil, sqlerr.New(sqlerr.DatatypeMismatch, "function return row and query-specified return row do not match")
		}
		return row, nil
	case c.Result.Fields == nil:
		return nil, sqlerr.New(sqlerr.FeatureNotSupported, "could not determine row type for result of %s", f.name).
			WithHint("Pass a record that is not NULL, or call the function in FROM with a column definition list.")
	}
	return &types.Row{Fields: c.Result.Fields, Values: make([]types.Value, len(c.Result.Fields))}, nil
}

func (f recordFunction) one(c *fn.Call, args []types.Value) (types.Value, error) {
	base, err := f.base(c, args)
	if err != nil || args[f.document].IsNull() {
		return args[0], err
	}
	n, err := f.flavour.tree(args[f.document])
	if err != nil {
		return types.Null, err
	}
	return f.fill(c, base, n)
}

func (f recordFunction) many(c *fn.Call, args []types.Value, emit func([]types.Value) error) error {
	base, err := f.base(c, args)
	if err != nil || args[f.document].IsNull() {
		return err
	}
	n, err := f.flavour.tree(args[f.document])
	if err != nil {
		return err
	}
	return eachMember(c, f.name, n, jsontree.Array, func(m jsontree.Member) error {
		record, err := f.fill(c, base, m.Value)
		if err != nil {
			return err
		}
		return emit([]types.Value{record})
	})
}

func (f recordFunction) fill(c *fn.Call, base *types.Row, object *jsontree.Node) (types.Value, error) {
	err := requireKind(f.name, object, jsontree.Object)
	values := slices.Clone(base.Values)
	for i := 0; i < len(values) && err == nil; i++ {
		if n := object.Field(base.Fields[i].Name); n != nil {
			values[i], err = f.decode(c, base.Fields[i], values[i], n)
		}
	}
	return types.NewRow(base.Fields, values), err
}

func (f recordFunction) decode(c *fn.Call, field types.Field, old types.Value, n *jsontree.Node) (types.Value, error) {
	switch t := field.Type; {
	case n.Kind == jsontree.Null:
		return types.Null, nil
	case t == types.JSON || t == types.JSONB:
		return t.Parse(c.Env.Env, n.String())
	case t == types.Interval:
		return types.ParseInterval(c.Env.Env, asText(n).Text(), field.Modifier)
	case n.Kind != jsontree.String && t.Elem != nil:
		return f.decodeArray(c, field, n)
	case n.Kind != jsontree.String && t.OID == types.Record.OID && !old.IsNull():
		return f.fill(c, old.Row(), n)
	}
	v, err := field.Type.Parse(c.Env.Env, asText(n).Text())
	if err != nil || field.Modifier == types.NoModifier {
		return v, err
	}
	if field.Type.Elem == nil {
		return f.constrain(c, field.Type, field.Modifier, v)
	}
	values := slices.Clone(v.Array().Values)
	for i := 0; i < len(values) && err == nil; i++ {
		values[i], err = f.constrain(c, field.Type.Elem, field.Modifier, values[i])
	}
	return types.NewShapedArray(field.Type.Elem, v.Array().Dims, values), err
}

// constrain applies a type modifier as an assignment does.
func (f recordFunction) constrain(c *fn.Call, t *types.Type, modifier int32, v types.Value) (types.Value, error) {
	if v.IsNull() {
		return v, nil
	}
	return applyCast(c, f.registry.CastBetween(t, t), v, types.NewInt(int64(modifier)), types.NewBool(false))
}

// decodeArray takes its dimensions from the first element at each level.
func (f recordFunction) decodeArray(c *fn.Call, field types.Field, n *jsontree.Node) (types.Value, error) {
	var dims []types.Dim
	for first := n; first != nil && first.Kind == jsontree.Array; first = first.Element(0) {
		dims = append(dims, types.Dim{Lower: 1, Len: len(first.Members)})
	}
	if err := types.CheckDimCount(len(dims)); err != nil {
		return types.Null, err
	}
	leaves := []*jsontree.Node{n}
	for level := range max(len(dims), 1) {
		var next []*jsontree.Node
		for _, array := range leaves {
			if array.Kind != jsontree.Array {
				return types.Null, sqlerr.New(sqlerr.InvalidTextRepresentation, "expected JSON array").
					WithHint(`See the value of key "%s".`, field.Name)
			}
			if len(array.Members) != dims[level].Len {
				return types.Null, sqlerr.New(sqlerr.InvalidTextRepresentation, "malformed JSON array").
					WithDetail("The arrays at one level must have the same length.")
			}
			for _, m := range array.Members {
				next = append(next, m.Value)
			}
		}
		leaves = next
	}
	field.Type = field.Type.Elem
	values := make([]types.Value, len(leaves))
	for i, leaf := range leaves {
		var err error
		if values[i], err = f.decode(c, field, types.Null, leaf); err != nil {
			return types.Null, err
		}
	}
	return types.NewShapedArray(field.Type, dims, values), nil
}
