// Package jsonfn declares the casts, operators, functions and aggregates of json and jsonb.
package jsonfn

import (
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/jsontree"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Register declares them all.
func Register(r *fn.Registry) {
	for _, f := range []flavour{plain, binary} {
		f.registerAccess(r)
		f.registerSets(r)
		f.registerBuilders(r)
		f.registerAggregates(r)
		f.registerRecords(r)
	}
	registerCasts(r)
	registerSearch(r)
	registerEdits(r)
	registerPaths(r)
}

// A flavour is json or jsonb. Most functions exist for both, and work on a tree of either.
type flavour struct{ *types.Type }

var (
	plain  = flavour{types.JSON}
	binary = flavour{types.JSONB}
)

// spell puts the type's name in place of each $ of a signature.
func (f flavour) spell(signature string) string { return strings.ReplaceAll(signature, "$", f.Name) }

func (f flavour) tree(v types.Value) (*jsontree.Node, error) {
	if f == binary {
		return v.JSONB(), nil
	}
	return jsontree.ParseVerbatim(v.Text())
}

// outline is tree for a function that does not look into strings, and so accepts any escape in json.
func (f flavour) outline(v types.Value) (*jsontree.Node, error) {
	if f == binary {
		return v.JSONB(), nil
	}
	return jsontree.ParseOutline(v.Text())
}

// value returns a part of a tree, or NULL for nil.
func (f flavour) value(n *jsontree.Node) types.Value {
	switch {
	case n == nil:
		return types.Null
	case f == binary:
		return types.NewJSONB(n)
	}
	return types.NewText(n.Source)
}

// asText returns a string's content, NULL for null or nil, and the JSON text of anything else.
func asText(n *jsontree.Node) types.Value {
	switch {
	case n == nil || n.Kind == jsontree.Null:
		return types.Null
	case n.IsScalar():
		return types.NewText(n.Text)
	}
	return types.NewText(n.String())
}

// A rendering is one of the two forms in which a function returns parts of a document.
type rendering struct {
	suffix, result, symbol, words string
	render                        func(*jsontree.Node) types.Value
}

func (f flavour) renderings() []rendering {
	return []rendering{{"", f.Name, "", "", f.value}, {"_text", "text", ">", ", as text", asText}}
}

// checked returns a tree that was put together from others, unless it has grown too deep or too large.
func checked(c *fn.Call, n *jsontree.Node) (types.Value, error) {
	if err := jsontree.CheckDepth(n.Depth()); err != nil {
		return types.Null, err
	}
	return types.NewJSONB(n), c.Memory.CheckValue(n.Size())
}

func invalid(format string, args ...any) *sqlerr.Error {
	return sqlerr.New(sqlerr.InvalidParameterValue, format, args...)
}

func registerCasts(r *fn.Registry) {
	for _, pair := range [][2]*types.Type{{types.JSON, types.JSONB}, {types.JSONB, types.JSON}} {
		from, to := pair[0], pair[1]
		// PostgreSQL converts through the text form, so the function is not in pg_proc.
		r.CastWith(fn.Assignment, from, to, &fn.Function{
			Schema: "pg_catalog", Name: to.Name, Args: []fn.Arg{{Type: from}}, Result: to, Volatility: fn.Immutable,
			Scalar: func(c *fn.Call, args []types.Value) (types.Value, error) {
				return to.Parse(c.Env.Env, from.Text(c.Env.Env, args[0]))
			},
		})
	}
	for _, to := range []*types.Type{types.Bool, types.Numeric, types.Int2, types.Int4, types.Int8, types.Float4, types.Float8} {
		r.Cast(fn.Explicit, r.Scalar(to.Name+"(jsonb) "+to.Name, "the value of a scalar",
			func(c *fn.Call, args []types.Value) (types.Value, error) {
				return castScalar(r, c, args[0].JSONB(), to)
			}))
	}
}

func castScalar(r *fn.Registry, c *fn.Call, n *jsontree.Node, to *types.Type) (types.Value, error) {
	switch {
	case n.Kind == jsontree.Boolean && to == types.Bool:
		return to.Parse(c.Env.Env, n.Text)
	case n.Kind == jsontree.Number && to == types.Bool:
		return types.Null, invalid("cannot cast jsonb numeric to type boolean")
	case n.Kind != jsontree.Number:
		return types.Null, invalid("cannot cast jsonb %s to type %s", n.Kind, to.SQLName)
	}
	number, err := types.Numeric.Parse(c.Env.Env, n.Text)
	if err != nil || to == types.Numeric {
		return number, err
	}
	return applyCast(c, r.CastBetween(types.Numeric, to), number)
}

// applyCast passes as many of args as the cast's function takes.
func applyCast(c *fn.Call, cast *fn.Cast, args ...types.Value) (types.Value, error) {
	call := &fn.Call{Env: c.Env, Result: cast.To}
	for _, arg := range cast.Function.Args {
		call.ArgTypes = append(call.ArgTypes, arg.Type)
	}
	return cast.Function.Scalar(call, args[:len(call.ArgTypes)])
}
