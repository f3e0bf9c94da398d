package pgcatalog

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/internal/pgcatalog/pg15"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// routines gives OIDs to the registry's functions, operators and casts: PostgreSQL's own, wherever it has the same one.
type routines struct {
	registry *fn.Registry
	lastOID  types.OID

	functions       []*function
	functionByOID   map[types.OID]*function
	functionsByName map[string][]*function
	oidOf           map[*fn.Function]types.OID

	operators     []*operator
	operatorByOID map[types.OID]*operator
}

type function struct {
	*fn.Function
	oid types.OID
}

type operator struct {
	*fn.Operator
	oid  types.OID
	fact pg15.Fact // nil unless PostgreSQL has it
}

func newRoutines(registry *fn.Registry) *routines {
	r := &routines{
		registry: registry, lastOID: firstRoutineOID,
		functionByOID: map[types.OID]*function{}, functionsByName: map[string][]*function{}, oidOf: map[*fn.Function]types.OID{},
		operatorByOID: map[types.OID]*operator{},
	}
	r.numberFunctions()
	r.numberOperators()
	return r
}

// oidFor returns the OID in a fact, or a new one if there is no fact.
func (r *routines) oidFor(fact pg15.Fact) types.OID {
	if fact != nil {
		return fact.OID("oid")
	}
	r.lastOID++
	return r.lastOID
}

// factsBy keys the lines of a file by some of their columns, joined with spaces.
func factsBy(file string, columns ...string) map[string]pg15.Fact {
	keyed := map[string]pg15.Fact{}
	for _, f := range pg15.Read(file) {
		keyed[strings.Join(mapped(columns, func(column string) string { return f[column] }), " ")] = f
	}
	return keyed
}

// oidList is how a file of facts lists types.
func oidList(list ...*types.Type) string {
	return strings.Join(mapped(list, func(t *types.Type) string { return strconv.Itoa(int(typeOID(t))) }), " ")
}

func typeOID(t *types.Type) types.OID {
	if t == nil {
		return 0
	}
	return t.OID
}

func argTypes(f *fn.Function) []*types.Type {
	return mapped(f.Args, func(a fn.Arg) *types.Type { return a.Type })
}

func (r *routines) numberFunctions() {
	facts := factsBy("pg_proc", "proname", "proargtypes")
	for _, f := range r.registry.Functions() {
		r.addFunction(f, r.oidFor(facts[f.Name+" "+oidList(argTypes(f)...)]))
	}
	// Drivers tell kinds of type apart by the names of their routines, so those are listed, though SQL cannot call them.
	wanted := map[types.OID]bool{}
	for _, t := range typeFacts() {
		for _, column := range typeRoutines {
			wanted[t.OID(column)] = true
		}
	}
	for _, fact := range facts {
		if oid := fact.OID("oid"); wanted[oid] && r.functionByOID[oid] == nil {
			r.addFunction(typeRoutine(fact), oid)
		}
	}
	slices.SortFunc(r.functions, func(a, b *function) int { return cmp.Compare(a.oid, b.oid) })
}

func typeRoutine(fact pg15.Fact) *fn.Function {
	return &fn.Function{
		Schema: systemSchema, Name: fact["proname"], Result: types.ByOID(fact.OID("prorettype")), Volatility: fn.Stable,
		Doc: "part of a type's implementation; it cannot be called",
		Args: mapped(strings.Fields(fact["proargtypes"]), func(written string) fn.Arg {
			oid, _ := strconv.Atoi(written)
			return fn.Arg{Type: types.ByOID(types.OID(oid))}
		}),
	}
}

func (r *routines) addFunction(declared *fn.Function, oid types.OID) {
	f := &function{declared, oid}
	r.functions, r.functionsByName[f.Name] = append(r.functions, f), append(r.functionsByName[f.Name], f)
	r.functionByOID[oid], r.oidOf[declared] = f, oid
}

func (r *routines) numberOperators() {
	facts := factsBy("pg_operator", "oprname", "oprleft", "oprright")
	for _, declared := range r.registry.Operators() {
		fact := facts[declared.Name+" "+oidList(declared.Left, declared.Right)]
		op := &operator{declared, r.oidFor(fact), fact}
		r.operators, r.operatorByOID[op.oid] = append(r.operators, op), op
	}
}
