package fields

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/plumbline-db/plumbline/internal/upstream/limit"
	"github.com/plumbline-db/plumbline/sources"
)

const (
	maxColumns = 20_000  // of one subject
	maxSize    = 8 << 20 // of a subject's names, types, labels and notes, in bytes
	stepSize   = 16      // what visiting a shape counts for, so that the size bounds the time too

	// rootColumn holds the labels of a schema that is an enum as a whole.
	rootColumn = "(root)"
)

var errTooLarge = fmt.Errorf("it expands to more than %d fields or %d MiB", maxColumns, maxSize>>20)

// flatten lists a record's fields wherever it is used, except within itself. Types that each use the next twice would
// make that list exponentially long; it then lists each record's fields only where the record is first used.
func flatten(root *shape) (sources.Subject, error) {
	subject, err := newWalk(false).subject(root)
	if errors.Is(err, errTooLarge) {
		return newWalk(true).subject(root)
	}
	return subject, err
}

type walk struct {
	once    bool
	closed  map[*shape]bool // records not to expand
	inside  map[*shape]bool // shapes being spelled
	uses    map[string]int  // of each path
	columns []sources.Column
	size    int
	err     error
}

func newWalk(once bool) *walk {
	return &walk{once: once, closed: map[*shape]bool{}, inside: map[*shape]bool{}, uses: map[string]int{}}
}

// A summary is all that a type contributes to its column, down to the records within it.
type summary struct {
	labels  []string
	notes   notes
	records []nested
}

// A nested is a record within a column's type, and the tags of the union branches that lead to it.
type nested struct {
	shape *shape
	tags  string
}

// A place is where a record is used.
type place struct {
	path, id string // each empty, or ending in a dot
	depth    int
}

func (w *walk) subject(root *shape) (sources.Subject, error) {
	sum := summary{notes: notes{}}
	spelling := orNull(w.spell(root, &sum, "", 0))
	if len(sum.labels) > 0 {
		w.columns = append(w.columns, sources.Column{Name: rootColumn, Type: spelling, Labels: sortedSet(sum.labels)})
	}
	w.expand(sum.records, place{})
	return sources.Subject{Type: spelling, Annotation: sum.notes.String(), Columns: w.columns}, w.err
}

func (w *walk) expand(records []nested, at place) {
	for _, record := range records {
		if w.closed[record.shape] {
			continue
		}
		w.closed[record.shape] = true
		for _, f := range record.shape.fields {
			w.field(f, place{at.path + record.tags, at.id, at.depth + 1})
		}
		w.closed[record.shape] = w.once
	}
}

func (w *walk) field(f field, at place) {
	if !w.spend(len(at.path)+len(f.name)+len(at.id), at.depth) {
		return
	}
	sum := summary{notes: notes{}}
	w.size += sum.notes.merge(f.notes)
	spelling, nullable := w.spell(f.shape, &sum, "", at.depth)
	column := sources.Column{
		Name: w.distinct(at.path + pathElement(f.name)), Type: spelling, NotNull: f.required && !nullable,
		Labels: sortedSet(sum.labels), Annotation: sum.notes.String(),
	}
	if f.eitherMissing && !column.NotNull {
		column.NeverAbsent, column.NeverNull = f.required, !nullable
	}
	if f.id != "" {
		column.ID = at.id + f.id
	}
	w.columns = append(w.columns, column)
	w.expand(sum.records, place{column.Name + ".", column.ID + ".", at.depth})
}

// spell returns a type's spelling without its outermost null, and adds what the type holds to sum.
func (w *walk) spell(s *shape, sum *summary, tags string, depth int) (spelling string, nullable bool) {
	if !w.spend(len(s.name)+len(s.tag)+len(tags), depth) || w.inside[s] {
		return "...", false
	}
	w.inside[s] = true
	defer delete(w.inside, s)
	w.summarise(s, sum, tags)
	parts, partNullable := w.spellParts(s, sum, tags, depth+1)
	if s.record {
		sum.records = append(sum.records, nested{s, tags})
	}
	name := s.name
	if s.anonymous && w.closed[s] { // no fields will follow to tell which it is
		name += " " + s.tag
	}
	switch {
	case name == "":
		return cmp.Or(parts, "null"), s.nullable || partNullable
	case parts == "":
		return name, s.nullable
	}
	return name + "<" + orNull(parts, partNullable) + ">", s.nullable
}

func (w *walk) summarise(s *shape, sum *summary, tags string) {
	w.size += sum.notes.merge(s.notes)
	for _, label := range s.labels {
		sum.labels = append(sum.labels, tags+label)
		w.size += stepSize + len(tags) + len(label)
	}
}

// spellParts sorts a union's branches, since readers find them by type and not by position.
func (w *walk) spellParts(s *shape, sum *summary, tags string, depth int) (spelling string, nullable bool) {
	parts := slices.SortedStableFunc(slices.Values(s.parts), func(a, b *shape) int {
		return cmp.Or(cmp.Compare(a.tag, b.tag), cmp.Compare(a.name, b.name))
	})
	tagged := 0
	for _, part := range parts {
		if part.needsTag() {
			tagged++
		}
	}
	var spellings []string
	for _, part := range parts {
		partTags := tags
		if tagged > 1 && part.needsTag() {
			partTags += pathElement(cmp.Or(part.tag, part.name)) + "."
		}
		text, partNullable := w.spell(part, sum, partTags, depth)
		if nullable = nullable || partNullable; text != "null" {
			spellings = append(spellings, text)
		}
	}
	if len(parts) > 0 && len(spellings) == 0 {
		return "null", true
	}
	return strings.Join(sortedSet(spellings), " | "), nullable
}

// spend reports whether the walk may go on.
func (w *walk) spend(size, depth int) bool {
	w.size += stepSize + size
	switch {
	case w.err != nil:
	case w.size > maxSize || len(w.columns) >= maxColumns:
		w.err = errTooLarge
	case int64(depth) > limit.SchemaDepth.Load():
		w.err = fmt.Errorf("%w for --max-schema-depth", errTooDeep)
	}
	return w.err == nil
}

// distinct numbers the repeats of a path, as when an object's own fields and those of its extra members share a name.
func (w *walk) distinct(path string) string {
	if w.uses[path]++; w.uses[path] > 1 {
		return path + "#" + strconv.Itoa(w.uses[path])
	}
	return path
}

// pathElement quotes a name that would read as something else in a path.
func pathElement(name string) string {
	if name == "" || strings.ContainsAny(name, `."#`) || strings.ContainsFunc(name, unicode.IsControl) {
		return quote(name)
	}
	return name
}

func orNull(spelling string, nullable bool) string {
	if nullable && spelling != "null" {
		return spelling + " | null"
	}
	return spelling
}

func sortedSet(items []string) []string {
	slices.Sort(items)
	return slices.Compact(items)
}
