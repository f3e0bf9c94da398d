package fields

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A jsonValue is a JSON value that remembers the order of its members. The methods take nil as an absent value.
type jsonValue struct {
	keys    []string
	members map[string]*jsonValue // not nil for an object
	items   []*jsonValue
	isArray bool
	// literal is a scalar as JSON, and text a string's content.
	literal, text string
}

func parseJSON(text string) (*jsonValue, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	value, err := decodeJSON(decoder, 0)
	if err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("more text follows the schema")
	}
	return value, nil
}

func decodeJSON(decoder *json.Decoder, depth int) (*jsonValue, error) {
	if depth > maxNesting {
		return nil, errTooDeep
	}
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case json.Delim:
		return decodeContainer(decoder, token == '[', depth+1)
	case string:
		return &jsonValue{literal: quote(token), text: token}, nil
	case nil:
		return &jsonValue{literal: "null"}, nil
	}
	return &jsonValue{literal: fmt.Sprint(token)}, nil
}

func decodeContainer(decoder *json.Decoder, isArray bool, depth int) (*jsonValue, error) {
	v := &jsonValue{isArray: isArray}
	for decoder.More() {
		item, err := decodeJSON(decoder, depth)
		if err != nil {
			return nil, err
		}
		v.items = append(v.items, item)
	}
	if _, err := decoder.Token(); err != nil || isArray {
		return v, err
	}
	v.members = make(map[string]*jsonValue, len(v.items)/2)
	for pair := range slices.Chunk(v.items, 2) {
		if v.members[pair[0].text] == nil {
			v.keys = append(v.keys, pair[0].text)
		}
		v.members[pair[0].text] = pair[1]
	}
	v.items = nil
	return v, nil
}

func (v *jsonValue) member(key string) *jsonValue {
	if v == nil {
		return nil
	}
	return v.members[key]
}

func (v *jsonValue) isObject() bool { return v != nil && v.members != nil }

func (v *jsonValue) content() string {
	if v == nil {
		return ""
	}
	return v.text
}

// list returns an array's items, or any other value alone.
func (v *jsonValue) list() []*jsonValue {
	switch {
	case v == nil:
		return nil
	case v.isArray:
		return v.items
	}
	return []*jsonValue{v}
}

// String is the value as JSON, with sorted keys.
func (v *jsonValue) String() string {
	var text strings.Builder
	v.write(&text)
	return text.String()
}

func (v *jsonValue) write(text *strings.Builder) {
	switch {
	case v.isArray:
		text.WriteByte('[')
		for i, item := range v.items {
			if i > 0 {
				text.WriteByte(',')
			}
			item.write(text)
		}
		text.WriteByte(']')
	case v.isObject():
		text.WriteByte('{')
		for i, key := range slices.Sorted(slices.Values(v.keys)) {
			if i > 0 {
				text.WriteByte(',')
			}
			text.WriteString(quote(key) + ":")
			v.members[key].write(text)
		}
		text.WriteByte('}')
	default:
		text.WriteString(v.literal)
	}
}
