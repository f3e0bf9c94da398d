package file

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
)

const (
	formatVersion = 1
	defaultSchema = "public"
	maxAttributes = 256
)

// A document is a file as far as it has been read.
type document struct {
	conformance.Observation
	given fieldSet
	// replicas is room that ranges' replicas are cut from, which saves a million small allocations.
	replicas []conformance.Replica
	entry    rangeEntry
}

func newDocument() *document {
	return &document{Observation: conformance.Observation{SelfHealing: true}}
}

// read adds the fields of a top-level object.
func (d *document) read(c cursor) error { return documentFields.readFields(c, d, &d.given) }

// resume lets the next read go on with a list that the last one began.
func (d *document) resume(name string) {
	if i := documentFields.find([]byte(name)); i >= 0 {
		d.given &^= 1 << i
	}
}

func (d *document) finish() (*conformance.Observation, error) {
	if err := documentFields.complete(d.given); err != nil {
		return nil, err
	}
	return &d.Observation, nil
}

var documentFields = record[document]{
	{name: "version", required: true, read: readVersion},
	optional("observed_at", readTime, func(d *document) *time.Time { return &d.ObservedAt }),
	optional("reconciled_at", readTime, func(d *document) *time.Time { return &d.ReconciledAt }),
	optional("self_healing", readBool, func(d *document) *bool { return &d.SelfHealing }),
	section("stores", readStore, func(d *document) *[]conformance.Store { return &d.Stores }),
	section("objects", readObject, func(d *document) *[]conformance.Object { return &d.Objects }),
	section("zones", readZone, func(d *document) *[]conformance.Zone { return &d.Zones }),
	section("bounds", readBounds, func(d *document) *[]conformance.Bounds { return &d.Bounds }),
	section("span_configs", readSpanConfig, func(d *document) *[]conformance.SpanConfig { return &d.SpanConfigs }),
	section("ranges", readRange, func(d *document) *[]conformance.Range { return &d.Ranges }),
}

// section declares a top-level list.
func section[V any](name string, read func(cursor, *document) (V, error), at func(*document) *[]V) field[document] {
	return field[document]{name: name, read: func(c cursor, d *document) error {
		entries := at(d)
		return readList(c, len(*entries), func() error {
			entry, err := read(c, d)
			if len(*entries) == cap(*entries) {
				*entries = slices.Grow(*entries, len(*entries)+1) // append's smaller steps would copy a long list many times
			}
			*entries = append(*entries, entry)
			return err
		})
	}}
}

func readVersion(c cursor, _ *document) error {
	version, err := readInt(c)
	if err == nil && version != formatVersion {
		err = fmt.Errorf("version %d is not known; this Plumbline reads version %d", version, formatVersion)
	}
	return err
}

var storeFields = record[conformance.Store]{
	required("id", readInt, func(s *conformance.Store) *int64 { return &s.ID }),
	required("node", readInt, func(s *conformance.Store) *int64 { return &s.Node }),
	optional("name", readText, func(s *conformance.Store) *string { return &s.Name }),
	optional("locality", readLocality, func(s *conformance.Store) *conformance.Locality { return &s.Locality }),
	optional("attrs", readAttributes, func(s *conformance.Store) *[]string { return &s.Attributes }),
	optional("live", readBool, func(s *conformance.Store) *bool { return &s.Live }),
	optional("leaving", readBool, func(s *conformance.Store) *bool { return &s.Leaving }),
}

func readStore(c cursor, _ *document) (conformance.Store, error) {
	store := conformance.Store{Live: true}
	err := storeFields.read(c, &store)
	return store, err
}

func readLocality(c cursor) (conformance.Locality, error) {
	text, err := readText(c)
	if err != nil {
		return nil, err
	}
	return conformance.ParseLocality(text)
}

func readAttributes(c cursor) (attributes []string, err error) {
	err = readList(c, 0, func() error {
		attribute, err := readText(c)
		if attributes = append(attributes, attribute); len(attributes) > maxAttributes {
			return fmt.Errorf("a store may have at most %d attributes", maxAttributes)
		}
		return err
	})
	return attributes, err
}

func nameFields[T any](needsTable bool, at func(*T) *conformance.Name) record[T] {
	table := optional("table", readText, func(t *T) *string { return &at(t).Table })
	table.required = needsTable
	return record[T]{
		optional("tenant", readText, func(t *T) *string { return &at(t).Tenant }),
		optional("database", readText, func(t *T) *string { return &at(t).Database }),
		optional("schema", readText, func(t *T) *string { return &at(t).Schema }),
		table,
		optional("index", readText, func(t *T) *string { return &at(t).Index }),
		optional("partition", readText, func(t *T) *string { return &at(t).Partition }),
	}
}

func withDefaultSchema(n conformance.Name) conformance.Name {
	if n.Table != "" {
		n.Schema = cmp.Or(n.Schema, defaultSchema)
	}
	return n
}

var objectFields = append(nameFields(true, func(o *conformance.Object) *conformance.Name { return &o.Name }),
	required("start", readKey, func(o *conformance.Object) *string { return &o.Start }),
	required("end", readKey, func(o *conformance.Object) *string { return &o.End }))

func readObject(c cursor, _ *document) (conformance.Object, error) {
	var o conformance.Object
	err := objectFields.read(c, &o)
	if o.Name = withDefaultSchema(o.Name); err == nil && o.Name.Table == "" {
		err = errors.New("the table's name is empty")
	}
	return o, err
}

// setting declares a field that goes into Settings once check has accepted it, so that an error has its place.
func setting[T any](name string, at func(*T) conformance.Settings, check func(text string) (string, error)) field[T] {
	return field[T]{name: name, read: func(c cursor, into *T) error {
		text, err := readFlow(c)
		if err == nil {
			at(into)[name], err = check(text)
		}
		return err
	}}
}

func settingFields[T any](fields zone.Fields, at func(*T) conformance.Settings) (r record[T]) {
	for f := range fields.All() {
		r = append(r, setting(f.String(), at, func(text string) (string, error) {
			if f.IsNumber() {
				text = wholeNumber(text)
			}
			return text, new(zone.Zone).Assign(f, text)
		}))
	}
	return r
}

var zoneFields = slices.Concat(
	nameFields(false, func(z *conformance.Zone) *conformance.Name { return &z.Name }),
	settingFields(zone.AllFields, func(z *conformance.Zone) conformance.Settings { return z.Settings }))

func readZone(c cursor, _ *document) (conformance.Zone, error) {
	z := conformance.Zone{Settings: conformance.Settings{}}
	err := zoneFields.read(c, &z)
	z.Name = withDefaultSchema(z.Name)
	return z, err
}

var boundsFields = func() record[conformance.Bounds] {
	r := record[conformance.Bounds]{optional("tenant", readText, func(b *conformance.Bounds) *string { return &b.Tenant })}
	for _, name := range zone.BoundNames() {
		r = append(r, setting(name, func(b *conformance.Bounds) conformance.Settings { return b.Settings }, func(text string) (string, error) {
			_, err := zone.ParseBounds(conformance.Settings{name: text})
			return text, err
		}))
	}
	return r
}()

func readBounds(c cursor, _ *document) (conformance.Bounds, error) {
	b := conformance.Bounds{Settings: conformance.Settings{}}
	err := boundsFields.read(c, &b)
	return b, err
}

var spanConfigFields = slices.Concat(
	record[conformance.SpanConfig]{
		required("start", readKey, func(s *conformance.SpanConfig) *string { return &s.Start }),
		required("end", readKey, func(s *conformance.SpanConfig) *string { return &s.End }),
	},
	settingFields(zone.Native, func(s *conformance.SpanConfig) conformance.Settings { return s.Settings }))

func readSpanConfig(c cursor, _ *document) (conformance.SpanConfig, error) {
	s := conformance.SpanConfig{Settings: conformance.Settings{}}
	err := spanConfigFields.read(c, &s)
	return s, err
}
