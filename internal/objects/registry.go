package objects

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Behavior is what the shared statements need to know about a kind.
type Behavior[T any] struct {
	// Plural is the keyword of SHOW, such as "SOURCES". List is its query, which has a column called name.
	Plural, List string
	// CreateSQL returns the statement that would create the object as it is now.
	CreateSQL func(catalog.Reader, *T) string
	// Dropped, if set, deletes what belongs to an object that is being dropped, or refuses.
	Dropped func(*catalog.Txn, *T) error
	// Renamed, if set, follows a rename, or refuses it.
	Renamed func(tx *catalog.Txn, old, renamed *T) error
}

// A Class is a Kind with its Behavior, whatever its record type.
type Class interface {
	names() (noun, plural, list string)
	header(r catalog.Reader, id string) *Header
	find(r catalog.Reader, name string) *Header
	using(r catalog.Reader, id string) []*Header
	changes(tx *catalog.Txn) []catalog.Change[Header]
	createSQL(r catalog.Reader, id string) string
	drop(tx *catalog.Txn, id string) error
	rename(tx *catalog.Txn, id, name string) error
}

// Class joins the kind with its behaviour, for a Registry.
func (k *Kind[T, P]) Class(b Behavior[T]) Class { return class[T, P]{k, b} }

type class[T any, P Record[T]] struct {
	*Kind[T, P]
	Behavior[T]
}

func (class[T, P]) head(record *T) *Header {
	if record == nil {
		return nil
	}
	return P(record).Head()
}

func (c class[T, P]) names() (noun, plural, list string)         { return c.noun, c.Plural, c.List }
func (c class[T, P]) header(r catalog.Reader, id string) *Header { return c.head(c.Get(r, id)) }
func (c class[T, P]) find(r catalog.Reader, name string) *Header { return c.head(c.Find(r, name)) }

func (c class[T, P]) createSQL(r catalog.Reader, id string) string {
	return c.CreateSQL(r, c.Get(r, id))
}

func (c class[T, P]) using(r catalog.Reader, id string) (headers []*Header) {
	for _, record := range c.Using(r, id) {
		headers = append(headers, c.head(record))
	}
	return headers
}

func (c class[T, P]) changes(tx *catalog.Txn) (changes []catalog.Change[Header]) {
	for _, change := range c.Changes(tx) {
		changes = append(changes, catalog.Change[Header]{Key: change.Key, Before: c.head(change.Before), After: c.head(change.After)})
	}
	return changes
}

func (c class[T, P]) drop(tx *catalog.Txn, id string) error {
	if c.Dropped != nil {
		if err := c.Dropped(tx, c.Get(tx, id)); err != nil {
			return err
		}
	}
	c.Delete(tx, id)
	return nil
}

func (c class[T, P]) rename(tx *catalog.Txn, id, name string) error {
	old := c.Get(tx, id)
	renamed := *old
	c.head(&renamed).Name = name
	c.Put(tx, &renamed)
	if c.Renamed == nil {
		return nil
	}
	return c.Renamed(tx, old, &renamed)
}

// A Registry is all of a server's classes.
type Registry []Class

// An object is one of any class.
type object struct {
	class Class
	*Header
}

func (o object) String() string {
	noun, _, _ := o.class.names()
	return fmt.Sprintf(`%s "%s"`, noun, o.Name)
}

func (g Registry) dependents(r catalog.Reader, id string) (dependents []object) {
	for _, c := range g {
		for _, header := range c.using(r, id) {
			dependents = append(dependents, object{c, header})
		}
	}
	return dependents
}

// Verify refuses a transaction that leaves an object without one that it uses. A CREATE looks those up
// before it validates over the network; this catches what was dropped meanwhile.
func (g Registry) Verify(tx *catalog.Txn) error {
	for _, c := range g {
		for _, change := range c.changes(tx) {
			if change.After == nil {
				if dependents := g.dependents(tx, change.Key); len(dependents) > 0 {
					return stillUsed(object{c, change.Before}, dependents)
				}
			} else if err := g.verifyUses(tx, object{c, change.After}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g Registry) verifyUses(r catalog.Reader, o object) error {
	for _, id := range o.Uses {
		if !slices.ContainsFunc(g, func(c Class) bool { return c.header(r, id) != nil }) {
			return sqlerr.New(sqlerr.UndefinedObject, "%s uses an object (%s) that was dropped meanwhile", o, id)
		}
	}
	return nil
}

func stillUsed(o object, dependents []object) error {
	const most = 100
	var lines []string
	for _, dependent := range dependents[:min(most, len(dependents))] {
		lines = append(lines, fmt.Sprintf("%s depends on %s", dependent, o))
	}
	if len(dependents) > most {
		lines = append(lines, fmt.Sprintf("and %d more", len(dependents)-most))
	}
	return sqlerr.New(sqlerr.DependentObjectsStillExist, "cannot drop %s because %s depends on it", o, dependents[0]).
		WithDetail("%s", strings.Join(lines, "\n")).
		WithHint("Use DROP ... CASCADE to drop the dependent objects too.")
}
