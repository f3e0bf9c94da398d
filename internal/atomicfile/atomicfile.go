// Package atomicfile writes files that are either whole or absent, whenever the process or the power dies.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Create makes a file that only its owner can read. It fails with fs.ErrExist rather than replace one.
// fill writes the content, to the file or by its name.
func Create(path string, fill func(*os.File) error) error { return write(path, fill, os.Link) }

// Replace is like Create, and replaces a file that exists.
func Replace(path string, fill func(*os.File) error) error { return write(path, fill, os.Rename) }

// Save writes a file that a user keeps. One that exists keeps its mode, and a link to it stays a link.
func Save(path string, data []byte) error {
	mode := fs.FileMode(0o644)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil {
		if mode = info.Mode(); !mode.IsRegular() {
			return fmt.Errorf("%s is not a regular file", path)
		}
	}
	return Replace(path, func(file *os.File) error {
		_, err := file.Write(data)
		return errors.Join(err, file.Chmod(mode))
	})
}

func write(path string, fill func(*os.File) error, publish func(from, to string) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return &fs.PathError{Op: "create", Path: path, Err: errors.Unwrap(err)} // the temporary name would only puzzle
	}
	defer func() { _ = os.Remove(file.Name()) }() // gone already after a rename
	if err := errors.Join(fill(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := publish(file.Name(), path); err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
