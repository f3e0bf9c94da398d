package observed

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
)

// An Extent is a span of keys that one object owns, with nothing nested inside it.
type Extent struct {
	Span
	// Object is a position in System.Names.
	Object int
}

// maxName is the longest name that a statement can give.
const maxName = 1024

func normalize(n conformance.Name) (conformance.Name, error) {
	n.Tenant = cmp.Or(n.Tenant, conformance.SystemTenant)
	if n.Table == "" && (n.Schema != "" || n.Index != "" || n.Partition != "") {
		return n, errors.New("a schema, an index or a partition is named without a table")
	}
	for _, part := range [...]string{n.Tenant, n.Database, n.Schema, n.Table, n.Index, n.Partition} {
		if len(part) > maxName || !utf8.ValidString(part) || strings.IndexByte(part, 0) >= 0 {
			return n, fmt.Errorf("the name %.40q is not UTF-8 text of at most %d bytes", part, maxName)
		}
	}
	return n, nil
}

// A claim is an object's span before the spans nested in it are cut out.
type claim struct {
	Span
	name   conformance.Name
	object int
	// position is the claim's place in the observation.
	position int
}

func (c *claim) String() string {
	return fmt.Sprintf("objects[%d] (%s, with keys %s)", c.position, zone.Label(c.name), c.Span)
}

// encloses reports whether inner may lie inside c: an index in its table, a partition in its index or in another
// partition of that index.
func (c *claim) encloses(inner *claim) bool {
	if compareEnds(inner.End, c.End) > 0 {
		return false
	}
	level := zone.LevelOf(c.name)
	if level == zone.PartitionLevel && zone.LevelOf(inner.name) == level && c.Span != inner.Span {
		level = zone.IndexLevel
	}
	return zone.Truncate(inner.name, level) == zone.Truncate(c.name, level)
}

// flatten gives every key to the innermost object that claims it.
func flatten(objects []conformance.Object) ([]conformance.Name, []Extent, error) {
	claims := make([]*claim, len(objects))
	for i, o := range objects {
		name, err := normalize(o.Name)
		claims[i] = &claim{Span: Span{Start: o.Start, End: o.End}, name: name, position: i}
		if err = cmp.Or(err, claims[i].check()); err != nil {
			return nil, nil, fmt.Errorf("objects[%d]: %w", i, err)
		}
	}
	names := numberNames(claims)
	slices.SortFunc(claims, func(a, b *claim) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), compareEnds(b.End, a.End), cmp.Compare(a.object, b.object))
	})
	sweep := sweep{extents: make([]Extent, 0, len(claims))}
	for _, c := range claims {
		if err := sweep.enter(c); err != nil {
			return nil, nil, err
		}
	}
	for len(sweep.open) > 0 {
		sweep.leave()
	}
	return names, sweep.extents, nil
}

// numberNames returns the distinct names in order, and tells each claim which is its own. An outer name sorts before
// those inside it.
func numberNames(claims []*claim) []conformance.Name {
	slices.SortFunc(claims, func(a, b *claim) int { return zone.Compare(a.name, b.name) })
	names := make([]conformance.Name, 0, len(claims))
	for _, c := range claims {
		if len(names) == 0 || names[len(names)-1] != c.name {
			names = append(names, c.name)
		}
		c.object = len(names) - 1
	}
	return names
}

// A sweep walks the keyspace, keeping the claims that it is inside of.
type sweep struct {
	open    []*claim
	at      string
	atEnd   bool
	extents []Extent
}

func (s *sweep) enter(c *claim) error {
	for len(s.open) > 0 && s.open[len(s.open)-1].EndsBy(c.Start) {
		s.leave()
	}
	if len(s.open) > 0 {
		outer := s.open[len(s.open)-1]
		if !outer.encloses(c) {
			return fmt.Errorf("%s overlaps %s, and is not a part of it", c, outer)
		}
		if s.at < c.Start {
			s.extents = append(s.extents, Extent{Span: Span{Start: s.at, End: c.Start}, Object: outer.object})
		}
	}
	s.open, s.at = append(s.open, c), c.Start
	return nil
}

func (s *sweep) leave() {
	c := s.open[len(s.open)-1]
	s.open = s.open[:len(s.open)-1]
	if !s.atEnd && !c.EndsBy(s.at) {
		s.extents = append(s.extents, Extent{Span: Span{Start: s.at, End: c.End}, Object: c.object})
	}
	s.at, s.atEnd = c.End, c.End == ""
}

// Has reports whether a name is that of an object, or of a level above one.
func (s *System) Has(name conformance.Name) bool {
	i, _ := slices.BinarySearchFunc(s.Names, name, zone.Compare)
	return i < len(s.Names) && zone.Truncate(s.Names[i], zone.LevelOf(name)) == name
}

// Levels yields the names that can be given a zone, or lie below one that can: those of all objects, and of the tenants
// and databases that have a zone and no object.
func (s *System) Levels() iter.Seq[conformance.Name] {
	return func(yield func(conformance.Name) bool) {
		for _, name := range s.Names {
			if !yield(name) {
				return
			}
		}
		for name := range s.Zones.Observed {
			if !s.Has(name) && zone.LevelOf(name) <= zone.DatabaseLevel && !yield(name) {
				return
			}
		}
		if len(s.Names) == 0 {
			yield(conformance.Name{Tenant: conformance.SystemTenant})
		}
	}
}
