package topology

import (
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A boundsChange is a parsed ALTER TENANT.
type boundsChange struct {
	tenant string
	set    conformance.Settings
	reset  []string
}

func (s *service) boundsSyntax() []command.Syntax {
	return []command.Syntax{{
		Prefix: "ALTER TENANT", Parse: s.parseBoundsChange,
		Usage: "ALTER TENANT tenant IN TOPOLOGY topology {SET BOUNDS (bound = 'value' [, ...]) | RESET BOUNDS [(bound [, ...])]}",
		Doc:   "Declares limits on a tenant's zones, over those that the system itself reports. The system is not changed.",
	}}
}

func (s *service) parseBoundsChange(p *command.Parser) *command.Statement {
	b := &boundsChange{tenant: p.Name(), set: conformance.Settings{}}
	p.Expect("IN TOPOLOGY")
	topology := p.Name()
	switch {
	case p.OneOf("SET BOUNDS", "RESET BOUNDS") == "SET BOUNDS":
		p.List(func() { b.parseAssignment(p) })
	case p.At("("):
		p.List(func() { b.reset = append(b.reset, parseBoundName(p)) })
	default:
		b.reset = zone.BoundNames()
	}
	return &command.Statement{Run: func(c *command.Context) error { return s.declare(c, topology, b.apply) }}
}

func parseBoundName(p *command.Parser) string {
	offset, name := p.Offset(), strings.Join(p.Path(), ".")
	if err := zone.CheckBoundName(name); err != nil {
		p.FailAt(offset, invalid(err))
	}
	return name
}

func (b *boundsChange) parseAssignment(p *command.Parser) {
	offset, name := p.Offset(), parseBoundName(p)
	if _, repeated := b.set[name]; repeated {
		p.FailAt(offset, sqlerr.New(sqlerr.SyntaxError, "%s is given twice", name))
	}
	p.Expect("=")
	offset = p.Offset()
	b.set[name] = p.Literal()
	if _, err := zone.ParseBounds(conformance.Settings{name: b.set[name]}); err != nil {
		p.FailAt(offset, invalid(err))
	}
}

func (b *boundsChange) apply(e *edit) (changed bool, err error) {
	if err := b.checkTenant(e); err != nil {
		return false, err
	}
	before := conformance.Settings{}
	if declared := e.Bounds[b.tenant]; declared != nil {
		before = declared.Settings()
	}
	settings := maps.Clone(before)
	maps.Copy(settings, b.set)
	maps.DeleteFunc(settings, func(name, _ string) bool { return slices.Contains(b.reset, name) })
	bounds, err := zone.ParseBounds(settings)
	if err != nil {
		return false, invalid(err)
	}
	if e.Bounds[b.tenant] = bounds; len(settings) == 0 {
		delete(e.Bounds, b.tenant)
	}
	if e.sys != nil && len(b.set) > 0 {
		for _, oddity := range bounds.Over(e.sys.Bounds[b.tenant]).Oddities() {
			e.warn("%s", oddity)
		}
	}
	return !maps.Equal(before, bounds.Settings()), nil
}

func (b *boundsChange) checkTenant(e *edit) error {
	switch {
	case b.tenant == conformance.SystemTenant:
		return sqlerr.New(sqlerr.InvalidParameterValue, "the system tenant takes no bounds")
	case e.Bounds[b.tenant] != nil, e.sys == nil && e.Offline:
		return nil
	case e.sys == nil:
		return e.unobserved
	case !hasTenant(e.sys, b.tenant):
		return sqlerr.New(sqlerr.UndefinedObject, "tenant %q does not exist in topology %q", b.tenant, e.topology)
	}
	return nil
}
