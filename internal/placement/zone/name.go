package zone

import (
	"cmp"
	"strings"

	"github.com/plumbline-db/plumbline/conformance"
)

// A Level is a step of the zone hierarchy.
type Level uint8

// The levels, widest first.
const (
	DefaultLevel Level = iota
	DatabaseLevel
	TableLevel
	IndexLevel
	PartitionLevel
)

func (l Level) String() string {
	return [...]string{"range", "database", "table", "index", "partition"}[l]
}

// LevelOf returns the level of a name's last part.
func LevelOf(n conformance.Name) Level {
	switch {
	case n.Partition != "":
		return PartitionLevel
	case n.Index != "":
		return IndexLevel
	case n.Table != "":
		return TableLevel
	case n.Database != "":
		return DatabaseLevel
	}
	return DefaultLevel
}

// Truncate drops the parts of n that lie below a level.
func Truncate(n conformance.Name, level Level) conformance.Name {
	if level < PartitionLevel {
		n.Partition = ""
	}
	if level < IndexLevel {
		n.Index = ""
	}
	if level < TableLevel {
		n.Schema, n.Table = "", ""
	}
	if level < DatabaseLevel {
		n.Database = ""
	}
	return n
}

// Parent returns the zone that n inherits from. RANGE default has none.
func Parent(n conformance.Name) (conformance.Name, bool) {
	level := LevelOf(n)
	if level == DefaultLevel {
		return n, false
	}
	return Truncate(n, level-1), true
}

// Compare orders names part by part.
func Compare(a, b conformance.Name) int {
	return cmp.Or(cmp.Compare(a.Tenant, b.Tenant), cmp.Compare(a.Database, b.Database), cmp.Compare(a.Schema, b.Schema),
		cmp.Compare(a.Table, b.Table), cmp.Compare(a.Index, b.Index), cmp.Compare(a.Partition, b.Partition))
}

// Target spells a name as ALTER ... CONFIGURE ZONE takes it, without its tenant: "INDEX shop.public.orders@by_day".
func Target(n conformance.Name) string {
	level := LevelOf(n)
	switch level {
	case DefaultLevel:
		return "RANGE default"
	case PartitionLevel:
		if n.Table == "" && n.Index == "" {
			return "PARTITION " + Quote(n.Partition)
		}
		return "PARTITION " + Quote(n.Partition) + " OF " + Target(Truncate(n, IndexLevel))
	default:
		return strings.ToUpper(level.String()) + " " + path(n)
	}
}

// QualifiedTarget is Target, followed by the tenant unless that is the system tenant.
func QualifiedTarget(n conformance.Name) string {
	if n.Tenant == "" || n.Tenant == conformance.SystemTenant {
		return Target(n)
	}
	return Target(n) + " FOR TENANT " + Quote(n.Tenant)
}

// Label is the short name of an object in a report: "shop.public.orders@by_day, partition eu".
func Label(n conformance.Name) string {
	switch LevelOf(n) {
	case DefaultLevel:
		return "(keys of no object)"
	case PartitionLevel:
		return path(n) + ", partition " + Quote(n.Partition)
	default:
		return path(n)
	}
}

func path(n conformance.Name) string {
	var parts []string
	for _, part := range []string{n.Database, n.Schema, n.Table} {
		if part != "" {
			parts = append(parts, Quote(part))
		}
	}
	if n.Index != "" {
		return strings.TrimPrefix(strings.Join(parts, ".")+"@"+Quote(n.Index), "@")
	}
	return strings.Join(parts, ".")
}

// Quote puts an identifier in quotes if it would not read back as it is.
func Quote(identifier string) string {
	for i, r := range identifier {
		if r != '_' && (r < 'a' || r > 'z') && (i == 0 || r < '0' || r > '9') {
			return `"` + strings.ReplaceAll(identifier, `"`, `""`) + `"`
		}
	}
	return identifier
}
