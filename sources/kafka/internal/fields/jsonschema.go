package fields

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

var (
	// typeKeywords make up a schema's shape. Every other keyword, such as a bound or a pattern, is a note.
	typeKeywords = []string{
		"type", "format", "connect.type", "enum", "const", "properties", "required", "items", "prefixItems",
		"additionalProperties", "patternProperties", "allOf", "anyOf", "oneOf", "then", "else",
	}
	// plumbingKeywords only organise the text.
	plumbingKeywords = []string{"$ref", "$id", "$anchor", "$schema", "$defs", "definitions"}
)

type jsonReader struct {
	jsonIndex
	shapes map[*jsonValue]*shape
	joints map[[2]*jsonValue]*jsonValue
	depth  int
	size   int // of what was merged, which allOf can make quadratic in the text's
	err    error
}

func readJSONSchema(schema Schema) (*shape, error) {
	index, root, err := indexJSON(schema)
	if err != nil {
		return nil, err
	}
	r := &jsonReader{jsonIndex: index, shapes: map[*jsonValue]*shape{}, joints: map[[2]*jsonValue]*jsonValue{}}
	return r.shape(root), r.err
}

func (r *jsonReader) shape(v *jsonValue) *shape {
	if s := r.shapes[v]; s != nil {
		return s
	}
	s := &shape{notes: notes{}}
	r.shapes[v] = s
	r.depth++
	defer func() { r.depth-- }()
	switch {
	case r.err != nil:
	case r.depth > maxNesting:
		r.err = errTooDeep
	case v.literal == "true":
		s.name = "any"
	case v.literal == "false":
		s.name = "nothing"
	case !v.isObject():
		r.err = fmt.Errorf("%.40s is not a schema", v)
	case v.member("$ref") != nil && !slices.ContainsFunc(v.keys, isTypeKeyword):
		r.alias(s, v)
	default:
		r.fill(s, r.merge(v))
	}
	return s
}

func isTypeKeyword(key string) bool { return slices.Contains(typeKeywords, key) }

// alias makes s a union of one, so that the definition stays one shape however many use it.
func (r *jsonReader) alias(s *shape, v *jsonValue) {
	target, err := r.target(v)
	if err != nil {
		r.err = err
		return
	}
	s.tag = strings.TrimSuffix(path.Base(v.member("$ref").content()), ".json")
	r.note(s, conjunction{v})
	s.parts = []*shape{r.shape(target)}
}

func (r *jsonReader) spend(steps int) bool {
	if r.size += stepSize * (1 + steps); r.err == nil && r.size > 4*maxSize {
		r.err = errTooLarge
	}
	return r.err == nil
}

func (r *jsonReader) fill(s *shape, all conjunction) {
	s.tag = all.first("title").content()
	r.note(s, all)
	r.labels(s, all)
	r.properties(s, all)
	items := r.elements(s, all)
	branches := r.branches(s, all)
	var types []string
	for _, name := range r.types(all) {
		if name == "null" {
			s.nullable = true
		} else {
			types = append(types, name)
		}
	}
	switch s.name = strings.Join(types, " | "); {
	case s.name != "":
	case s.record:
		s.name = "object"
	case items:
		s.name = "array"
	case len(s.labels) > 0:
		s.name = "enum"
	case !branches && !s.nullable:
		s.name = "any"
	}
	if format := cmp.Or(all.first("format").content(), all.first("connect.type").content()); format != "" && s.name != "" {
		s.name = format + " as " + s.name
		r.spend(len(format) / stepSize)
	}
}

func (r *jsonReader) note(s *shape, all conjunction) {
	for _, v := range all {
		for _, key := range v.keys {
			isClosed := key == "additionalProperties" && v.members[key].literal == "false"
			if r.err == nil && (isClosed || !isTypeKeyword(key) && !slices.Contains(plumbingKeywords, key)) {
				r.spend(s.notes.merge(notes{key: v.members[key].String()}) / stepSize)
			}
		}
	}
}

func (r *jsonReader) labels(s *shape, all conjunction) {
	for _, value := range r.values(all) {
		if value.literal == "null" {
			s.nullable = true
		} else if label := cmp.Or(value.text, value.String()); r.spend(len(label) / stepSize) {
			s.labels = append(s.labels, label)
		}
	}
}

// properties adds the fields: one for each property, "/pattern/" for each pattern of properties, and "(then)" and
// "(else)" for what holds under a condition.
func (r *jsonReader) properties(s *shape, all conjunction) {
	var names []string
	required, schemas := map[string]bool{}, map[string]*jsonValue{}
	describe := func(name string, schema *jsonValue) {
		if schemas[name] == nil {
			names = append(names, name)
		}
		schemas[name] = r.joint(schemas[name], schema)
	}
	describeEach := func(listed *jsonValue, delimiter string) {
		if listed.isObject() && r.spend(len(listed.keys)) {
			s.record = true
			for _, name := range listed.keys {
				describe(delimiter+name+delimiter, listed.members[name])
			}
		}
	}
	for _, v := range all {
		if listed := v.member("required").list(); r.spend(len(listed)) {
			for _, name := range listed {
				required[name.text] = true
			}
		}
		describeEach(v.member("properties"), "")
		describeEach(v.member("patternProperties"), "/")
	}
	for _, name := range names {
		s.fields = append(s.fields, field{name: name, shape: r.shape(schemas[name]), required: required[name], eitherMissing: true})
	}
	for _, v := range all {
		for _, keyword := range []string{"then", "else"} {
			if outcome := v.member(keyword); outcome != nil && r.spend(1) {
				s.record, s.fields = true, append(s.fields, field{name: "(" + keyword + ")", shape: r.shape(outcome)})
			}
		}
	}
}

// elements adds the types of an array's items and of an object's other members, and reports whether there are items.
func (r *jsonReader) elements(s *shape, all conjunction) bool {
	prefix, rest := all.first("prefixItems"), all.first("items")
	if rest != nil && rest.isArray { // how drafts before 2020 write a tuple
		prefix, rest = rest, nil
	}
	if items := prefix.list(); len(items) > 0 && r.spend(len(items)) {
		tuple := &shape{name: "tuple", record: true}
		for i, item := range items {
			tuple.fields = append(tuple.fields, field{name: strconv.Itoa(i), shape: r.shape(item), required: true})
		}
		s.parts = append(s.parts, tuple)
	}
	for _, v := range []*jsonValue{r.jointly(all, "items"), r.jointly(all, "additionalProperties")} {
		if v != nil {
			s.parts = append(s.parts, r.shape(v))
		}
	}
	return prefix != nil || rest != nil
}

// branches adds those of oneOf and anyOf, and reports whether there are any. A branch with no title goes by its number
// among those that have none.
func (r *jsonReader) branches(s *shape, all conjunction) bool {
	before, untitled := len(s.parts), 0
	for _, v := range all {
		for _, item := range slices.Concat(v.member("oneOf").list(), v.member("anyOf").list()) {
			if !r.spend(1) {
				return false
			}
			branch := r.shape(item)
			if branch.tag == "" && branch.record {
				untitled++
				branch.tag = strconv.Itoa(untitled)
			}
			s.parts = append(s.parts, branch)
		}
	}
	return len(s.parts) > before
}
