// Package files confines what statements can read to one folder, and keeps the data folder out of it.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Why a file is refused.
var (
	errOutside    = errors.New("it is outside --files-dir")
	errDataFolder = errors.New("it is in the data folder, which statements may not read")
	errNotRegular = errors.New("it is not a regular file")
)

// A Folder is an fs.FS of regular files. A name is relative to the folder, or an absolute path within it.
// It opens the folder anew each time, so the folder itself may be replaced.
type Folder struct{ dir, dataDir string }

// NewFolder fails unless both folders exist. dataDir is "" where there is none.
func NewFolder(dir, dataDir string) (*Folder, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("--files-dir %s is not a folder", dir)
	}
	if dataDir != "" {
		dataDir, err = realPath(dataDir)
	}
	return &Folder{dir, dataDir}, err
}

// Open implements fs.FS.
func (f *Folder) Open(name string) (fs.File, error) {
	file, err := f.open(name)
	if err != nil {
		if pathError := (*fs.PathError)(nil); errors.As(err, &pathError) {
			err = pathError.Err
		}
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return file, nil
}

func (f *Folder) open(name string) (*os.File, error) {
	if relative, err := filepath.Rel(f.dir, name); err == nil { // only an absolute name is relative to f.dir
		name = relative
	}
	if !filepath.IsLocal(name) {
		return nil, errOutside
	}
	root, err := os.OpenRoot(f.dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	// Without O_NONBLOCK, opening a named pipe would wait for a writer.
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if err := f.admit(name, file); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// admit compares the open file itself with the data folder's, which no link or rename can get round.
func (f *Folder) admit(name string, file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errNotRegular
	}
	if f.dataDir == "" {
		return nil
	}
	if path, err := realPath(filepath.Join(f.dir, name)); err == nil {
		if relative, err := filepath.Rel(f.dataDir, path); err == nil && filepath.IsLocal(relative) {
			return errDataFolder
		}
	}
	entries, err := os.ReadDir(f.dataDir)
	for _, entry := range entries {
		if kept, err := os.Stat(filepath.Join(f.dataDir, entry.Name())); err == nil && os.SameFile(info, kept) {
			return errDataFolder
		}
	}
	return err
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}
