package zone

import "github.com/plumbline-db/plumbline/conformance"

// An Origin says who set a zone.
type Origin uint8

// The origins.
const (
	Declared Origin = iota // typed into Plumbline
	Observed               // reported by the system
	Implied                // inferred by the provider
)

func (o Origin) String() string { return [...]string{"declared", "observed", "implied"}[o] }

// An Entry is a zone at its place in the hierarchy.
type Entry struct {
	Zone
	Name   conformance.Name
	Origin Origin
}

// A Layer holds the zones of one origin.
type Layer map[conformance.Name]*Entry

// A Hierarchy holds every zone of a topology, by origin. Any layer may be nil.
type Hierarchy struct {
	Declared, Observed, Implied Layer
}

// Resolved is the outcome of inheritance.
type Resolved struct {
	Config
	// From is the zone that gave each field, or nil for a default.
	From [FieldCount]*Entry
}

// Resolve takes each field from the nearest level that sets it. Within a level a declared value lies over an observed
// one. Implied values come after every level.
func (h Hierarchy) Resolve(name conformance.Name) Resolved {
	r := Resolved{Config: Default()}
	for n, more := name, true; more; n, more = Parent(n) {
		r.inherit(h.Declared[n])
		r.inherit(h.Observed[n])
	}
	for n, more := name, len(h.Implied) > 0; more; n, more = Parent(n) {
		r.inherit(h.Implied[n])
	}
	if from := r.From[NumVoters]; from != nil && from.Origin == Implied {
		// What nobody asked for must not contradict what somebody did.
		r.NumVoters = min(r.NumVoters, r.NumReplicas)
	}
	return r
}

func (r *Resolved) inherit(e *Entry) {
	if e == nil {
		return
	}
	for f := range FieldCount {
		if e.Set.Has(f) && r.From[f] == nil {
			r.copyField(f, &e.Config)
			r.From[f] = e
		}
	}
}

// OwnFields returns the fields that are set at exactly this level, by anyone.
func (h Hierarchy) OwnFields(name conformance.Name) Fields {
	var own Fields
	for _, e := range [...]*Entry{h.Declared[name], h.Observed[name], h.Implied[name]} {
		if e != nil {
			own |= e.Set
		}
	}
	return own
}
