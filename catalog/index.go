package catalog

import (
	"encoding/binary"

	"github.com/hashicorp/go-memdb"
)

// keyIndex is go-memdb's name for the primary key.
const keyIndex = "id"

func (c *Collection[T]) schema() *memdb.TableSchema {
	indexes := map[string]*memdb.IndexSchema{
		keyIndex: {Name: keyIndex, Unique: true, Indexer: keyIndexer[T](c.key)},
	}
	for _, index := range c.indexes {
		indexes[index.Name] = &memdb.IndexSchema{Name: index.Name, AllowMissing: true, Indexer: valueIndexer[T](index.Values)}
	}
	return &memdb.TableSchema{Name: c.name, Indexes: indexes}
}

// keyIndexer puts a byte before each key, because go-memdb reads an empty key as "any".
type keyIndexer[T any] func(*T) string

func (key keyIndexer[T]) FromObject(record any) (bool, []byte, error) {
	return true, []byte("k" + key(record.(*T))), nil
}

func (keyIndexer[T]) FromArgs(args ...any) ([]byte, error) {
	return []byte("k" + args[0].(string)), nil
}

func (key keyIndexer[T]) PrefixFromArgs(args ...any) ([]byte, error) { return key.FromArgs(args...) }

// valueIndexer puts each value's length before it, because go-memdb matches such values by prefix.
type valueIndexer[T any] func(*T) []string

func (values valueIndexer[T]) FromObject(record any) (bool, [][]byte, error) {
	var entries [][]byte
	for _, value := range values(record.(*T)) {
		entries = append(entries, withLength(value))
	}
	return len(entries) > 0, entries, nil
}

func (valueIndexer[T]) FromArgs(args ...any) ([]byte, error) {
	return withLength(args[0].(string)), nil
}

func withLength(value string) []byte {
	return append(binary.AppendUvarint(nil, uint64(len(value))), value...)
}
