package pgcatalog

import (
	"fmt"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// signatures declares the functions that describe functions.
func (d declarer) signatures() {
	describe := func(signature, doc string, describe func(*function, []types.Value) (types.Value, error)) {
		d.try(signature, doc, func(s *scope, args []types.Value) (types.Value, error) {
			if f := s.routines().functionByOID[asOID(args[0])]; f != nil {
				return describe(f, args)
			}
			return types.Null, nil
		})
	}
	write := func(name, doc string, write func(*function) string) {
		describe(name+"(oid) text", doc, func(f *function, _ []types.Value) (types.Value, error) { return text(write(f)), nil })
	}
	write("pg_get_function_arguments", "a function's arguments, with their defaults", func(f *function) string { return f.argumentList(true) })
	write("pg_get_function_identity_arguments", "a function's arguments", func(f *function) string { return f.argumentList(false) })
	write("pg_get_function_result", "what a function returns", (*function).resultText)
	describe("pg_get_functiondef(oid) text", "the statement that would declare a function", functionDefinition)
	describe("pg_get_function_arg_default(oid, int4) text", "the default of a function's argument",
		func(f *function, args []types.Value) (types.Value, error) {
			if n := int(args[1].Int()); n >= 1 && n <= len(f.Args) && f.Args[n-1].Default != nil {
				return text(parameter{Arg: f.Args[n-1]}.defaultText()), nil
			}
			return types.Null, nil
		})
	d.scalar("oidvectortypes(oidvector) text", "the names of some types", func(s *scope, args []types.Value) types.Value {
		return text(strings.Join(mapped(args[0].Array().Values, func(oid types.Value) string {
			return formatTypeOID(s, []types.Value{oid, types.Null}).Text()
		}), ", "))
	})
}

func (p parameter) defaultText() string {
	switch {
	case *p.Default == "NULL":
		return "NULL::" + p.Type.SQLName
	case p.Type == types.Int4 || p.Type == types.Bool:
		return *p.Default
	}
	return lex.QuoteString(*p.Default) + "::" + p.Type.SQLName
}

func (p parameter) text(withDefault bool) string {
	written := map[byte]string{modeOut: "OUT ", modeVariadic: "VARIADIC "}[p.mode]
	if p.Name != "" {
		written += lex.QuoteIdent(p.Name) + " "
	}
	if written += p.Type.SQLName; withDefault && p.Default != nil {
		written += " DEFAULT " + p.defaultText()
	}
	return written
}

func (f *function) argumentList(withDefaults bool) string {
	all := mapped(f.parameters(), func(p parameter) string { return p.text(withDefaults) })
	if !f.OrderedSet {
		return strings.Join(all, ", ")
	}
	direct := either(f.Variadic, all, all[:f.DirectArgs])
	return strings.TrimSpace(strings.Join(direct, ", ") + " ORDER BY " + strings.Join(all[f.DirectArgs:], ", "))
}

func (f *function) resultText() string { return either(f.Set != nil, "SETOF ", "") + f.Result.SQLName }

func functionDefinition(f *function, _ []types.Value) (types.Value, error) {
	if f.Aggregate != nil {
		return types.Null, sqlerr.New(sqlerr.WrongObjectType, `"%s" is an aggregate function`, f.Name)
	}
	traits := either(f.Window != nil, "WINDOW ", "") + map[byte]string{'i': "IMMUTABLE ", 's': "STABLE "}[byte(f.Volatility)] +
		"PARALLEL SAFE" + either(f.SeesNulls, "", " STRICT")
	return text(fmt.Sprintf("CREATE OR REPLACE FUNCTION %s(%s)\n RETURNS %s\n LANGUAGE internal\n %s\nAS $function$%s$function$\n",
		qualified(f.Schema, f.Name), f.argumentList(true), f.resultText(), traits, f.Name)), nil
}
