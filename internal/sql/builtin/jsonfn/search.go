package jsonfn

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/jsontree"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

func registerSearch(r *fn.Registry) {
	r.Comparisons("jsonb_", types.JSONB, types.JSONB, types.JSONB.Order)
	r.Operator("@>", r.Scalar("jsonb_contains(jsonb, jsonb) bool", "whether the first contains the second", contains(0, 1)))
	r.Operator("<@", r.Scalar("jsonb_contained(jsonb, jsonb) bool", "whether the second contains the first", contains(1, 0)))
	r.Operator("?", r.Scalar("jsonb_exists(jsonb, text) bool", "whether a string is a key or an element",
		func(_ *fn.Call, args []types.Value) (types.Value, error) {
			return types.NewBool(has(args[0].JSONB(), args[1].Text())), nil
		}))
	r.Operator("?|", r.Scalar("jsonb_exists_any(jsonb, text[]) bool", "whether any of the strings is a key or an element", hasUntil(true)))
	r.Operator("?&", r.Scalar("jsonb_exists_all(jsonb, text[]) bool", "whether each of the strings is a key or an element", hasUntil(false)))
}

func contains(whole, part int) fn.Scalar {
	return func(c *fn.Call, args []types.Value) (types.Value, error) {
		found, err := jsontree.Contains(args[whole].JSONB(), args[part].JSONB(), c.Step)
		return types.NewBool(found), err
	}
}

// label returns what ? and - know a member by: its key, or the content of a string in an array.
func label(of *jsontree.Node, m jsontree.Member) (text string, labelled bool) {
	if of.Kind == jsontree.Object {
		return m.Key, true
	}
	return m.Value.Text, m.Value.Kind == jsontree.String
}

func has(n *jsontree.Node, key string) bool {
	if n.Kind != jsontree.Array {
		return n.Field(key) != nil || n.Kind == jsontree.String && n.Text == key
	}
	return slices.ContainsFunc(n.Members, func(m jsontree.Member) bool {
		text, labelled := label(n, m)
		return labelled && text == key
	})
}

// hasUntil looks for keys until one gives the decisive answer.
func hasUntil(decisive bool) fn.Scalar {
	return func(c *fn.Call, args []types.Value) (types.Value, error) {
		for _, key := range args[1].Array().Values {
			if err := c.Step(); err != nil {
				return types.Null, err
			}
			if !key.IsNull() && has(args[0].JSONB(), key.Text()) == decisive {
				return types.NewBool(decisive), nil
			}
		}
		return types.NewBool(!decisive), nil
	}
}
