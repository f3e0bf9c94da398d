package topology

import (
	"strings"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A zoneChange is a parsed ALTER ... CONFIGURE ZONE.
type zoneChange struct {
	// typed is the name as it was written, with the parts that were left out empty.
	typed conformance.Name
	// given are the fields with values, and copied are those that take the parent's.
	given  zone.Zone
	copied zone.Fields
	// discard and reset both drop what was declared. Only reset, which is USING DEFAULT, applies to RANGE default.
	discard, reset bool
}

func (s *service) zoneSyntax() (syntaxes []command.Syntax) {
	for _, level := range []struct {
		keyword, name string
		parse         func(*command.Parser) conformance.Name
	}{
		{"RANGE", "default", parseRange},
		{"DATABASE", "database", func(p *command.Parser) conformance.Name { return conformance.Name{Database: p.Name()} }},
		{"TABLE", "[[database.]schema.]table", parseTable},
		{"INDEX", "[table@]index", parseIndex},
		{"PARTITION", "partition [OF {INDEX table@index | TABLE table}]", parsePartition},
	} {
		syntaxes = append(syntaxes, command.Syntax{
			Prefix: "ALTER " + level.keyword, Marker: "CONFIGURE ZONE",
			Usage: "ALTER " + level.keyword + " " + level.name + " IN TOPOLOGY topology [FOR TENANT tenant] " +
				"CONFIGURE ZONE {USING field = {value | COPY FROM PARENT} [, ...] | USING DEFAULT | DISCARD}",
			Doc:   "Declares where the " + strings.ToLower(level.keyword) + "'s replicas belong, over what the system itself reports. The system is not changed.",
			Parse: func(p *command.Parser) *command.Statement { return s.parseZoneChange(p, level.parse(p)) },
		})
	}
	return syntaxes
}

// parseRange takes a named range, such as meta, for the table that stands for it.
func parseRange(p *command.Parser) conformance.Name {
	if name := p.Name(); name != "default" {
		return conformance.Name{Table: name}
	}
	return conformance.Name{}
}

func parseTable(p *command.Parser) conformance.Name {
	offset, path := p.Offset(), p.Path()
	if len(path) > 3 {
		p.FailAt(offset, sqlerr.New(sqlerr.SyntaxError, "a table's name has at most three parts").
			WithHint(`A name with dots in it is one quoted identifier, as in "eu.shop.orders.v1".`))
	}
	path = append([]string{"", ""}, path...)
	path = path[len(path)-3:]
	return conformance.Name{Database: path[0], Schema: path[1], Table: path[2]}
}

func parseIndex(p *command.Parser) conformance.Name {
	name := parseTable(p)
	if p.Accept("@") {
		name.Index = p.Name()
	} else {
		name.Table, name.Index = "", name.Table
	}
	return name
}

func parsePartition(p *command.Parser) (name conformance.Name) {
	partition := p.Name()
	switch {
	case p.Accept("OF TABLE"):
		name = parseTable(p)
	case p.Accept("OF INDEX"):
		name = parseIndex(p)
	}
	name.Partition = partition
	return name
}

func (s *service) parseZoneChange(p *command.Parser, typed conformance.Name) *command.Statement {
	p.Expect("IN TOPOLOGY")
	topology := p.Name()
	if p.Accept("FOR TENANT") {
		typed.Tenant = p.Name()
	}
	p.Expect("CONFIGURE ZONE")
	z := &zoneChange{typed: typed}
	switch p.OneOf("USING DEFAULT", "USING", "DISCARD") {
	case "USING DEFAULT":
		z.reset = true
	case "USING":
		p.Commas(func() { z.parseAssignment(p) })
	default:
		z.discard = true
	}
	return &command.Statement{Tag: "CONFIGURE ZONE", Run: func(c *command.Context) error { return s.declare(c, topology, z.apply) }}
}

func (z *zoneChange) parseAssignment(p *command.Parser) {
	offset := p.Offset()
	field, err := zone.ParseField(strings.Join(p.Path(), "."))
	switch {
	case err != nil:
		p.FailAt(offset, invalid(err))
	case (z.given.Set | z.copied).Has(field):
		p.FailAt(offset, sqlerr.New(sqlerr.SyntaxError, "%s is given twice", field))
	}
	p.Expect("=")
	if p.Accept("COPY FROM PARENT") {
		z.copied |= field.Only()
		return
	}
	offset = p.Offset()
	if err := z.given.AssignTyped(field, p.Literal()); err != nil {
		p.FailAt(offset, invalid(err))
	}
}

func invalid(err error) *sqlerr.Error { return sqlerr.New(sqlerr.InvalidParameterValue, "%v", err) }
