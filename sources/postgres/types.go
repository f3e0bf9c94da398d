package postgres

import "strings"

// A meaning is what a user-defined type's name does not show.
type meaning struct {
	underlying string
	labels     []string
	notNull    bool
	vanished   bool
}

// A part is a domain's base type, which has no name, or a composite type's field.
type part struct {
	name, typeName string
	oid            uint32
}

// userTypes holds the database's domains, enums and composite types, by oid.
type userTypes struct {
	elements map[uint32]uint32 // of their array types
	domains  map[uint32]part
	notNull  map[uint32]bool
	labels   map[uint32][]string
	fields   map[uint32][]part
	meanings map[uint32]meaning
}

func readTypes(rows *results) *userTypes {
	t := &userTypes{
		elements: map[uint32]uint32{}, domains: map[uint32]part{}, notNull: map[uint32]bool{},
		labels: map[uint32][]string{}, fields: map[uint32][]part{}, meanings: map[uint32]meaning{},
	}
	for r := range rows.rows("domains") {
		oid := t.note(r)
		t.domains[oid], t.notNull[oid] = part{oid: r.number(2), typeName: r.text(3)}, r.flag(4)
	}
	for r := range rows.rows("labels") {
		oid := t.note(r)
		t.labels[oid] = append(t.labels[oid], r.text(2))
	}
	for r := range rows.rows("fields") {
		oid := t.note(r)
		t.fields[oid] = append(t.fields[oid], part{name: r.text(2), oid: r.number(3), typeName: r.text(4)})
	}
	return t
}

// note reads the two values that every row about a type starts with.
func (t *userTypes) note(r row) (oid uint32) {
	t.elements[r.number(1)] = r.number(0)
	return r.number(0)
}

// meaning looks through arrays, domains and composite types. PostgreSQL does not let a type contain itself.
func (t *userTypes) meaning(oid uint32) meaning {
	m, known := t.meanings[oid]
	if known {
		return m
	}
	t.meanings[oid] = m
	if element, isArray := t.elements[oid]; isArray {
		m = t.meaning(element)
		m.notNull = false
	} else if base, isDomain := t.domains[oid]; isDomain {
		m = t.meaning(base.oid)
		m.underlying = spell(base.typeName, m.underlying)
		m.notNull = m.notNull || t.notNull[oid]
		m.vanished = m.vanished || base.typeName == vanishedType
	} else {
		m = t.composite(t.fields[oid])
		m.labels = t.labels[oid]
	}
	t.meanings[oid] = m
	return m
}

func (t *userTypes) composite(fields []part) meaning {
	var m meaning
	spelled := make([]string, len(fields))
	for i, field := range fields {
		inner := t.meaning(field.oid)
		spelled[i] = field.name + " " + spell(spell(field.typeName, inner.underlying), strings.Join(inner.labels, ", "))
		m.vanished = m.vanished || inner.vanished || field.typeName == vanishedType
	}
	m.underlying = strings.Join(spelled, ", ")
	return m
}

func spell(name, underlying string) string {
	if underlying == "" {
		return name
	}
	return name + " (" + underlying + ")"
}
