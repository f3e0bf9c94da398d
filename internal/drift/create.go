package drift

import (
	"maps"
	"slices"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/drift/ledger"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/sources"
)

const defaultCluster = "default"

// A creation is a parsed CREATE SOURCE. Where its source has the ids of a cluster and connections, it holds their names.
type creation struct {
	mode    command.CreateMode
	adapter sources.Adapter
	source  ledger.Source
	clauses
}

func (f *feature) parseCreate(p *command.Parser) *command.Statement {
	s := &creation{mode: p.CreateMode()}
	s.source = ledger.Source{Header: objects.Header{Name: p.Name()}, ClusterID: defaultCluster}
	if p.Accept("IN CLUSTER") {
		s.source.ClusterID = p.Name()
	}
	p.Expect("FROM")
	kinds := slices.Sorted(maps.Keys(f.upstreams.Adapters))
	slices.Reverse(kinds) // so that "A B" is tried before "A"
	s.adapter = f.upstreams.Adapters[p.OneOf(kinds...)]
	s.parseUpstream(p)
	s.parseScope(p)
	offset := p.Offset()
	for s.parseExclusion(p) {
		continue
	}
	if p.Accept("WITH") {
		s.parseSettings(p)
	}
	if s.excludes() && !s.adapter.Tables {
		p.FailAt(offset, noTables(s.adapter))
	}
	s.applyTo(&s.source)
	return &command.Statement{Run: func(c *command.Context) error { return f.create(c, s) }}
}

func noTables(adapter sources.Adapter) error {
	return sqlerr.New(sqlerr.FeatureNotSupported, "the tables of a %s source cannot be chosen or excluded", adapter.Kind).
		WithHint("Its options say what it watches. Change them with CREATE OR REPLACE SOURCE.")
}

func (s *creation) parseUpstream(p *command.Parser) {
	p.Expect("CONNECTION")
	upstream := &s.source.Upstream
	upstream.Kind, upstream.ConnectionID = s.adapter.Kind, p.Name()
	upstream.Options = parseOptions(p, s.adapter.Options, func() bool { return s.parseExclusion(p) })
	if s.adapter.Formats == nil {
		return
	}
	if p.OneOf("FORMAT", "KEY FORMAT") == "KEY FORMAT" {
		upstream.Key = parseFormat(p, s.adapter.Formats)
		p.Expect("VALUE FORMAT")
	}
	upstream.Value = parseFormat(p, s.adapter.Formats)
}

// parseOptions reads a list that may be left out, unless an option is required.
func parseOptions(p *command.Parser, declared []sources.Option, other func() bool) command.Options {
	offset := p.Offset()
	var options command.Options
	if p.At("(") {
		options = p.OptionsOr(declared, other)
	}
	if err := options.Complete(declared); err != nil {
		p.FailAt(offset, err)
	}
	for name, value := range options {
		if value.Secret != "" {
			p.FailAt(offset, sqlerr.Unsupported("a secret in a source's option %s", name).WithHint("Secrets belong to connections."))
		}
	}
	return options
}

func parseFormat(p *command.Parser, formats *sources.Formats) *ledger.Format {
	format := &ledger.Format{Name: p.OneOf(formats.Names...)}
	p.Expect("USING " + formats.Registry + " CONNECTION")
	format.ConnectionID = p.Name()
	format.Options = parseOptions(p, formats.Options, func() bool { return false })
	return format
}

func (s *creation) parseScope(p *command.Parser) {
	scope := &s.source.Scope
	if !s.adapter.Tables {
		scope.All = true
		return
	}
	for more := true; more; more = p.At("FOR") {
		switch p.OneOf("FOR ALL TABLES", "FOR SCHEMAS", "FOR TABLES") {
		case "FOR ALL TABLES":
			scope.All = true
		case "FOR SCHEMAS":
			p.List(func() { scope.Namespaces = with(scope.Namespaces, p.Name()) })
		case "FOR TABLES":
			var tables []ledger.Alias
			p.List(func() { tables = append(tables, parseNamedTable(p)) })
			addTables(&s.source, tables)
		}
	}
}

func (f *feature) create(c *command.Context, s *creation) error {
	return f.define(c, func(r catalog.Reader) (*edit, error) {
		source, err := f.lookUpNames(r, s)
		if err != nil {
			return nil, err
		}
		old, proceed, err := ledger.Sources.Admit(c, r, s.mode, source.Name, source.SameDefinition)
		switch {
		case !proceed:
			return nil, err
		case old != nil && old.Upstream.Kind != source.Upstream.Kind:
			return nil, sqlerr.New(sqlerr.WrongObjectType, `source "%s" is from %s, and cannot become one from %s`,
				old.Name, old.Upstream.Kind, source.Upstream.Kind).WithHint("Drop it first, or use another name.")
		}
		return &edit{old: old, source: source, unvalidated: s.unvalidated}, nil
	})
}

// lookUpNames returns a copy of the statement's source, with ids in the place of names.
func (f *feature) lookUpNames(r catalog.Reader, s *creation) (*ledger.Source, error) {
	source := s.source
	var err error
	if source.ClusterID, err = f.clusters.Named(r, source.ClusterID); err != nil {
		return nil, err
	}
	connection, err := f.upstreams.Connections.Named(r, source.Upstream.ConnectionID, s.adapter.Connector)
	if err != nil {
		return nil, err
	}
	source.Upstream.ConnectionID = connection.ID
	for _, format := range []**ledger.Format{&source.Upstream.Key, &source.Upstream.Value} {
		if *format == nil {
			continue
		}
		registry, err := f.upstreams.Connections.Named(r, (*format).ConnectionID, s.adapter.Formats.Registry)
		if err != nil {
			return nil, err
		}
		*format = &ledger.Format{Name: (*format).Name, ConnectionID: registry.ID, Options: (*format).Options}
	}
	return &source, nil
}
