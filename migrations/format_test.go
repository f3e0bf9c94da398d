package migrations_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/server"
	"github.com/plumbline-db/plumbline/internal/store"
	"github.com/plumbline-db/plumbline/migrations"
)

// Each format has a folder in testdata, whose files never change once it is released.
const (
	fixtureFile   = "catalog.db.gz" // a store in that format
	encodingsFile = "encodings.txt" // its records, one to a line
	shapesFile    = "shapes.txt"    // every field that a record can have
	answersFile   = "answers.slt"   // what a server must answer once it has opened the store
)

// fixtureKey encrypts the fixtures' made-up secrets.
var fixtureKey = strings.Repeat("5a", 32)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func pathOf(version int, file string) string {
	return filepath.Join("testdata", fmt.Sprint("format", version), file)
}

func read(t *testing.T, version int, file string) []byte {
	t.Helper()
	content, err := os.ReadFile(pathOf(version, file))
	if err != nil {
		t.Fatalf("%v; docs/storage.md says how to add a format", err)
	}
	return content
}

func forEachFormat(t *testing.T, test func(t *testing.T, version int)) {
	for version := 1; version <= migrations.Latest(); version++ {
		t.Run(fmt.Sprint("format", version), func(t *testing.T) { test(t, version) })
	}
}

// unpack returns a data folder that holds a format's fixture.
func unpack(t *testing.T, version int) string {
	t.Helper()
	unzipped, err := gzip.NewReader(bytes.NewReader(read(t, version, fixtureFile)))
	must(t, err)
	content, err := io.ReadAll(unzipped)
	must(t, err)
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, store.FileName), content, 0o600))
	return dir
}

func open(t *testing.T, dir string) *store.Store {
	t.Helper()
	s, err := store.Open(dir, slog.New(slog.DiscardHandler))
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func collectionsOf(t *testing.T, version int) []string {
	t.Helper()
	var list []string
	note := func(collection string) error {
		list = append(list, collection)
		return nil
	}
	must(t, migrations.Apply(migrations.Tx{Create: note, Put: func(string, string, []byte) error { return nil }}, 0, version))
	return slices.Sorted(slices.Values(list))
}

// recordTypes returns the Go type that this build decodes each durable collection into.
func recordTypes(t *testing.T) map[string]reflect.Type {
	t.Helper()
	features, err := server.Declared(server.Plugins{})
	must(t, err)
	types := map[string]reflect.Type{}
	for _, c := range features.Collections {
		if get, _ := reflect.TypeOf(c).MethodByName("Get"); c.Durable() {
			types[c.Name()] = get.Type.Out(0).Elem()
		}
	}
	return types
}

func encodingsOf(t *testing.T, s catalog.Store, collections []string) string {
	t.Helper()
	var lines strings.Builder
	for _, collection := range collections {
		must(t, s.Load(collection, func(key string, value []byte) error {
			_, err := fmt.Fprintf(&lines, "%s\t%q\t%s\n", collection, key, value)
			return err
		}))
	}
	return lines.String()
}

func eachEncoding(t *testing.T, encodings string, each func(collection, key string, value []byte)) {
	t.Helper()
	for line := range strings.Lines(encodings) {
		parts := strings.SplitN(strings.TrimSuffix(line, "\n"), "\t", 3)
		key, err := strconv.Unquote(parts[1])
		must(t, err)
		each(parts[0], key, []byte(parts[2]))
	}
}

func shapesOf(types map[string]reflect.Type, collections []string) string {
	var lines []string
	for _, collection := range collections {
		lines = appendShape(lines, collection, types[collection])
	}
	return strings.Join(lines, "\n") + "\n"
}

// appendShape lists what encoding/json makes of a type. One that encodes itself is left to the golden encodings.
func appendShape(lines []string, path string, t reflect.Type) []string {
	pointer := reflect.PointerTo(t)
	_, asJSON := pointer.MethodByName("MarshalJSON")
	_, asText := pointer.MethodByName("MarshalText")
	switch kind := t.Kind(); {
	case asJSON, asText:
		return append(lines, path+" custom")
	case kind == reflect.Pointer:
		return appendShape(lines, path, t.Elem())
	case kind == reflect.Slice, kind == reflect.Array:
		return appendShape(lines, path+"[]", t.Elem())
	case kind == reflect.Map:
		return appendShape(lines, path+"{"+t.Key().Kind().String()+"}", t.Elem())
	case kind != reflect.Struct:
		return append(lines, path+" "+kind.String())
	}
	for field := range t.Fields() {
		switch tag := field.Tag.Get("json"); {
		case field.Anonymous && tag == "":
			lines = appendShape(lines, path, field.Type)
		case tag == "" && field.IsExported():
			lines = appendShape(lines, path+"."+field.Name, field.Type)
		case tag != "-" && field.IsExported():
			lines = appendShape(lines, path+"."+strings.ReplaceAll(tag, ",", "?"), field.Type)
		}
	}
	return lines
}

func TestRecordsHaveTheShapeOfTheLatestFormat(t *testing.T) {
	types, latest := recordTypes(t), migrations.Latest()
	collections := slices.Sorted(maps.Keys(types))
	if created := collectionsOf(t, latest); !slices.Equal(created, collections) {
		t.Fatalf("the migrations create %q, and the server declares %q", created, collections)
	}
	got, want := strings.Split(shapesOf(types, collections), "\n"), strings.Split(string(read(t, latest, shapesFile)), "\n")
	for _, line := range slices.Concat(got, want) {
		if slices.Contains(got, line) != slices.Contains(want, line) {
			t.Errorf("a record's shape has changed, which needs a new format: %s", line)
		}
	}
}

func TestEveryFormatHasItsFilesAndNoOtherDoes(t *testing.T) {
	folders, err := filepath.Glob("testdata/format*")
	if err != nil || len(folders) != migrations.Latest() {
		t.Errorf("%d formats, and the folders %q", migrations.Latest(), folders)
	}
	forEachFormat(t, func(t *testing.T, version int) {
		found, err := store.Verify(filepath.Join(unpack(t, version), store.FileName))
		if err != nil || found != version {
			t.Errorf("the fixture has format %d, %v", found, err)
		}
		for _, collection := range collectionsOf(t, version) {
			for _, file := range []string{encodingsFile, shapesFile} {
				if !bytes.Contains(append([]byte("\n"), read(t, version, file)...), []byte("\n"+collection)) {
					t.Errorf("%s has nothing of %s", file, collection)
				}
			}
		}
	})
}

// No step has yet rewritten a record, so today's types must read and write those of every format.
func TestGoldenEncodingsRoundTrip(t *testing.T) {
	types := recordTypes(t)
	forEachFormat(t, func(t *testing.T, version int) {
		eachEncoding(t, string(read(t, version, encodingsFile)), func(collection, key string, value []byte) {
			record := reflect.New(types[collection]).Interface()
			must(t, json.Unmarshal(value, record))
			if again, err := json.Marshal(record); err != nil || !bytes.Equal(again, value) {
				t.Errorf("%s %q:\n%s became\n%s (%v)", collection, key, value, again, err)
			}
		})
	})
}

func TestMigrationKeepsEveryRecordAndACopy(t *testing.T) {
	forEachFormat(t, func(t *testing.T, version int) {
		dir := unpack(t, version)
		if got := encodingsOf(t, open(t, dir), collectionsOf(t, migrations.Latest())); got != string(read(t, version, encodingsFile)) {
			t.Errorf("the records are now:\n%s", got)
		}
		backups, _ := filepath.Glob(filepath.Join(dir, "*.bak"))
		if len(backups) != min(migrations.Latest()-version, 1) {
			t.Fatalf("backups: %q", backups)
		}
		for _, backup := range backups {
			if found, err := store.Verify(backup); err != nil || found != version {
				t.Errorf("the copy has format %d, %v", found, err)
			}
		}
	})
}
