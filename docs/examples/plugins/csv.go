package main

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/plumbline-db/plumbline/sources"
)

var connector = sources.Connector{
	Kind:    "FOLDER",
	Options: []sources.Option{{Name: "PATH", Required: true, Description: "A folder on the server's machine."}},
	Validate: func(_ context.Context, connection sources.Connection) error {
		_, err := os.ReadDir(connection.Options.Get("PATH"))
		return err
	},
}

var adapter = sources.Adapter{
	Kind:      "CSV",
	Connector: "FOLDER",
	Tables:    true,
	Options:   []sources.Option{{Name: "DELIMITER", Default: ",", Description: "The character between two fields."}},
	Open: func(source sources.Source) (sources.Checker, error) {
		delimiter := []rune(source.Options.Get("DELIMITER"))
		if len(delimiter) != 1 {
			return nil, errors.New("DELIMITER must be one character")
		}
		return checker{folder: source.Connection.Options.Get("PATH"), delimiter: delimiter[0]}, nil
	},
}

type checker struct {
	folder    string
	delimiter rune
}

// Check returns every file, and leaves the source's scope to the server. One file that cannot be read fails the whole
// check, since leaving it out would report it as dropped.
func (c checker) Check(ctx context.Context, _ sources.Request) (sources.Schema, error) {
	entries, err := os.ReadDir(c.folder)
	if err != nil {
		return sources.Schema{}, err
	}
	schema := sources.Schema{Positional: true}
	for _, entry := range entries {
		name, isCSV := strings.CutSuffix(entry.Name(), ".csv")
		if !isCSV || ctx.Err() != nil {
			continue
		}
		columns, err := c.header(entry.Name())
		if err != nil {
			return sources.Schema{}, fmt.Errorf("reading the header of %s: %w", entry.Name(), err)
		}
		schema.Tables = append(schema.Tables, sources.Table{TableName: sources.TableName{Name: name}, Columns: columns})
	}
	return schema, ctx.Err()
}

func (c checker) header(name string) ([]sources.Column, error) {
	file, err := os.Open(filepath.Join(c.folder, name))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	reader := csv.NewReader(file)
	reader.Comma = c.delimiter
	names, err := reader.Read()
	columns := make([]sources.Column, len(names))
	for i, name := range names {
		columns[i] = sources.Column{Name: name, Type: "text"}
	}
	return columns, err
}

func (checker) Close() error { return nil }
