package store

import (
	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/migrations"
)

// Scratch returns a store that has what a new data folder has, such as the cluster default, and keeps nothing more.
func Scratch() (catalog.Store, error) {
	s := scratch{}
	return s, migrations.Apply(migrations.Tx{Create: s.create, Put: s.put}, 0, migrations.Latest())
}

// scratch holds records by collection and key.
type scratch map[string]map[string][]byte

func (s scratch) create(collection string) error {
	s[collection] = map[string][]byte{}
	return nil
}

func (s scratch) put(collection, key string, value []byte) error {
	s[collection][key] = value
	return nil
}

func (s scratch) Load(collection string, each func(key string, value []byte) error) error {
	for key, value := range s[collection] {
		if err := each(key, value); err != nil {
			return err
		}
	}
	return nil
}

func (scratch) Commit([]catalog.Write) error { return nil }
