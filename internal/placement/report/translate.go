package report

import (
	"maps"
	"slices"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
	"github.com/plumbline-db/plumbline/internal/placement/verdict"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
)

// A translator turns zones and bounds into policies for spans.
type translator struct {
	sys *observed.System
	// zones and bounds have the declared over the observed.
	zones    zone.Hierarchy
	bounds   map[string]*zone.Bounds
	policies map[policyKey]*verdict.Policy
}

type policyKey struct {
	tenant           string
	requested, zoned zone.Key
}

func newTranslator(sys *observed.System, declared Declared) *translator {
	t := &translator{sys: sys, zones: sys.Zones, bounds: map[string]*zone.Bounds{}, policies: map[policyKey]*verdict.Policy{}}
	t.zones.Declared = declared.Zones
	maps.Copy(t.bounds, sys.Bounds)
	for tenant, bounds := range declared.Bounds {
		t.bounds[tenant] = bounds.Over(sys.Bounds[tenant])
	}
	return t
}

// spans returns the objects that own keys, their spans in key order, and the object of each span.
func (t *translator) spans() (objects []*Object, spans []verdict.Span, owners []*Object) {
	objects = make([]*Object, len(t.sys.Names))
	zoned := make([]*zone.Config, len(objects))
	spans, owners = make([]verdict.Span, len(t.sys.Extents)), make([]*Object, len(t.sys.Extents))
	told := t.sys.Told
	for i, extent := range t.sys.Extents {
		if objects[extent.Object] == nil {
			objects[extent.Object], zoned[extent.Object] = t.object(t.sys.Names[extent.Object])
		}
		for len(told) > 0 && told[0].EndsBy(extent.Start) {
			told = told[1:]
		}
		o := objects[extent.Object]
		o.spans, owners[i] = append(o.spans, i), o
		spans[i] = verdict.Span{Span: extent.Span, Policy: o.Policy, Stale: staleParts(extent.Span, zoned[extent.Object], told)}
	}
	return slices.DeleteFunc(objects, func(o *Object) bool { return o == nil }), spans, owners
}

// object also returns what the system's own zones give it.
func (t *translator) object(name conformance.Name) (*Object, *zone.Config) {
	requested := t.zones.Resolve(name)
	zoned := requested.Config
	if len(t.zones.Declared) > 0 {
		zoned = t.sys.Zones.Resolve(name).Config
	}
	key := policyKey{tenant: name.Tenant, requested: requested.Key(), zoned: zoned.Key()}
	policy := t.policies[key]
	if policy == nil {
		policy = &verdict.Policy{}
		policy.Configs[verdict.Requested] = requested.Config
		policy.Configs[verdict.Bounded], policy.Excesses = t.bounds[name.Tenant].Clamp(requested.Config)
		policy.Goal, _ = t.sys.Bounds[name.Tenant].Clamp(zoned)
		policy.Goal.Residency = zone.Default().Residency
		t.policies[key] = policy
	}
	return &Object{Name: name, Policy: policy, From: requested.From}, &zoned
}

// staleParts compares what the zones give a span with the leading entries of told. A placement field that an entry
// leaves out has its default. Any other is then not compared, since it moves no replica.
func staleParts(span observed.Span, zoned *zone.Config, told []observed.Told) []verdict.Stale {
	var stale []verdict.Stale
	for i := 0; i < len(told) && told[i].Overlaps(span); i++ {
		if fields := zoned.Diff(&told[i].Config) & (zone.Placement | told[i].Set&zone.Native); fields != 0 {
			stale = append(stale, verdict.Stale{Span: told[i].Span, Fields: fields, Zoned: zoned, Told: &told[i].Config})
		}
	}
	return stale
}
