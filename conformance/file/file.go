// Package file observes a topology that is described in a JSON or YAML file.
package file

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/plumbline-db/plumbline/conformance"
)

const maxSize = 1 << 30

// Kind adds CREATE TOPOLOGY ... FROM FILE.
func Kind() conformance.Kind {
	return conformance.Kind{Name: "FILE", Provider: provider{}}
}

type provider struct{}

func (provider) Observe(ctx context.Context, target conformance.Target) (*conformance.Observation, error) {
	o, err := read(ctx, target.Files, target.Path)
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("file %q: %w", target.Path, err)
	}
	return o, nil
}

func read(ctx context.Context, files fs.FS, path string) (*conformance.Observation, error) {
	// Look before opening: opening a named pipe would wait for a writer.
	before, err := fs.Stat(files, path)
	switch {
	case err != nil:
		return nil, err
	case !before.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case before.Size() > maxSize:
		return nil, errors.New("it is larger than 1 GiB")
	}
	f, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	if before, err = f.Stat(); err != nil {
		return nil, err
	}
	o, err := decode(ctx, f, path)
	if err != nil {
		return nil, err
	}
	if after, err := f.Stat(); err != nil || after.Size() != before.Size() || !after.ModTime().Equal(before.ModTime()) {
		return nil, errors.New("it changed while it was being read; write a new file and rename it into place")
	}
	if o.ObservedAt.IsZero() {
		o.ObservedAt = before.ModTime()
	}
	return o, nil
}
