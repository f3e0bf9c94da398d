// Package objects is what all named, durable objects share: ids, unique names, dependencies, the meaning of
// IF NOT EXISTS and OR REPLACE, and the statements DROP, RENAME, SHOW and SHOW CREATE.
package objects

import (
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Header is embedded in each object's record.
type Header struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Uses lists the ids of the objects that cannot be dropped while this one exists.
	Uses []string `json:"uses,omitempty"`
}

// Head returns the header of the record that embeds it.
func (h *Header) Head() *Header { return h }

// Record is a pointer to a struct that embeds Header.
type Record[T any] interface {
	*T
	Head() *Header
}

// A Kind is the durable collection of one kind of object, keyed by id. Names are unique within it.
type Kind[T any, P Record[T]] struct {
	*catalog.Collection[T]
	noun string
}

// NewKind declares a kind. noun is its keyword in lower case, such as "source".
func NewKind[T any, P Record[T]](noun, collection string, indexes ...catalog.Index[T]) *Kind[T, P] {
	indexes = append(indexes,
		catalog.Index[T]{Name: "name", Values: func(record *T) []string { return []string{P(record).Head().Name} }},
		catalog.Index[T]{Name: "uses", Values: func(record *T) []string { return P(record).Head().Uses }})
	id := func(record *T) string { return P(record).Head().ID }
	return &Kind[T, P]{catalog.Durable(collection, id, indexes...), noun}
}

// Find returns the object with that name, or nil.
func (k *Kind[T, P]) Find(r catalog.Reader, name string) *T {
	if found := k.By(r, "name", name); len(found) > 0 {
		return found[0]
	}
	return nil
}

// Named returns the object with that name, or an error for the user.
func (k *Kind[T, P]) Named(r catalog.Reader, name string) (*T, error) {
	if record := k.Find(r, name); record != nil {
		return record, nil
	}
	return nil, Missing(k.noun, name)
}

// NameOf returns the name of the object with that id, or "".
func (k *Kind[T, P]) NameOf(r catalog.Reader, id string) string {
	if record := k.Get(r, id); record != nil {
		return P(record).Head().Name
	}
	return ""
}

// Using returns the objects of this kind that depend on id.
func (k *Kind[T, P]) Using(r catalog.Reader, id string) []*T { return k.By(r, "uses", id) }

// Admit decides what a CREATE of name does: it fails, is skipped with a message, or proceeds, replacing old if that is
// not nil. same tells whether an existing object has the definition asked for. Call it before slow validation, on a
// snapshot, and again in the transaction that stores the object.
func (k *Kind[T, P]) Admit(
	c *command.Context, r catalog.Reader, mode command.CreateMode, name string, same func(old *T) bool,
) (old *T, proceed bool, err error) {
	if old = k.Find(r, name); old == nil {
		return nil, true, nil
	}
	proceed, err = Exists(c, mode, k.noun, name, mode == command.IfNotExists && same(old))
	return old, proceed, err
}

// Exists decides what a CREATE does when its name is taken, by an object with the same definition or another.
func Exists(c *command.Context, mode command.CreateMode, noun, name string, same bool) (replace bool, err error) {
	switch {
	case mode == command.OrReplace:
		return true, nil
	case mode == command.CreateNew:
		return false, Taken(noun, name).WithHint("Use CREATE OR REPLACE to change it, or IF NOT EXISTS to keep it.")
	case same:
		c.Noticef(`%s "%s" already exists, skipping`, noun, name)
	default:
		c.Notice(sqlerr.New(sqlerr.Warning, `%s "%s" already exists with another definition, skipping`, noun, name).
			WithHint("Use CREATE OR REPLACE %s to change it.", strings.ToUpper(noun)))
	}
	return false, nil
}

// Store puts a new record under a new id, or in the place of old, under its id.
func (k *Kind[T, P]) Store(tx *catalog.Txn, record, old *T) {
	if old != nil {
		P(record).Head().ID = P(old).Head().ID
	} else {
		P(record).Head().ID = NextID(tx)
	}
	k.Put(tx, record)
}

// Missing is the error for a name that no object has.
func Missing(noun, name string) *sqlerr.Error {
	return sqlerr.New(sqlerr.UndefinedObject, `%s "%s" does not exist`, noun, name)
}

// Taken is the error for a name that an object has already.
func Taken(noun, name string) *sqlerr.Error {
	return sqlerr.New(sqlerr.DuplicateObject, `%s "%s" already exists`, noun, name)
}

// A Counter is the last number that was given out for one purpose.
type Counter struct {
	Name string `json:"name"`
	Last int64  `json:"last"`
}

// Counters holds every Counter.
var Counters = catalog.Durable("counters", func(c *Counter) string { return c.Name })

// Next returns a number, from 1, that the named counter has not given to a committed transaction before.
func Next(tx *catalog.Txn, name string) int64 {
	next := Counter{Name: name, Last: 1}
	if counter := Counters.Get(tx, name); counter != nil {
		next.Last += counter.Last
	}
	Counters.Put(tx, &next)
	return next.Last
}

// NextID returns an id, such as u1, that no object of any kind has ever had.
func NextID(tx *catalog.Txn) string { return "u" + strconv.FormatInt(Next(tx, "id"), 10) }
