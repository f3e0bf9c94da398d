package gate

import (
	"bytes"
	stored "encoding/json" // the catalog's encoding, which sources.Schema is tagged for
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/plumbline-db/plumbline/internal/atomicfile"
	"github.com/plumbline-db/plumbline/internal/textfile"
	"github.com/plumbline-db/plumbline/sources"
)

const baselineVersion = 1

// Baselines are schemas by the name of their source.
type Baselines = map[string]sources.Schema

type baselineFile struct {
	Version int       `json:"version"`
	Sources Baselines `json:"sources"`
}

// ReadBaselines reads a baseline file. It is strict, since a part that it skipped would go unguarded.
func ReadBaselines(path string) (Baselines, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	baselines, err := parseBaselines(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w\nHINT: Restore the file, or remove it and run with --update-baseline", path, err)
	}
	return baselines, nil
}

func parseBaselines(data []byte) (Baselines, error) {
	data, err := textfile.Decode(data)
	if err != nil || len(bytes.TrimSpace(data)) == 0 {
		return nil, err // an empty file has no baselines, which passes no check
	}
	var file baselineFile
	err = json.Unmarshal(data, &file, json.RejectUnknownMembers(true))
	switch {
	case file.Version > baselineVersion:
		return nil, fmt.Errorf("it has version %d, from a newer release; upgrade Plumbline", file.Version)
	case err != nil:
		return nil, locate(data, err)
	case file.Version != baselineVersion || file.Sources == nil:
		return nil, errors.New(`it is not a baseline file, which has "version": 1 and "sources"`)
	}
	for _, name := range slices.Sorted(maps.Keys(file.Sources)) {
		if err := validate(file.Sources[name]); err != nil {
			return nil, fmt.Errorf("source %q: %w", name, err)
		}
	}
	return file.Sources, nil
}

// locate words a decoder's error for someone who has the file open.
func locate(data []byte, err error) error {
	offset, problem := int64(0), err.Error()
	if e, isSyntax := errors.AsType[*jsontext.SyntacticError](err); isSyntax {
		offset, problem = e.ByteOffset, fmt.Sprint("it is not valid JSON: ", e.Err)
	} else if e, isMeaning := errors.AsType[*json.SemanticError](err); isMeaning {
		offset, problem = e.ByteOffset, fmt.Sprintf("%q has a value of the wrong type", e.JSONPointer.LastToken())
		if errors.Is(err, json.ErrUnknownName) {
			problem = fmt.Sprintf("a baseline has no field %q", e.JSONPointer.LastToken())
		}
	}
	line, column := textfile.Position(string(data), int(offset))
	return fmt.Errorf("line %d, column %d: %s", line, column, problem)
}

// validate finds what a bad merge leaves, and comparing takes for granted.
func validate(schema sources.Schema) error {
	if schema.Tables == nil {
		return errors.New(`"tables" is missing`)
	}
	seen := map[sources.TableName]bool{}
	for _, table := range schema.Tables {
		if table.Name == "" || seen[table.TableName] {
			return fmt.Errorf("table %q has no name, or is there twice", table.TableName)
		}
		seen[table.TableName] = true
		lists := [][]sources.Column{table.Columns}
		for _, subject := range table.Subjects {
			lists = append(lists, subject.Columns)
		}
		for _, columns := range lists {
			named := map[string]bool{}
			for _, column := range columns {
				if named[column.Name] {
					return fmt.Errorf("table %q has column %q twice", table.TableName, column.Name)
				}
				named[column.Name] = true
			}
		}
	}
	return nil
}

// WriteBaselines replaces a baseline file in one step. The same baselines always give the same bytes.
func WriteBaselines(path string, baselines Baselines) error {
	data, err := formatBaselines(baselines)
	if err != nil {
		return err
	}
	return atomicfile.Save(path, data)
}

var (
	// A listEntry is an indented object, within a list, that has no object in it: a column or a key.
	listEntry = regexp.MustCompile(`(?m)^ +\{\n(?:.*[^{}\n]\n)+? +\}`)
	lineBreak = regexp.MustCompile(`\n *`)
)

// formatBaselines gives each column one line, so that a review shows one changed line for one changed column.
func formatBaselines(baselines Baselines) ([]byte, error) {
	var text bytes.Buffer
	encoder := stored.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(baselineFile{baselineVersion, baselines})
	return listEntry.ReplaceAllFunc(text.Bytes(), func(entry []byte) []byte { return lineBreak.ReplaceAll(entry, []byte(" ")) }), err
}
