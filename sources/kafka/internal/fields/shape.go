package fields

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A shape is a type in any of the formats. A type that is used twice is one shape.
type shape struct {
	// name is how the type is spelled, without its parts: "long", "array", "record shop.Order". A union has none.
	name string
	// tag tells a union's branch from the others in a path. Where name does not show which definition this is, tag does.
	tag string
	// anonymous says that name does not show it.
	anonymous bool
	// parts are a union's branches other than null, or the type of a collection's elements.
	parts    []*shape
	nullable bool
	// record says that the type has fields, even if none yet.
	record bool
	fields []field
	labels []string
	notes  notes
}

// A field is a member of a record.
type field struct {
	name string
	// id is its identity within the record, where the format has one.
	id       string
	shape    *shape
	required bool
	// eitherMissing says that the format has two ways to give no value: to leave the field out, and null.
	eitherMissing bool
	notes         notes
}

// needsTag reports whether what the shape holds could be confused with what another branch holds.
func (s *shape) needsTag() bool {
	return s.record || len(s.parts) > 0 || len(s.labels) > 0 && s.tag != ""
}

// notes are documentation and properties, each value as JSON text in a stable form.
type notes map[string]string

// setText notes a string, unless it is empty.
func (n notes) setText(key, text string) {
	if text != "" {
		n[key] = quote(text)
	}
}

// merge keeps both values of a key that a field and its type share, and returns the size of what it added.
func (n notes) merge(other notes) (size int) {
	for _, key := range slices.Sorted(maps.Keys(other)) {
		free := key
		if n[key] != "" {
			free += "#" + strconv.Itoa(len(n))
		}
		n[free] = other[key]
		size += len(free) + len(other[key])
	}
	return size
}

// String is a JSON object with sorted keys, or empty.
func (n notes) String() string {
	if len(n) == 0 {
		return ""
	}
	members := make([]string, 0, len(n))
	for _, key := range slices.Sorted(maps.Keys(n)) {
		members = append(members, quote(key)+": "+n[key])
	}
	return "{" + strings.Join(members, ", ") + "}"
}

func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}
