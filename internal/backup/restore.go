package backup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/atomicfile"
	"github.com/plumbline-db/plumbline/internal/secrets"
	"github.com/plumbline-db/plumbline/internal/store"
)

// Restore makes a backup the catalog of a data folder that has none. The key that opens the backup's secrets must be
// in keyFile, which is then copied to the folder, or be where the server will look. Until all is checked it writes nothing.
func Restore(path, dir, keyFile string) error {
	target := filepath.Join(dir, store.FileName)
	occupied := fmt.Errorf("%s already has a catalog; restore into a new --data-dir, or move that one away", dir)
	if _, err := os.Lstat(target); err == nil {
		return occupied
	}
	saved, err := store.OpenReadOnly(path)
	if errors.Is(err, store.ErrDamaged) {
		return fmt.Errorf("%s is damaged, or is not a backup; nothing was restored", path)
	} else if err != nil {
		return err
	}
	defer func() { _ = saved.Close() }() // nothing was written
	given, err := checkKeys(saved, dir, keyFile)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if given != nil {
		if err := given.Install(dir); err != nil {
			return err
		}
	}
	err = atomicfile.Create(target, func(file *os.File) (err error) {
		if _, err = saved.WriteTo(file); err == nil {
			_, err = store.Verify(file.Name())
		}
		return err
	})
	if errors.Is(err, fs.ErrExist) {
		return occupied
	}
	return err
}

// checkKeys tries every key that the server might end up with. It returns the one in keyFile, if that is given.
func checkKeys(saved catalog.Store, dir, keyFile string) (given *secrets.Key, err error) {
	loaded, err := catalog.Open(catalog.Config{Store: saved, Collections: []catalog.Declared{secrets.Kind}})
	if err != nil {
		return nil, err
	}
	snapshot := loaded.Snapshot()
	if keyFile != "" {
		if given, err = secrets.ReadKeyFile(keyFile); err != nil {
			return nil, err
		}
		if err := given.Opens(snapshot); err != nil {
			return nil, fmt.Errorf("%s: %w; give the key of the server that was backed up", keyFile, err)
		}
	}
	switch present, err := secrets.ReadKey(dir); {
	case errors.Is(err, secrets.ErrNoKey) && given == nil && secrets.NeedKey(snapshot):
		return nil, fmt.Errorf("the backup holds secrets, and not their key; give the old server's %s with --key-file, or its content in %s",
			secrets.KeyFileName, secrets.KeyVariable)
	case errors.Is(err, secrets.ErrNoKey):
		return given, nil
	case err != nil:
		return nil, err
	default:
		if err := present.Opens(snapshot); err != nil {
			return nil, fmt.Errorf("%w; %s or %s holds another key than the server that was backed up had",
				err, secrets.KeyVariable, filepath.Join(dir, secrets.KeyFileName))
		}
		return given, nil
	}
}
