package zone

import (
	"iter"
	"slices"

	"github.com/plumbline-db/plumbline/conformance"
)

// Complete returns the full names that a typed one fits, sorted. A typed name may leave out its tenant and its leading
// parts. It is compared with each of known, cut to its own level.
func Complete(typed conformance.Name, known iter.Seq[conformance.Name]) []conformance.Name {
	names := fitting(typed, known)
	if len(names) == 0 && typed.Database == "" && typed.Schema != "" {
		// shop.orders, which skips the schema.
		typed.Database, typed.Schema = typed.Schema, ""
		return fitting(typed, known)
	}
	// A name from which nothing is left out has no other way to be spelled.
	whole := slices.DeleteFunc(slices.Clone(names), func(n conformance.Name) bool {
		n.Tenant = typed.Tenant
		return n != typed
	})
	if len(whole) > 0 {
		return whole
	}
	return names
}

func fitting(typed conformance.Name, known iter.Seq[conformance.Name]) []conformance.Name {
	fits := func(typed, part string) bool { return typed == "" || typed == part }
	level := LevelOf(typed)
	var names []conformance.Name
	for n := range known {
		n = Truncate(n, level)
		if fits(typed.Tenant, n.Tenant) && fits(typed.Database, n.Database) && fits(typed.Schema, n.Schema) &&
			fits(typed.Table, n.Table) && fits(typed.Index, n.Index) && fits(typed.Partition, n.Partition) {
			names = append(names, n)
		}
	}
	slices.SortFunc(names, Compare)
	return slices.Compact(names)
}
