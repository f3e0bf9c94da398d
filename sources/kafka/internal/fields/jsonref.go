package fields

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"strconv"
	"strings"
)

// A jsonIndex resolves $ref among a schema and its references. It never fetches anything.
type jsonIndex struct {
	documents map[string]*jsonValue     // by the reference's name, and by $id
	anchors   map[jsonAnchor]*jsonValue // by $anchor
	homes     map[*jsonValue]*jsonValue // the document of each object that has a $ref
}

type jsonAnchor struct {
	document *jsonValue
	name     string
}

func indexJSON(schema Schema) (index jsonIndex, root *jsonValue, err error) {
	index = jsonIndex{map[string]*jsonValue{}, map[jsonAnchor]*jsonValue{}, map[*jsonValue]*jsonValue{}}
	for _, reference := range schema.References {
		document, err := parseJSON(reference.Text)
		if err != nil {
			return index, nil, fmt.Errorf("reference %q: %w", reference.Name, err)
		}
		index.documents[reference.Name] = document
		index.add(document, document)
	}
	if root, err = parseJSON(schema.Text); err == nil {
		index.add(root, root)
	}
	return index, root, err
}

func (x jsonIndex) add(v, document *jsonValue) {
	id := v.member("$id").content()
	if anchor, isAnchor := strings.CutPrefix(id, "#"); isAnchor || v.member("$anchor") != nil {
		x.anchors[jsonAnchor{document, cmp.Or(v.member("$anchor").content(), anchor)}] = v
	} else if id != "" {
		x.documents[strings.TrimSuffix(id, "#")] = v
	}
	if v.member("$ref") != nil {
		x.homes[v] = document
	}
	for _, item := range v.items {
		x.add(item, document)
	}
	for _, key := range v.keys {
		x.add(v.members[key], document)
	}
}

// target returns the schema that v's $ref points to.
func (x jsonIndex) target(v *jsonValue) (*jsonValue, error) {
	ref := v.member("$ref").content()
	name, fragment, _ := strings.Cut(ref, "#")
	target := x.document(name, x.homes[v])
	if unescaped, err := url.PathUnescape(fragment); err == nil {
		fragment = unescaped
	}
	if pointer, isPointer := strings.CutPrefix(fragment, "/"); isPointer {
		target = followPointer(target, pointer)
	} else if fragment != "" {
		target = x.anchors[jsonAnchor{target, fragment}]
	}
	if target == nil {
		return nil, fmt.Errorf("$ref %q is neither in the schema nor among its references", ref)
	}
	return target, nil
}

func (x jsonIndex) document(name string, home *jsonValue) *jsonValue {
	if name == "" {
		return home
	}
	found := cmp.Or(x.documents[name], x.documents[path.Clean(name)])
	if base, err := url.Parse(home.member("$id").content()); found == nil && err == nil {
		if absolute, err := base.Parse(name); err == nil {
			return x.documents[absolute.String()]
		}
	}
	return found
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

func followPointer(v *jsonValue, pointer string) *jsonValue {
	for step := range strings.SplitSeq(pointer, "/") {
		if i, err := strconv.Atoi(step); err == nil && v != nil && i >= 0 && i < len(v.items) {
			v = v.items[i]
		} else {
			v = v.member(pointerEscapes.Replace(step))
		}
	}
	return v
}
