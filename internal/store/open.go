package store

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/plumbline-db/plumbline/internal/atomicfile"
	"github.com/plumbline-db/plumbline/migrations"
)

// FileName is the catalog's file in a data folder.
const FileName = "catalog.db"

// Open opens the store of a data folder, in the latest format. It creates a missing one, and migrates an older one
// after copying it. One that is in use, newer or damaged is refused and left untouched.
func Open(dir string, log *slog.Logger) (*Store, error) {
	path := filepath.Join(dir, FileName)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("creating the data folder: %w", err)
	}
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		if err := Create(path, migrations.Latest(), nil); err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, fmt.Errorf("creating %s: %w", path, err)
		}
		log.Info("created a new catalog", "file", path)
	}
	version, err := Verify(path)
	if err != nil {
		return nil, err
	}
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{Timeout: lockWait})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, inUse(path)
	} else if err != nil {
		return nil, fmt.Errorf("opening %s: %w", path, err)
	}
	s := &Store{db}
	if version < migrations.Latest() {
		if err := s.migrate(version, log); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	return s, nil
}

// OpenReadOnly verifies a catalog file of any known format, and opens it for Load and WriteTo. No server can open the
// file until Close.
func OpenReadOnly(path string) (*Store, error) {
	if _, err := Verify(path); err != nil {
		return nil, err
	}
	db, err := bbolt.Open(path, 0, &bbolt.Options{ReadOnly: true, Timeout: lockWait})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, inUse(path)
	} else if err != nil {
		return nil, fmt.Errorf("opening %s: %w", path, err)
	}
	return &Store{db}, nil
}

// Create makes a catalog file of the given format, whole or not at all. fill, if not nil, adds records.
func Create(path string, version int, fill func(migrations.Tx) error) error {
	return atomicfile.Create(path, func(file *os.File) error {
		db, err := bbolt.Open(file.Name(), 0o600, nil)
		if err != nil {
			return err
		}
		err = update(db, func(w *writer) error {
			if err := w.migrate(version); err != nil || fill == nil {
				return err
			}
			return fill(w.migration())
		})
		return errors.Join(err, db.Close())
	})
}

// migrate is one transaction, so a kill leaves the old format or the new, and the next start goes on from there.
func (s *Store) migrate(from int, log *slog.Logger) error {
	backup := fmt.Sprintf("%s.format%d.bak", s.db.Path(), from)
	err := atomicfile.Replace(backup, func(file *os.File) error {
		_, err := s.WriteTo(file)
		return err
	})
	if err != nil {
		return fmt.Errorf("copying the catalog before its migration: %w", err)
	}
	if err := update(s.db, func(w *writer) error { return w.migrate(migrations.Latest()) }); err != nil {
		return err
	}
	log.Info("migrated the catalog", "from", from, "to", migrations.Latest(), "backup", backup)
	return nil
}

// applyMigrations is a variable so that a test can die in the middle.
var applyMigrations = migrations.Apply

func (w *writer) migrate(to int) error {
	from := w.version
	w.version = to
	return applyMigrations(w.migration(), from, to)
}

func (w *writer) migration() migrations.Tx { return migrations.Tx{Create: w.Create, Put: w.Put} }
