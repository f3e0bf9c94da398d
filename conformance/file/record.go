package file

import (
	"errors"
	"fmt"
	"strings"
)

// A record declares the fields of one kind of object in the file.
type record[T any] []field[T]

type field[T any] struct {
	name     string
	required bool
	read     func(cursor, *T) error
}

// fieldSet has a bit for each field of a record, by position.
type fieldSet uint32

func optional[T, V any](name string, read func(cursor) (V, error), at func(*T) *V) field[T] {
	return field[T]{name: name, read: func(c cursor, into *T) (err error) {
		*at(into), err = read(c)
		return err
	}}
}

func required[T, V any](name string, read func(cursor) (V, error), at func(*T) *V) field[T] {
	f := optional(name, read, at)
	f.required = true
	return f
}

func (r record[T]) read(c cursor, into *T) error {
	var given fieldSet
	if err := r.readFields(c, into, &given); err != nil {
		return err
	}
	return r.complete(given)
}

// readFields reads an object, adding its fields to given. A field that is null counts as left out.
func (r record[T]) readFields(c cursor, into *T, given *fieldSet) error {
	if err := expect(c, object); err != nil {
		return err
	}
	return c.object(func(name []byte) error {
		i := r.find(name)
		if i < 0 {
			return r.unknown(name)
		}
		found, err := c.shape()
		switch {
		case err != nil:
		case *given&(1<<i) != 0:
			err = errors.New("the field is given twice")
		case found == null:
			_, err = c.scalar()
		default:
			*given |= 1 << i
			err = r[i].read(c, into)
		}
		if err != nil {
			return within("."+r[i].name, err)
		}
		return nil
	})
}

func (r record[T]) complete(given fieldSet) error {
	for i, f := range r {
		if f.required && given&(1<<i) == 0 {
			return fmt.Errorf("the field %q is required", f.name)
		}
	}
	return nil
}

func (r record[T]) find(name []byte) int {
	for i := range r {
		if r[i].name == string(name) {
			return i
		}
	}
	return -1
}

func (r record[T]) unknown(name []byte) error {
	names := make([]string, len(r))
	for i, f := range r {
		names[i] = f.name
	}
	return fmt.Errorf("unknown field %.40q; the fields here are %s", name, strings.Join(names, ", "))
}
