package fields

import (
	"cmp"
	"maps"
	"slices"
)

// A conjunction is a schema and those that it takes in through allOf and $ref. All of them hold at once.
type conjunction []*jsonValue

func (r *jsonReader) merge(v *jsonValue) conjunction {
	all, seen := conjunction{v}, map[*jsonValue]bool{v: true}
	for i := 0; i < len(all) && r.spend(len(all[i].keys)); i++ {
		more := slices.Clone(all[i].member("allOf").list())
		if all[i].member("$ref") != nil {
			target, err := r.target(all[i])
			more, r.err = append(more, target), err
		}
		for _, part := range more {
			if r.spend(1) && !seen[part] {
				all, seen[part] = append(all, part), true
			}
		}
	}
	return all
}

// first returns the keyword's value in the first schema that has it.
func (c conjunction) first(keyword string) *jsonValue {
	for _, v := range c {
		if found := v.member(keyword); found != nil {
			return found
		}
	}
	return nil
}

// joint returns a schema that asks for both a and b, of which one may be nil. It is the same for the same two, so that
// a type which contains itself stays one shape.
func (r *jsonReader) joint(a, b *jsonValue) *jsonValue {
	if a == nil || b == nil || a == b {
		return cmp.Or(a, b)
	}
	pair := [2]*jsonValue{a, b}
	if r.joints[pair] == nil {
		r.joints[pair] = &jsonValue{keys: []string{"allOf"}, members: map[string]*jsonValue{"allOf": {isArray: true, items: pair[:]}}}
		r.joints[[2]*jsonValue{b, a}] = r.joints[pair]
	}
	return r.joints[pair]
}

// jointly returns a schema that asks for all that are given under a keyword, or nil if none asks for anything.
func (r *jsonReader) jointly(all conjunction, keyword string) (joint *jsonValue) {
	for _, v := range all {
		if given := v.member(keyword); given.isObject() && len(given.keys) > 0 {
			joint = r.joint(joint, given)
		}
	}
	return joint
}

// types returns the names of the types that all of the schemas allow.
func (r *jsonReader) types(all conjunction) (names []string) {
	var allowed map[string]bool
	for _, v := range all {
		if v.member("type") == nil {
			continue
		}
		own := map[string]bool{}
		for _, name := range v.member("type").list() {
			own[name.text] = r.spend(len(name.text) / stepSize)
		}
		if allowed != nil {
			integers := own["integer"] && allowed["number"] || own["number"] && allowed["integer"]
			maps.DeleteFunc(own, func(name string, _ bool) bool { return !allowed[name] })
			if integers {
				own["integer"] = true
			}
			if len(own) == 0 {
				return []string{"nothing"}
			}
		}
		allowed = own
	}
	return slices.Sorted(maps.Keys(allowed))
}

// values returns those that every enum and const among the schemas allows.
func (r *jsonReader) values(all conjunction) (values []*jsonValue) {
	limited := false
	limit := func(to []*jsonValue) {
		texts := make(map[string]bool, len(to))
		for _, value := range to {
			if text := value.String(); r.spend(len(text) / stepSize) {
				texts[text] = true
			}
		}
		if !limited {
			values, limited = slices.Clone(to), true
		}
		values = slices.DeleteFunc(values, func(value *jsonValue) bool { return !texts[value.String()] })
	}
	for _, v := range all {
		if enum := v.member("enum"); enum != nil && r.err == nil {
			limit(enum.list())
		}
		if constant := v.member("const"); constant != nil && r.err == nil {
			limit([]*jsonValue{constant})
		}
	}
	return values
}
