package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/plumbline-db/plumbline/internal/atomicfile"
	"github.com/plumbline-db/plumbline/internal/store"
)

// lockAttempts is how often Save waits a second for a server that has the lock and no socket: one that starts or stops.
const lockAttempts = 15

// Save writes a verified copy of a data folder's catalog to path, whether or not a server runs on the folder. The file is
// whole or absent, and replaces only an earlier backup.
func Save(ctx context.Context, dir, path string) (size int64, err error) {
	if _, err := os.Stat(filepath.Join(dir, store.FileName)); errors.Is(err, fs.ErrNotExist) {
		return 0, fmt.Errorf("there is no catalog in %s; give the server's --data-dir", dir)
	} else if err != nil {
		return 0, err
	}
	if err := checkTarget(dir, path); err != nil {
		return 0, err
	}
	err = atomicfile.Replace(path, func(file *os.File) (err error) {
		if size, err = fetch(ctx, dir, file); err != nil {
			return err
		}
		if _, err = store.Verify(file.Name()); errors.Is(err, store.ErrDamaged) {
			return errors.New("the copy was cut short or damaged; see the server's log, and try again")
		}
		return err
	})
	if err != nil {
		return 0, fmt.Errorf("%s was not written: %w", path, err)
	}
	return size, nil
}

// checkTarget keeps a slip of the hand from replacing the catalog, the key or any other file.
func checkTarget(dir, path string) error {
	folder, err := os.Stat(filepath.Dir(path))
	if err != nil {
		return err
	}
	if data, err := os.Stat(dir); err == nil && os.SameFile(data, folder) {
		return fmt.Errorf("%s is in the data folder; write the backup elsewhere", path)
	}
	switch info, err := os.Lstat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.Mode().IsRegular() && (info.Size() == 0 || isCatalog(path)):
		return nil
	}
	return fmt.Errorf("%s exists, and is not a backup; remove it, or give another name", path)
}

func isCatalog(path string) bool {
	_, err := store.Verify(path)
	return err == nil
}

func fetch(ctx context.Context, dir string, to io.Writer) (int64, error) {
	for attempt := 1; ; attempt++ {
		conn, unreachable := dial(ctx, dir)
		if unreachable == nil {
			defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
			size, err := io.Copy(to, conn)
			return size, errors.Join(err, conn.Close())
		}
		stopped, err := store.OpenReadOnly(filepath.Join(dir, store.FileName))
		switch {
		case err == nil:
			size, err := stopped.WriteTo(to)
			return size, errors.Join(err, stopped.Close())
		case !errors.Is(err, store.ErrInUse):
			return 0, err
		case attempt == lockAttempts || ctx.Err() != nil:
			return 0, fmt.Errorf("a server runs on %s, and cannot be reached: %w", dir, unreachable)
		}
	}
}
