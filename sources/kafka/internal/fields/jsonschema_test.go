package fields_test

import (
	"testing"

	"github.com/plumbline-db/plumbline/sources/kafka/internal/fields"
)

var jsonOrder = fields.Schema{
	Format: "JSON",
	Text: `{"$id": "https://shop.test/order.json", "type": "object", "required": ["id", "ship"], "properties": {
		"id": {"type": "integer"}, "note": {"type": "string", "maxLength": 10},
		"at": {"type": "string", "format": "date-time"},
		"state": {"type": "string", "enum": ["new", "paid"]},
		"ship": {"$ref": "geo.json#/$defs/address"},
		"lines": {"type": "array", "items": {"$ref": "#/definitions/line"}},
		"paid": {"oneOf": [{"type": "null"}, {"title": "card", "properties": {"last": {"type": "integer"}}}, {"properties": {"last": {"type": "number"}}}]},
		"rates": {"type": "object", "additionalProperties": {"type": "number"}},
		"point": {"prefixItems": [{"type": "boolean"}]},
		"a.b": true,
		"parent": {"$ref": "#"}},
		"definitions": {"line": {"allOf": [{"$ref": "#sku"}, {"properties": {"count": {"type": "integer"}}, "required": ["sku"]}]},
			"item": {"$anchor": "sku", "properties": {"sku": {"type": "string"}}}}}`,
	References: []fields.Document{{
		Name: "https://shop.test/geo.json",
		Text: `{"$defs": {"address": {"type": "object", "properties": {"city": {"$ref": "#/$defs/name"}}}, "name": {"type": ["string"]}}}`,
	}},
}

func TestJSONSchemaColumns(t *testing.T) {
	expectColumns(t, jsonOrder, `json object
id: integer!
note: string
at: date-time as string
state: string ["new" "paid"]
ship: object!
ship.city: string
lines: array<object>
lines.count: integer
lines.sku: string!
paid: object
paid.1.last: number
paid.card.last: integer
rates: object<number>
point: array<tuple>
point.0: boolean!
"a.b": any
parent: object`)
	expectColumns(t, fields.Schema{Format: "JSON", Text: `{"type": "array", "items": {"$ref": "#"}}`}, "json array<...>")
	expectColumns(t, fields.Schema{Format: "JSON", Text: `{"$ref": "#"}`}, "json ...")
}

func TestJSONSchemaChanges(t *testing.T) {
	const id, note = `"id": {"type": "integer"}`, `"note": {"type": "string", "maxLength": 10}`
	runEdits(t, jsonOrder, []edit{
		{"members reordered", id + ", " + note, note + ", " + id, ""},
		{"a definition written out", `{"$ref": "#/$defs/name"}`, `{"type": "string"}`, ""},
		{"property added", id, id + `, "x": {}`, "column_added x additive"},
		{"property dropped", note + ",", "", "column_dropped note breaking"},
		{"property renamed", `"note"`, `"zemo"`, "column_renamed note breaking"},
		{"retyped", id, `"id": {"type": "number"}`, "type_changed id breaking"},
		{"format", "date-time", "date", "type_changed at breaking"},
		{"no longer required", `["id", "ship"]`, `["ship"]`, "nullability_changed id breaking"},
		{"now required", `["id", "ship"]`, `["id", "ship", "at"]`, "nullability_changed at additive"},
		{"may be null", id, `"id": {"type": ["null", "integer"]}`, "nullability_changed id breaking"},
		{"may be null, by a union", id, `"id": {"anyOf": [{"type": "null"}, {"type": "integer"}]}`, "nullability_changed id breaking"},
		{"value added", `"new", "paid"`, `"new", "held", "paid"`, "enum_changed state additive"},
		{"value removed", `"new", "paid"`, `"new"`, "enum_changed state breaking"},
		{"within allOf", `"count": {"type": "integer"}`, `"count": {"type": "string"}`, "type_changed lines.count breaking"},
		{"within a reference", `["string"]`, `["integer"]`, "type_changed ship.city breaking"},
		{"a bound", `"maxLength": 10`, `"maxLength": 20`, "annotation_changed note cosmetic"},
		{"closed", `"address": {`, `"address": {"additionalProperties": false, `, "annotation_changed ship cosmetic"},
		{"a reference that is not registered", "geo.json#", "other.json#", "schema_unreadable breaking"},
	})
}

func TestAllThatAJSONSchemaSaysOfAPropertyCounts(t *testing.T) {
	derived := fields.Schema{Format: "JSON", Text: `{"allOf": [{"$ref": "#/$defs/base"}, {"properties": {
			"id": {"type": "integer"}, "kind": {"enum": ["a", "b"]}, "data": {"properties": {"x": {"type": "boolean"}}},
			"list": {"items": {"format": "date"}}, "next": {"$ref": "#"}}}],
		"patternProperties": {"^x-": {"$ref": "#/$defs/extra"}},
		"if": {"required": ["id"]}, "then": {"properties": {"why": {"type": "array"}}},
		"$defs": {"extra": {"type": "string", "minLength": 1}, "base": {"properties": {
			"id": {"type": ["number", "string"]}, "kind": {"enum": ["a", "b", "c"]}, "data": {"type": "object"},
			"list": {"type": "array", "items": {"type": "string"}}, "next": {"$ref": "#/$defs/base"}}}}}`}
	runEdits(t, derived, []edit{
		{"a narrowed type", `"id": {"type": "integer"}`, `"id": {"type": "string"}`, "type_changed id breaking; type_changed next.id breaking"},
		{"a type that is ruled out anyway", `["number", "string"]`, `["number"]`, ""},
		{"narrowed values", `["a", "b"]}`, `["a"]}`, "enum_changed kind breaking; enum_changed next.kind breaking"},
		{"a value that is ruled out anyway", `"b", "c"`, `"b"`, ""},
		{"a nested property", `"boolean"`, `"string"`, "type_changed data.x breaking; type_changed next.data.x breaking"},
		{"items", `"date"`, `"time"`, "type_changed list breaking; type_changed next.list breaking"},
		{"items, in the base", `"items": {"type": "string"}`, `"items": {"type": "integer"}`, "type_changed list breaking; type_changed next.list breaking"},
		{"a pattern's type", `"string", "minLength"`, `"number", "minLength"`, "type_changed /^x-/ breaking; type_changed next./^x-/ breaking"},
		{"under a condition", `"why": {"type": "array"}`, `"why": {"type": "string"}`, "type_changed next.(then).why breaking; type_changed (then).why breaking"},
	})
}

func TestAJSONPropertyMayBeAbsentOrNull(t *testing.T) {
	const always, present = `"type": "string"}}, "required": ["a"]`, `"type": ["string", "null"]}}, "required": ["a"]`
	const optional, neither = `"type": "string"}}`, `"type": ["string", "null"]}}`
	const lost, gained = "nullability_changed a breaking", "nullability_changed a additive"
	for from, edits := range map[string][]edit{
		always:   {{"always to present", always, present, lost}, {"always to optional", always, optional, lost}, {"always to neither", always, neither, lost}},
		present:  {{"present to always", present, always, gained}, {"present to optional", present, optional, lost}, {"present to neither", present, neither, lost}},
		optional: {{"optional to always", optional, always, gained}, {"optional to present", optional, present, lost}, {"optional to neither", optional, neither, lost}},
		neither:  {{"neither to always", neither, always, gained}, {"neither to present", neither, present, gained}, {"neither to optional", neither, optional, gained}},
	} {
		runEdits(t, fields.Schema{Format: "JSON", Text: `{"properties": {"a": {` + from + `}`}, edits)
	}
}
