package parse

import (
	"reflect"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// decode reads the parser's JSON into the tree that its protobuf would give. The C code that writes protobuf walks
// all of a Node's hundreds of alternatives for each node, and takes several times as long as parsing itself.
// ok is false for anything unexpected.
func decode(json string) (tree *pg.ParseResult, ok bool) {
	d := decoder{rest: json}
	tree = &pg.ParseResult{}
	return tree, d.object(reflect.ValueOf(tree).Elem(), resultLayout()) && d.rest == ""
}

// A decoder reads JSON that has no white space.
type decoder struct{ rest string }

func (d *decoder) skip(c byte) bool {
	found := d.rest != "" && d.rest[0] == c
	if found {
		d.rest = d.rest[1:]
	}
	return found
}

func (d *decoder) object(message reflect.Value, fields layout) bool {
	if !d.skip('{') {
		return false
	}
	for !d.skip('}') {
		key, ok := d.quoted()
		f := fields[key]
		if !ok || f == nil || !d.skip(':') || !d.field(message.Field(f.index), f) {
			return false
		}
		d.skip(',')
	}
	return true
}

func (d *decoder) field(v reflect.Value, f *field) bool {
	if f.wrapper != nil {
		wrapper := reflect.New(f.wrapper)
		v.Set(wrapper)
		v = wrapper.Elem().Field(0)
	}
	if v.Kind() != reflect.Slice {
		return d.value(v, f)
	}
	if !d.skip('[') {
		return false
	}
	for n := 0; !d.skip(']'); n++ {
		v.Grow(1)
		if v.SetLen(n + 1); !d.value(v.Index(n), f) {
			return false
		}
		d.skip(',')
	}
	return true
}

func (d *decoder) value(v reflect.Value, f *field) bool {
	switch kind := v.Kind(); {
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return d.object(v.Elem(), f.message())
	case kind == reflect.String:
		// A copy, so that a value which is kept does not hold on to all of the JSON.
		text, ok := d.quoted()
		v.SetString(strings.Clone(text))
		return ok
	case f.enum != nil:
		name, _ := d.quoted()
		member := f.enum.ByName(protoreflect.Name(name))
		if member != nil {
			v.SetInt(int64(member.Number()))
		}
		return member != nil
	}
	return d.bare(v)
}

// bare reads a number or a boolean.
func (d *decoder) bare(v reflect.Value) bool {
	end := max(0, strings.IndexAny(d.rest, ",}]"))
	word := d.rest[:end]
	d.rest = d.rest[end:]
	if v.Kind() == reflect.Bool {
		v.SetBool(word == "true")
		return word == "true" || word == "false"
	}
	n, err := strconv.ParseInt(word, 10, 64)
	switch {
	case v.CanInt():
		v.SetInt(n)
	case v.CanUint():
		v.SetUint(uint64(n))
	default:
		return false
	}
	return err == nil
}

func (d *decoder) quoted() (text string, ok bool) {
	if d.rest == "" || d.rest[0] != '"' {
		return "", false
	}
	escaped := false
	for i := 1; i < len(d.rest); i++ {
		switch d.rest[i] {
		case '\\':
			escaped = true
			i++
		case '"':
			literal := d.rest[:i+1]
			if d.rest = d.rest[i+1:]; !escaped {
				return literal[1:i], true
			}
			text, err := strconv.Unquote(literal)
			return text, err == nil
		}
	}
	return "", false
}
