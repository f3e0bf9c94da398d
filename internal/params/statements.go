package params

import (
	"fmt"
	"strings"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/clusters"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/internal/params/rules"
	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func (s *Service) syntax() []command.Syntax {
	return []command.Syntax{{
		Prefix: "CREATE PARAMETER", Parse: s.parseCreate,
		Usage: "CREATE [OR REPLACE] PARAMETER [IF NOT EXISTS] name TYPE {boolean | bigint | double precision | interval | text} " +
			"DEFAULT value [SCOPE {ENVIRONMENT | CLUSTER | REPLICA}] [COMMENT 'text']",
		Doc: "Declares a parameter. Stored rules that name it apply at once.",
	}, {
		Prefix: "DROP PARAMETER", Parse: s.parseDrop,
		Usage: "DROP PARAMETER [IF EXISTS] name [, ...] [CASCADE | RESTRICT]",
		Doc:   "Drops a parameter and its values. CASCADE also removes clusters' pins of it.",
	}, {
		Prefix: "ALTER SYSTEM", Parse: parseAlterSystem,
		Usage: "ALTER SYSTEM {SET name {= | TO} {value | DEFAULT} | RESET {name | ALL}}",
		Doc:   "Sets a parameter for the whole environment. A value from --parameters wins over it.",
	}, {
		Prefix: "SHOW CREATE PARAMETER", Parse: parseShowCreate,
		Usage: "SHOW CREATE PARAMETER name",
		Doc:   "Shows the statement that would declare the parameter.",
	}, objects.ShowList("PARAMETERS", "SELECT name, value, origin, type, scope, description FROM mz_internal.mz_system_parameters")}
}

// typeNames are the ways to write a parameter's type.
var typeNames = [][2]string{
	{"boolean", "bool"}, {"bigint", "int8"}, {"double precision", "float8"}, {"interval", "interval"}, {"text", "text"},
}

func parseType(p *command.Parser) string {
	var names []string
	for _, spellings := range typeNames {
		if p.Accept(spellings[0]) || p.Accept(spellings[1]) {
			return spellings[0]
		}
		names = append(names, spellings[0])
	}
	p.Expected(command.Alternatives(names))
	return ""
}

func parseValue(p *command.Parser) string {
	if p.At("NULL") {
		p.FailAt(p.Offset(), sqlerr.New(sqlerr.NullValueNotAllowed, "a parameter cannot be NULL"))
	}
	return p.Literal()
}

func (s *Service) parseCreate(p *command.Parser) *command.Statement {
	mode := p.CreateMode()
	declared := Parameter{Name: p.Name(), Scope: rules.Environment}
	p.Expect("TYPE")
	declared.Type = parseType(p)
	p.Expect("DEFAULT")
	defaultText := parseValue(p)
	if p.Accept("SCOPE") {
		declared.Scope = rules.Kind(p.OneOf(string(rules.Environment), string(rules.Cluster), string(rules.Replica)))
	}
	if p.Accept("COMMENT") {
		declared.Description = p.Text()
	}
	return command.Update(func(c *command.Context, tx *catalog.Txn) (err error) {
		parameter := declared
		if parameter.Default, err = parameter.parse(defaultText); err != nil {
			return err
		}
		if s.config.Reserved != nil && s.config.Reserved(parameter.Name) {
			return sqlerr.New(sqlerr.ReservedName, `"%s" is the name of a session setting`, parameter.Name)
		}
		if old := find(tx, parameter.Name); old != nil {
			if replace, err := objects.Exists(c, mode, "parameter", old.Name, *old == parameter); !replace || *old == parameter {
				return err
			}
			if err := refuseBuiltin(old, "replaced"); err != nil {
				return err
			}
		}
		declarations.Put(tx, &parameter)
		return s.parseValuesAgain(tx, &parameter)
	})
}

// parseValuesAgain keeps what people have set a replaced parameter to, or fails if that no longer fits.
func (s *Service) parseValuesAgain(tx *catalog.Txn, p *Parameter) error {
	if set := systemValues.Get(tx, p.Name); set != nil {
		value, err := p.parse(set.Value)
		if err != nil {
			return sqlerr.From(err).WithHint("That is its value now. Run ALTER SYSTEM RESET %s first.", lex.QuoteName(p.Name))
		}
		systemValues.Put(tx, &systemValue{p.Name, value})
	}
	for _, f := range pinning(tx, p.Name) {
		values, err := s.ParseFeatures(tx, f.Values)
		if err != nil {
			return sqlerr.From(err).WithHint("A cluster pins it. Run ALTER CLUSTER %s RESET FEATURES (%s) first.",
				lex.QuoteName(clusters.Kind.NameOf(tx, f.ClusterID)), lex.QuoteName(p.Name))
		}
		s.SetFeatures(tx, f.ClusterID, values)
	}
	return nil
}

func refuseBuiltin(p *Parameter, verb string) error {
	if p.builtin() {
		return sqlerr.New(sqlerr.ReservedName, `parameter "%s" is built in, and cannot be %s`, p.Name, verb).
			WithHint("ALTER SYSTEM SET changes its value.")
	}
	return nil
}

func (s *Service) parseDrop(p *command.Parser) *command.Statement {
	ifExists := p.Accept("IF EXISTS")
	var names []string
	p.Commas(func() { names = append(names, p.Name()) })
	cascade := objects.Cascade(p)
	return command.Update(func(c *command.Context, tx *catalog.Txn) (err error) {
		for _, name := range names {
			if parameter := find(tx, name); parameter != nil {
				err = s.drop(c, tx, parameter, cascade)
			} else {
				err = objects.Absent(c, ifExists, "parameter", name)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *Service) drop(c *command.Context, tx *catalog.Txn, p *Parameter, cascade bool) error {
	if err := refuseBuiltin(p, "dropped"); err != nil {
		return err
	}
	for _, f := range pinning(tx, p.Name) {
		cluster := clusters.Kind.NameOf(tx, f.ClusterID)
		if !cascade {
			return sqlerr.New(sqlerr.DependentObjectsStillExist, `cannot drop parameter "%s" because cluster "%s" pins it`, p.Name, cluster).
				WithHint("Use DROP ... CASCADE to remove the pins too. The clusters stay.")
		}
		c.Noticef(`drop cascades to the pin on cluster "%s"`, cluster)
		values := s.Features(tx, f.ClusterID)
		delete(values, p.Name)
		s.SetFeatures(tx, f.ClusterID, values)
	}
	systemValues.Delete(tx, p.Name)
	declarations.Delete(tx, p.Name)
	return nil
}

func parseAlterSystem(p *command.Parser) *command.Statement {
	if p.Accept("RESET ALL") {
		return command.Update(func(_ *command.Context, tx *catalog.Txn) error {
			for _, set := range systemValues.All(tx) {
				systemValues.Delete(tx, set.Name)
			}
			return nil
		})
	}
	setting, name := p.OneOf("SET", "RESET") == "SET", p.Name()
	var text *string // nil resets
	if setting {
		if p.OneOf("=", "TO"); !p.Accept("DEFAULT") {
			text = new(parseValue(p))
		}
	}
	return command.Update(func(c *command.Context, tx *catalog.Txn) error { return alterSystem(c, tx, name, text) })
}

func alterSystem(c *command.Context, tx *catalog.Txn, name string, text *string) error {
	p, err := named(tx, name)
	if err != nil {
		return err
	}
	if text == nil {
		systemValues.Delete(tx, name)
		return nil
	}
	value, err := p.parse(*text)
	if err != nil {
		return err
	}
	systemValues.Put(tx, &systemValue{name, value})
	if now := p.inEnvironment(tx); now.value != value {
		c.Notice(sqlerr.New(sqlerr.Warning, `parameter "%s" stays %s, which --parameters sets`, name, now.value).
			WithHint("The new value is stored, and applies once --parameters gives none."))
	}
	return nil
}

func parseShowCreate(p *command.Parser) *command.Statement {
	name := p.Name()
	return objects.ShowCreate(name, func(s *catalog.Snapshot) (string, error) {
		p, err := named(s, name)
		if err != nil {
			return "", err
		}
		sql := fmt.Sprintf("CREATE PARAMETER %s TYPE %s DEFAULT %s SCOPE %s",
			lex.QuoteName(p.Name), p.Type, lex.QuoteString(p.Default), strings.ToUpper(string(p.Scope)))
		if p.Description != "" {
			sql += " COMMENT " + lex.QuoteString(p.Description)
		}
		return sql, nil
	})
}
