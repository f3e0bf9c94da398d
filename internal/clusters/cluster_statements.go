package clusters

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/sources"
)

type statements struct{ Parameters }

const (
	sizeOption   = "SIZE"
	familyOption = "SIZE FAMILY"
	factorOption = "REPLICATION FACTOR"

	maxReplicationFactor = 10_000
)

var (
	replicaOptions = []sources.Option{{Name: sizeOption, Default: "small"}, {Name: familyOption}}
	clusterOptions = append(slices.Clip(replicaOptions), sources.Option{Name: factorOption, Type: sources.Integer, Default: "1"})
)

func (s statements) clusterSyntax() []command.Syntax {
	return []command.Syntax{{
		Prefix: "CREATE CLUSTER", Parse: s.parseCreate,
		Usage: "CREATE [OR REPLACE] CLUSTER [IF NOT EXISTS] name [(SIZE 'size', SIZE FAMILY 'family', REPLICATION FACTOR n)] " +
			"[FEATURES (parameter = value [, ...])]",
		Doc: "Creates a cluster with the replicas r1 to rn. FEATURES pins cluster parameters.",
	}, {
		Prefix: "ALTER CLUSTER", Parse: s.parseAlter,
		Usage: "ALTER CLUSTER [IF EXISTS] name {SET (option value [, ...]) | RESET (option [, ...]) | " +
			"SET FEATURES (parameter = value [, ...]) | RESET FEATURES (parameter [, ...])}",
		Doc: "Changes a cluster's managed replicas, or its pins. A new size makes new replicas.",
	}}
}

// options returns the cluster's options as CREATE would give them.
func (c *Cluster) options() command.Options {
	options := sizeOptions(c.Size, c.SizeFamily)
	options[factorOption] = command.Value{Values: []string{strconv.Itoa(c.ReplicationFactor)}}
	return options
}

func sizeOptions(size, family string) command.Options {
	options := command.Options{sizeOption: {Values: []string{size}}}
	if family != "" {
		options[familyOption] = command.Value{Values: []string{family}}
	}
	return options
}

func newCluster(header objects.Header, options command.Options) (*Cluster, error) {
	values := options.Values(clusterOptions)
	factor, err := strconv.Atoi(values.Get(factorOption))
	if err != nil || factor < 0 || factor > maxReplicationFactor {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "%s must be between 0 and %d", factorOption, maxReplicationFactor)
	}
	return &Cluster{header, values.Get(sizeOption), values.Get(familyOption), factor}, checkSize(values)
}

func checkSize(values sources.Values) error {
	if values.Get(sizeOption) == "" {
		return sqlerr.New(sqlerr.InvalidParameterValue, "%s must not be empty", sizeOption)
	}
	return nil
}

func parseFeatures(p *command.Parser) map[string]string {
	features := map[string]string{}
	p.List(func() {
		offset, name := p.Offset(), p.Name()
		if _, repeated := features[name]; repeated {
			p.FailAt(offset, sqlerr.New(sqlerr.SyntaxError, `parameter "%s" is given twice`, name))
		}
		p.Accept("=")
		features[name] = p.Literal()
	})
	return features
}

func (s statements) parseCreate(p *command.Parser) *command.Statement {
	mode, name := p.CreateMode(), p.Name()
	var options command.Options
	if p.At("(") {
		options = p.Options(clusterOptions)
	}
	var given map[string]string
	if p.Accept("FEATURES") {
		given = parseFeatures(p)
	}
	return s.Update(func(c *command.Context, tx *catalog.Txn) error {
		cluster, err := newCluster(objects.Header{Name: name}, options)
		if err != nil {
			return err
		}
		features, err := s.ParseFeatures(tx, given)
		if err != nil {
			return err
		}
		old, proceed, err := Kind.Admit(c, tx, mode, name, func(old *Cluster) bool {
			return s.clusterSQL(tx, old) == definition(cluster, features)
		})
		if proceed {
			Kind.Store(tx, cluster, old)
			provision(tx, cluster)
			s.SetFeatures(tx, cluster.ID, features)
		}
		return err
	})
}

func (s statements) parseAlter(p *command.Parser) *command.Statement {
	ifExists, name := p.Accept("IF EXISTS"), p.Name()
	var change func(*catalog.Txn, *Cluster) error
	switch p.OneOf("SET FEATURES", "RESET FEATURES", "SET", "RESET", "RENAME TO") {
	case "SET FEATURES":
		change = s.setFeatures(parseFeatures(p))
	case "RESET FEATURES":
		var names []string
		p.List(func() { names = append(names, p.Name()) })
		change = s.resetFeatures(names)
	case "SET":
		change = setOptions(p.Options(clusterOptions), nil)
	case "RESET":
		var names []string
		p.List(func() { names = append(names, p.OptionName(clusterOptions).Name) })
		change = setOptions(nil, names)
	}
	return s.Update(func(c *command.Context, tx *catalog.Txn) error {
		if cluster := Kind.Find(tx, name); cluster != nil {
			return change(tx, cluster)
		}
		return objects.Absent(c, ifExists, "cluster", name)
	})
}

func setOptions(set command.Options, reset []string) func(*catalog.Txn, *Cluster) error {
	return func(tx *catalog.Txn, old *Cluster) error {
		options := old.options()
		maps.Copy(options, set)
		for _, name := range reset {
			delete(options, name)
		}
		cluster, err := newCluster(old.Header, options)
		if err == nil {
			Kind.Put(tx, cluster)
			provision(tx, cluster)
		}
		return err
	}
}

func (s statements) setFeatures(given map[string]string) func(*catalog.Txn, *Cluster) error {
	return func(tx *catalog.Txn, c *Cluster) error {
		parsed, err := s.ParseFeatures(tx, given)
		features := s.Features(tx, c.ID)
		maps.Copy(features, parsed)
		s.SetFeatures(tx, c.ID, features)
		return err
	}
}

func (s statements) resetFeatures(names []string) func(*catalog.Txn, *Cluster) error {
	return func(tx *catalog.Txn, c *Cluster) error {
		features := s.Features(tx, c.ID)
		for _, name := range names {
			if err := s.CheckFeature(tx, name); err != nil {
				return err
			}
			delete(features, name)
		}
		s.SetFeatures(tx, c.ID, features)
		return nil
	}
}

func (s statements) clusterSQL(r catalog.Reader, c *Cluster) string {
	return definition(c, s.Features(r, c.ID))
}

func definition(c *Cluster, features map[string]string) string {
	name := lex.QuoteName(c.Name)
	if name == "replica" { // would start another statement
		name = `"replica"`
	}
	sql := fmt.Sprintf("CREATE CLUSTER %s (%s)", name, c.options().SQL(clusterOptions, nil))
	if len(features) == 0 {
		return sql
	}
	var pins []string
	for _, name := range slices.Sorted(maps.Keys(features)) {
		pins = append(pins, lex.QuoteName(name)+" = "+lex.QuoteString(features[name]))
	}
	return sql + " FEATURES (" + strings.Join(pins, ", ") + ")"
}
