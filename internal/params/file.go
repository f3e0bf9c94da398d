package params

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/params/rules"
)

const (
	maxFileSize = 16 << 20
	// settleTime is how long new content must hold still. Half of a YAML file can be valid, and would prune the rest.
	settleTime = 50 * time.Millisecond
)

// A fileSource opens its path anew each time and goes by the content alone, so it does not matter how the file is
// replaced: in place, by a rename, or by a swap of a symbolic link above it.
type fileSource struct {
	path string

	// The last content that was parsed, and what came of it.
	content []byte
	reading reading
	err     error
}

// An invalidFile exists and has something in it, and is no rules file.
type invalidFile struct{ error }

func isInvalid(err error) bool { return errors.As(err, &invalidFile{}) }

func (f *fileSource) String() string { return f.path }

func (f *fileSource) read(ctx context.Context, _ *catalog.Snapshot) (reading, error) {
	content, err := f.load()
	if err != nil {
		return reading{}, err
	}
	if f.content != nil && bytes.Equal(content, f.content) {
		return f.reading, f.err
	}
	select {
	case <-ctx.Done():
	case <-time.After(settleTime):
	}
	if again, err := f.load(); err != nil || !bytes.Equal(again, content) {
		return reading{}, fmt.Errorf("%s is being written", f.path)
	}
	f.content = content
	f.reading, f.err = f.parse(content)
	return f.reading, f.err
}

func (f *fileSource) load() ([]byte, error) {
	if info, err := os.Stat(f.path); err == nil && !info.Mode().IsRegular() { // opening a pipe would hang
		return nil, invalidFile{fmt.Errorf("%s is not a regular file", f.path)}
	}
	file, err := os.Open(f.path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if len(content) > maxFileSize {
		return nil, invalidFile{fmt.Errorf("%s is larger than %d MiB", f.path, maxFileSize>>20)}
	}
	return content, err
}

func (f *fileSource) parse(content []byte) (reading, error) {
	file, err := rules.Parse(content)
	if err != nil {
		err = fmt.Errorf("%s: %w", f.path, err)
		if !errors.Is(err, rules.ErrBlank) {
			err = invalidFile{err}
		}
		return reading{}, err
	}
	return reading{rulings: map[string]*ruling{environmentKey: {environmentKey, file.Globals, file.Rules}}}, nil
}
