package bind

import (
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// domains are those of information_schema, which stand for their base types here.
var domains = map[string]*types.Type{
	"cardinal_number": types.Int4,
	"character_data":  types.Varchar,
	"sql_identifier":  types.Name,
	"time_stamp":      types.TimestampTZ,
	"yes_or_no":       types.Varchar,
}

// findType returns nil if there is no such type.
func findType(n *pg.TypeName) *types.Type {
	schema, name := splitName(n.Names, n.Location)
	switch {
	case isCatalog(schema):
		return types.ByName(name)
	case schema == "information_schema":
		return domains[name]
	}
	return nil
}

func namedType(n *pg.TypeName) (*types.Type, int32) {
	t := findType(n)
	if t != nil && len(n.ArrayBounds) > 0 {
		t = t.Array
	}
	if t == nil {
		failAt(n.Location, missingType(n))
	}
	args := make([]int32, len(n.Typmods))
	for i, arg := range n.Typmods {
		args[i] = modifierArg(arg, n.Location)
	}
	modifier, err := types.Modifier(t, args)
	checkAt(n.Location, err)
	return t, modifier
}

func missingType(n *pg.TypeName) *sqlerr.Error {
	name := strings.TrimPrefix(dotted(n.Names), "pg_catalog.")
	if findType(n) == nil && postgres().types[name] {
		return sqlerr.Unsupported("type %s", name)
	}
	if name = dotted(n.Names); len(n.ArrayBounds) > 0 {
		name += "[]"
	}
	return sqlerr.New(sqlerr.UndefinedObject, `type "%s" does not exist`, name)
}

func modifierArg(n *pg.Node, at location) int32 {
	var text string
	switch c, ref := n.GetAConst(), n.GetColumnRef(); {
	case c.GetIval() != nil:
		return c.GetIval().Ival
	case c.GetFval() != nil, c.GetSval() != nil:
		text = c.GetFval().GetFval() + c.GetSval().GetSval()
	case len(ref.GetFields()) == 1:
		text = dotted(ref.Fields)
	default:
		failf(at, sqlerr.SyntaxError, "type modifiers must be simple constants or identifiers")
	}
	number, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
	if err != nil {
		failf(at, sqlerr.InvalidTextRepresentation, `invalid input syntax for type integer: "%s"`, text)
	}
	return int32(number)
}
