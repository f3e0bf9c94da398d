// Package report makes a conformance report: it turns zones into span configs, has the reporter judge the ranges, and
// maps the verdicts back to tables, indexes and partitions.
package report

import (
	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
	"github.com/plumbline-db/plumbline/internal/placement/verdict"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
)

// Declared is what users have told Plumbline. It lies over what the system reports, field by field.
type Declared struct {
	Zones zone.Layer
	// Bounds are by tenant.
	Bounds map[string]*zone.Bounds
}

// A Report is one system at one moment, judged. It is immutable, and safe for concurrent use.
type Report struct {
	// Result's Verdicts hold one of each kind for a range, an object and a variant.
	*verdict.Result
	// Objects are those that own keys, by name. Ranges that lie in no object belong to a first one with no name.
	Objects  []*Object
	Critical []Critical
	Warnings []Warning
	Counts   Counts

	// owners has the object of each span.
	owners []*Object
}

// An Object is a table, an index or a partition, with the keys that nothing inside it owns.
type Object struct {
	Name   conformance.Name
	Policy *verdict.Policy
	// From is the zone that gave each requested field, or nil for a default.
	From [zone.FieldCount]*zone.Entry
	// Ranges is how many ranges hold its keys.
	Ranges int
	// Outlooks are the worst of its violations, by variant. With no range to judge they are unknown.
	Outlooks [verdict.VariantCount]verdict.Outlook
	// Verdicts are positions in the report's Verdicts, in key order.
	Verdicts []uint32

	spans []int
}

// Outlook is the worse of the two variants' outlooks.
func (o *Object) Outlook() verdict.Outlook {
	return max(o.Outlooks[verdict.Requested], o.Outlooks[verdict.Bounded])
}

// Critical is a locality whose loss would stop some of an object's ranges.
type Critical struct {
	Object   *Object
	Locality string
	Ranges   int
}

// Counts sum up a report.
type Counts struct {
	Stores, Ranges, Objects int
	// ViolatingRanges and ViolatingObjects are by variant.
	ViolatingRanges, ViolatingObjects [verdict.VariantCount]int
	// RangesByKind counts the ranges with each kind of violation in the bounded variant.
	RangesByKind [verdict.KindCount]int
}

// Make is a pure function of its arguments, which it keeps and does not change.
func Make(sys *observed.System, declared Declared) *Report {
	t := newTranslator(sys, declared)
	objects, spans, owners := t.spans()
	unowned, _ := t.object(conformance.Name{Tenant: conformance.SystemTenant})
	r := &Report{Result: verdict.Judge(sys, spans, unowned.Policy), Objects: objects, owners: append(owners, unowned)}
	if len(r.Unowned) > 0 {
		r.Objects = append([]*Object{unowned}, r.Objects...)
	}
	r.attribute()
	r.surveyRanges()
	r.count()
	r.Warnings = t.warnings(r.Objects)
	return r
}

// Owner returns the object whose keys a span holds.
func (r *Report) Owner(span uint32) *Object { return r.owners[span] }
