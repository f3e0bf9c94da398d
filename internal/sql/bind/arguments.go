package bind

import (
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// overloads returns the functions that have the call's name, and room for its arguments.
func (b *binder) overloads(c *call) []candidate {
	functions := b.Functions.FunctionsNamed(c.name)
	candidates := make([]candidate, 0, len(functions))
	for _, f := range functions {
		if c.schema != f.Schema && (c.schema != "" || f.Schema == "information_schema") {
			continue
		}
		next, fits := lineUp(c, f)
		if !fits {
			continue
		}
		// Of two that take the call alike, one that needs no variadic argument wins.
		switch twin := slices.IndexFunc(candidates, func(o candidate) bool { return sameOIDs(o.args, next.args) }); {
		case twin < 0:
			candidates = append(candidates, next)
		case candidates[twin].spread == next.spread:
			candidates[twin].tied = true
		case !next.spread:
			candidates[twin] = next
		}
	}
	return candidates
}

// lineUp finds the argument of f that each of the call's stands for.
func lineUp(c *call, f *fn.Function) (_ candidate, fits bool) {
	if len(c.names) > 0 {
		return lineUpByName(c, f)
	}
	given := len(c.args)
	spread := f.Variadic && !c.FuncVariadic && given >= len(f.Args)
	if (given > len(f.Args) && !spread) || (given < len(f.Args) && f.Args[given].Default == nil) {
		return candidate{}, false
	}
	args := make([]*types.Type, given)
	for i := range args {
		args[i] = f.Args[min(i, len(f.Args)-1)].Type
		if spread && i >= len(f.Args)-1 {
			args[i] = variadicElement(args[i])
		}
	}
	return candidate{function: f, args: args, spread: spread}, true
}

func variadicElement(t *types.Type) *types.Type {
	switch t {
	case types.Any:
		return t
	case types.AnyArray:
		return types.AnyElement
	case types.AnyCompatibleArray:
		return types.AnyCompatible
	}
	return t.Elem
}

func lineUpByName(c *call, f *fn.Function) (_ candidate, fits bool) {
	if len(c.args) > len(f.Args) || (f.Variadic && !c.FuncVariadic) {
		return candidate{}, false
	}
	next := candidate{function: f}
	positional := len(c.args) - len(c.names)
	for i := range c.args {
		position := i
		if i >= positional {
			position = slices.IndexFunc(f.Args, func(a fn.Arg) bool { return a.Name == c.names[i-positional] })
			if position < positional {
				return candidate{}, false
			}
		}
		next.positions, next.args = append(next.positions, position), append(next.args, f.Args[position].Type)
	}
	for i, arg := range f.Args {
		if arg.Default == nil && !slices.Contains(next.positions, i) {
			return candidate{}, false
		}
	}
	return next, true
}

// arrange converts a call's arguments, and puts them as the function takes them: in order, with the defaults filled
// in and a variadic array packed.
func (b *binder) arrange(c *call, chosen resolved) []plan.Expr {
	f := chosen.function
	args := make([]operand, max(len(c.args), len(f.Args)))
	for i, arg := range c.args {
		position := i
		if chosen.positions != nil {
			position = chosen.positions[i]
		}
		args[position] = b.coerceArg(arg, chosen.args[i])
	}
	for i, declared := range f.Args {
		if args[i].Expr == nil {
			args[i].Expr = b.defaultArg(declared)
		}
	}
	switch rest := len(f.Args) - 1; {
	case !f.Variadic:
	case isPacked(c, f) && args[rest].Type().Elem == nil:
		failf(args[rest].at, sqlerr.DatatypeMismatch, "VARIADIC argument must be an array")
	case f.Args[rest].Type != types.Any && chosen.spread:
		return append(exprsOf(args[:rest]), makeArray(arrayOf(chosen.args[rest], c.Location), args[rest:]))
	}
	return exprsOf(args)
}

// isPacked reports whether a call gives a variadic "any" as one array.
func isPacked(c *call, f *fn.Function) bool {
	return c.FuncVariadic && f.Variadic && last(f.Args).Type == types.Any
}

func (b *binder) defaultArg(arg fn.Arg) plan.Expr {
	if *arg.Default == "NULL" {
		return null(arg.Type)
	}
	return b.readLiteral(*arg.Default, arg.Type, types.NoModifier, nowhere)
}

func (c *call) signature() string {
	args := make([]string, len(c.args))
	for i, arg := range c.args {
		args[i] = arg.Type().SQLName
		if named := i - (len(c.args) - len(c.names)); named >= 0 {
			args[i] = c.names[named] + " => " + args[i]
		}
	}
	return c.fullName() + "(" + strings.Join(args, ", ") + ")"
}

func (b *binder) missingFunction(c *call) *sqlerr.Error {
	if isCatalog(c.schema) {
		overloads := postgres().functions[c.name]
		if (len(c.names) == 0 && b.anyAccepts(overloads, typesOf(c.args))) ||
			(len(c.names) > 0 && len(overloads) > 0 && len(b.Functions.FunctionsNamed(c.name)) == 0) {
			return sqlerr.Unsupported("function %s", c.signature())
		}
	}
	err := sqlerr.New(sqlerr.UndefinedFunction, "function %s does not exist", c.signature())
	if len(c.AggOrder) > 1 && !c.AggWithinGroup {
		return err.WithHint("No aggregate function matches the given name and argument types. " +
			"Perhaps you misplaced ORDER BY; ORDER BY must appear after all regular arguments of the aggregate.")
	}
	return err.WithHint("No function matches the given name and argument types. You might need to add explicit type casts.")
}
