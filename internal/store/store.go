// Package store keeps the durable catalog in one bbolt file: a bucket per collection, and a bucket that holds the
// format's version and a digest of all records.
package store

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"syscall"

	"go.etcd.io/bbolt"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A Store implements catalog.Store. It holds the file's lock until Close.
type Store struct{ db *bbolt.DB }

// Close releases the file.
func (s *Store) Close() error { return s.db.Close() }

// Load implements catalog.Store.
func (s *Store) Load(collection string, each func(key string, value []byte) error) error {
	return s.db.View(func(tx *bbolt.Tx) error {
		bucket, err := bucketOf(tx, collection)
		if err != nil {
			return err
		}
		return bucket.ForEach(func(key, value []byte) error { return each(string(key), value) })
	})
}

// Commit implements catalog.Store.
func (s *Store) Commit(writes []catalog.Write) error {
	// bbolt splits pages only at the commit, so many keys in any other order would take quadratic time.
	writes = slices.SortedStableFunc(slices.Values(writes), func(a, b catalog.Write) int { return strings.Compare(a.Key, b.Key) })
	err := update(s.db, func(w *writer) error {
		for _, write := range writes {
			if err := w.Put(write.Collection, write.Key, write.Value); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		return nil
	}
	code := sqlerr.IOError
	if lacksRoom(err) {
		code = sqlerr.DiskFull
	}
	return sqlerr.New(code, "could not write the catalog: %v", err).
		WithHint("Check the space and the health of the data folder's disk, and try again.")
}

// lacksRoom goes by the text, which is all that bbolt keeps of an error in growing the file.
func lacksRoom(err error) bool {
	return slices.ContainsFunc([]syscall.Errno{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG}, func(cause syscall.Errno) bool {
		return strings.HasSuffix(err.Error(), cause.Error())
	})
}

// WriteTo copies the store as of one commit. Commits go on meanwhile, except one that has to grow the file's mapping,
// which waits: give it a quick writer.
func (s *Store) WriteTo(w io.Writer) (n int64, err error) {
	err = s.db.View(func(tx *bbolt.Tx) error {
		n, err = tx.WriteTo(w)
		return err
	})
	return n, err
}

func bucketOf(tx *bbolt.Tx, collection string) (*bbolt.Bucket, error) {
	if bucket := tx.Bucket([]byte(collection)); bucket != nil {
		return bucket, nil
	}
	return nil, fmt.Errorf("the catalog format has no collection %s", collection)
}

// A writer changes records and keeps the header's digest in step.
type writer struct {
	tx *bbolt.Tx
	header
}

func update(db *bbolt.DB, change func(*writer) error) error {
	return db.Update(func(tx *bbolt.Tx) error {
		w := &writer{tx: tx}
		w.header, _ = readHeader(tx) // a new file has none
		if err := change(w); err != nil {
			return err
		}
		return w.write(tx)
	})
}

func (w *writer) Create(collection string) error {
	_, err := w.tx.CreateBucket([]byte(collection))
	return err
}

// Put deletes the record when value is nil.
func (w *writer) Put(collection, key string, value []byte) error {
	bucket, err := bucketOf(w.tx, collection)
	if err != nil {
		return err
	}
	name, k := []byte(collection), []byte(key)
	if old := bucket.Get(k); old != nil {
		w.digest -= digestOf(name, k, old)
	}
	if value == nil {
		return bucket.Delete(k)
	}
	w.digest += digestOf(name, k, value)
	return bucket.Put(k, value)
}
