package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/plumbline-db/plumbline/migrations"
)

// Why a file is refused.
var (
	ErrInUse   = errors.New("in use by another server")
	ErrNewer   = errors.New("written by a newer release")
	ErrDamaged = errors.New("damaged")
)

// lockWait covers a server that has just been killed, and whose lock the kernel has yet to release.
const lockWait = time.Second

// Verify reads all of a catalog file without changing it, and returns its format.
func Verify(path string) (version int, err error) {
	// bbolt maps the file and trusts it, so damage shows as a fault or a panic.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	var file *os.File
	defer func() {
		if recover() != nil {
			_ = file.Close()
			err = damaged(path, errors.New("its pages cannot be read"))
		}
	}()
	if info, err := os.Stat(path); err == nil && info.Size() == 0 {
		return 0, damaged(path, errors.New("it is empty"))
	}
	db, err := bbolt.Open(path, 0, &bbolt.Options{
		ReadOnly: true, PreLoadFreelist: true, Timeout: lockWait,
		OpenFile: func(name string, flag int, mode fs.FileMode) (_ *os.File, err error) {
			file, err = os.OpenFile(name, flag, mode)
			return file, err
		},
	})
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return 0, inUse(path)
	case file == nil:
		return 0, err
	case err != nil:
		return 0, damaged(path, err)
	}
	defer func() { _ = db.Close() }() // nothing was written
	err = db.View(func(tx *bbolt.Tx) error {
		version, err = verify(path, file, tx)
		return err
	})
	return version, err
}

func verify(path string, file *os.File, tx *bbolt.Tx) (int, error) {
	if info, err := file.Stat(); err == nil && info.Size() < tx.Size() {
		return 0, damaged(path, fmt.Errorf("it has %d of its %d bytes", info.Size(), tx.Size()))
	}
	if err := checkShape(file, tx); err != nil {
		return 0, damaged(path, err)
	}
	h, found := readHeader(tx)
	switch {
	case !found:
		return 0, damaged(path, errors.New("it is not a Plumbline catalog"))
	case h.version > migrations.Latest():
		return 0, fmt.Errorf("%s was %w: it has catalog format %d, and this one reads up to %d; upgrade Plumbline",
			path, ErrNewer, h.version, migrations.Latest())
	case sumRecords(tx) != h.digest:
		return 0, damaged(path, errors.New("its records do not match their checksum"))
	}
	if err := checkUse(tx); err != nil {
		return 0, damaged(path, err)
	}
	return h.version, nil
}

// sumRecords looks each key up again, so that the keys of branch pages are read too.
func sumRecords(tx *bbolt.Tx) (sum uint64) {
	collections := tx.Cursor()
	for name, _ := collections.First(); name != nil; name, _ = collections.Next() {
		if bytes.Equal(name, headerBucket) {
			continue
		}
		bucket := tx.Bucket(name)
		records := bucket.Cursor()
		for key, _ := records.First(); key != nil; key, _ = records.Next() {
			sum += digestOf(name, key, bucket.Get(key))
		}
	}
	return sum
}

func inUse(path string) error {
	return fmt.Errorf("%s is %w; stop that one, or give another --data-dir", path, ErrInUse)
}

func damaged(path string, why error) error {
	return fmt.Errorf("%s is %w (%w); it was left untouched: restore a backup into a new data folder", path, ErrDamaged, why)
}
