package pgcatalog

import (
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/roles"
	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// NameOf implements types.Names. A name has its schema where it would not find the object without.
func (s *scope) NameOf(t *types.Type, oid types.OID) (string, bool) {
	switch t {
	case types.RegClass:
		if c := s.class(oid); c != nil {
			return s.className(c), true
		}
	case types.RegType:
		return s.typeName(oid)
	case types.RegNamespace:
		name, found := s.schemaName(oid)
		return lex.QuoteIdent(name), found
	case types.RegRole:
		if role := s.role(oid); role != nil {
			return lex.QuoteIdent(role.Name), true
		}
	case types.RegProc, types.RegProcedure:
		if f := s.routines().functionByOID[oid]; f != nil {
			return s.functionName(f, t == types.RegProcedure), true
		}
	case types.RegOper, types.RegOperator:
		if op := s.routines().operatorByOID[oid]; op != nil {
			return s.operatorName(op, t == types.RegOperator), true
		}
	}
	return "", false
}

func qualified(schema, name string) string {
	return lex.QuoteIdent(schema) + "." + lex.QuoteIdent(name)
}

func (s *scope) isVisible(c *class) bool { return s.findClass("", c.name) == c }

func (s *scope) className(c *class) string {
	if s.isVisible(c) {
		return lex.QuoteIdent(c.name)
	}
	return qualified(c.table.Schema, c.name)
}

// classOfRowType returns the relation whose row type has an OID, or nil.
func (s *scope) classOfRowType(oid types.OID) *class {
	if c := s.class(oid - rowTypeOffset); c != nil && c.rowType() == oid {
		return c
	}
	builtin := s.layers()[0].classes
	if i := slices.IndexFunc(builtin, func(c *class) bool { return c.rowType() == oid }); i >= 0 {
		return builtin[i]
	}
	return nil
}

func (s *scope) typeName(oid types.OID) (string, bool) {
	if t := types.ByOID(oid); t != nil {
		return t.SQLName, true
	}
	if c := s.classOfRowType(oid); c != nil {
		return s.className(c), true
	}
	return "", false
}

// role returns the role that has an OID, or nil.
func (s *scope) role(oid types.OID) *roles.Role {
	for _, role := range roles.Kind.All(relation.Snapshot(s.env)) {
		if role.OID() == oid {
			return role
		}
	}
	return nil
}

func (s *scope) functionName(f *function, withArguments bool) string {
	name := lex.QuoteIdent(f.Name)
	if !s.onPath(f.Schema) || !withArguments && len(s.routines().functionsByName[f.Name]) > 1 {
		name = qualified(f.Schema, f.Name)
	}
	if withArguments {
		name += typeList(argTypes(f.Function)...)
	}
	return name
}

func (s *scope) operatorName(op *operator, withArguments bool) string {
	switch {
	case withArguments:
		return op.Name + typeList(op.Left, op.Right)
	case len(s.registry.OperatorsNamed(op.Name)) > 1:
		return systemSchema + "." + op.Name
	}
	return op.Name
}

func typeList(list ...*types.Type) string {
	return "(" + strings.Join(mapped(list, func(t *types.Type) string {
		if t == nil {
			return "NONE"
		}
		return t.SQLName
	}), ",") + ")"
}
