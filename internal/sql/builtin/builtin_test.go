package builtin_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/plumbline-db/plumbline/internal/sql/builtin"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/testserver"
)

func registry() *fn.Registry {
	r := fn.NewRegistry()
	builtin.Register(r)
	return r
}

// judged returns the one column of a query on a real PostgreSQL 15.
func judged(t *testing.T, sql string, args ...any) []string {
	t.Helper()
	rows, _ := testserver.Judge(t).Database("postgres").Connect(t).Query(t.Context(), sql, args...)
	lines, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil || len(lines) == 0 {
		t.Fatalf("%d rows, error %v", len(lines), err)
	}
	return lines
}

func expectWithin(t *testing.T, part, whole []string, problem string) {
	t.Helper()
	for _, line := range part {
		if !slices.Contains(whole, line) {
			t.Errorf("%s: %s", problem, line)
		}
	}
}

func typeOIDs() (oids []uint32) {
	for _, t := range types.All() {
		oids = append(oids, uint32(t.OID))
	}
	return oids
}

func describeFunction(f *fn.Function) string {
	var args, names []string
	defaults := 0
	for _, arg := range f.Args {
		if args = append(args, fmt.Sprint(arg.Type.OID)); arg.Name != "" {
			names = append(names, arg.Name)
		}
		if arg.Default != nil {
			defaults++
		}
	}
	for _, output := range f.Outputs {
		names = append(names, output.Name)
	}
	kind := fmt.Sprintf("f %c strict=%t", f.Volatility, !f.SeesNulls)
	if f.Aggregate != nil {
		kind = "a"
	} else if f.Window != nil {
		kind = "w"
	}
	return fmt.Sprintf("%s(%s) %d %s set=%t variadic=%t defaults=%d names=%s",
		f.Name, strings.Join(args, " "), f.Result.OID, kind, f.Set != nil, f.Variadic, defaults, strings.Join(names, ","))
}

// Overloads decide how a call resolves, so a name that is here at all has every overload whose types are here.
// age(xid) needs a session, and is declared with those that do.
func TestFunctionsAreThoseOfPostgres(t *testing.T) {
	var ours, names []string
	for _, f := range registry().Functions() {
		ours, names = append(ours, describeFunction(f)), append(names, f.Name)
		if f.Doc == "" {
			t.Errorf("%s has no description", f.Name)
		}
	}
	theirs := judged(t, `
		SELECT format('%s(%s) %s %s set=%s variadic=%s defaults=%s names=%s', proname, proargtypes, prorettype,
			CASE prokind WHEN 'f' THEN format('f %s strict=%s', provolatile, proisstrict::text) ELSE prokind::text END,
			proretset::text, (provariadic <> 0)::text, pronargdefaults, array_to_string(array_remove(proargnames, ''), ','))
		FROM pg_proc WHERE proname = ANY ($1) AND proargtypes::oid[] || prorettype <@ $2
			AND oid <> 'age(xid)'::regprocedure`, names, typeOIDs())
	expectWithin(t, ours, theirs, "PostgreSQL has no such function")
	expectWithin(t, theirs, ours, "an overload is missing")
}

func TestOperatorsAreThoseOfPostgres(t *testing.T) {
	var ours []string
	for _, op := range registry().Operators() {
		left := cmp.Or(op.Left, &types.Type{})
		ours = append(ours, fmt.Sprintf("%d %s %d %s", left.OID, op.Name, op.Right.OID, op.Function.Name))
	}
	// Left out: full-text search, the comparison of records' stored bytes, and changing access lists.
	theirs := judged(t, `
		SELECT format('%s %s %s %s', oprleft, oprname, oprright, proname) FROM pg_operator JOIN pg_proc p ON p.oid = oprcode
		WHERE ARRAY[oprleft, oprright, oprresult] <@ ($1::oid[] || 0::oid) AND proname !~ '^(ts_match|record_image|acl)'`, typeOIDs())
	expectWithin(t, ours, theirs, "PostgreSQL has no such operator")
	expectWithin(t, theirs, ours, "an operator is missing")
}

func TestCastsAreThoseOfPostgres(t *testing.T) {
	var ours []string
	for _, cast := range registry().Casts() {
		ours = append(ours, fmt.Sprintf("%d to %d %c", cast.From.OID, cast.To.OID, "iae"[cast.Context]))
	}
	theirs := judged(t, `
		SELECT format('%s to %s %s', castsource, casttarget, castcontext) FROM pg_cast
		WHERE ARRAY[castsource, casttarget] <@ $1`, typeOIDs())
	expectWithin(t, ours, theirs, "PostgreSQL has no such cast")
	expectWithin(t, theirs, ours, "a cast is missing")
}

func TestTypesAreThoseOfPostgres(t *testing.T) {
	var ours []string
	for _, typ := range types.All() {
		ours = append(ours, fmt.Sprintf("%d %s %s %t %d", typ.OID, typ.Name, typ.SQLName, typ.Preferred, typ.Length))
	}
	theirs := judged(t, `SELECT concat_ws(' ', oid, typname, format_type(oid, NULL), typispreferred::text, typlen) FROM pg_type`)
	expectWithin(t, ours, theirs, "PostgreSQL has no such type")
}
