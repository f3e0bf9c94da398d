package fields_test

import (
	"testing"

	"github.com/plumbline-db/plumbline/sources/kafka/internal/fields"
)

var avroOrder = fields.Schema{
	Format: "AVRO",
	Text: `{"type": "record", "name": "Order", "namespace": "shop", "fields": [
		{"name": "id", "type": "long"},
		{"name": "note", "type": ["null", "string"], "default": null},
		{"name": "total", "type": {"type": "bytes", "logicalType": "decimal", "precision": 5, "scale": 3}},
		{"name": "at", "type": {"type": "long", "logicalType": "timestamp-millis"}},
		{"name": "seen", "type": {"type": "long", "connect.name": "io.debezium.time.Timestamp"}},
		{"name": "state", "type": {"type": "enum", "name": "State", "symbols": ["NEW", "PAID"]}},
		{"name": "hash", "type": {"type": "fixed", "name": "Hash", "size": 16}},
		{"name": "ship", "type": "geo.Address"},
		{"name": "lines", "type": {"type": "array", "items": {"type": "record", "name": "Line", "fields": [{"name": "sku", "type": "int"}]}}},
		{"name": "paid", "type": ["null",
			{"type": "record", "name": "Card", "fields": [{"name": "last", "type": "int"}]},
			{"type": "record", "name": "Cash", "fields": [{"name": "last", "type": "float"}]}]},
		{"name": "parent", "type": ["null", "Order"]}]}`,
	References: []fields.Document{{Name: "geo.Address", Text: `{"type": "record", "name": "geo.Address", "fields": [{"name": "city", "type": "string"}]}`}},
}

func TestAvroColumns(t *testing.T) {
	expectColumns(t, avroOrder, `avro record shop.Order
id: long!
note: string
total: decimal(5,3) as bytes!
at: timestamp-millis as long!
seen: io.debezium.time.Timestamp as long!
state: enum shop.State! ["NEW" "PAID"]
hash: fixed shop.Hash(16)!
ship: record geo.Address!
ship.city: string!
lines: array<record shop.Line>!
lines.sku: int!
paid: record shop.Card | record shop.Cash
paid.Card.last: int!
paid.Cash.last: float!
parent: record shop.Order`)
	expectColumns(t, fields.Schema{Format: "AVRO", Text: `"string"`}, "avro string")
	expectColumns(t, fields.Schema{Format: "AVRO", Text: `["null", {"type": "map", "values": ["int", "null"]}]`}, "avro map<int | null> | null")
	expectColumns(t, fields.Schema{Format: "AVRO", Text: `{"type": "enum", "name": "my-enum", "symbols": ["A"]}`},
		"avro enum my-enum\n(root): enum my-enum [\"A\"]")
}

func TestAvroChanges(t *testing.T) {
	const id = `{"name": "id", "type": "long"}`
	runEdits(t, avroOrder, []edit{
		{"layout and key order", id, `{ "type" : {"type": "long"}, "name" : "id" }`, ""},
		{"a name spelled in full", `["null", "Order"]`, `["shop.Order", "null"]`, ""},
		{"symbols reordered", `"NEW", "PAID"`, `"PAID", "NEW"`, ""},
		{"field added", id, id + `, {"name": "x", "type": "int", "default": 0}`, "column_added x additive"},
		{"field dropped", id + ",", "", "column_dropped id breaking"},
		{"field renamed", `"name": "id"`, `"name": "key"`, "column_renamed id breaking"},
		{"widened", `"sku", "type": "int"`, `"sku", "type": "long"`, "type_changed lines.sku breaking"},
		{"scale", `"scale": 3`, `"scale": 2`, "type_changed total breaking"},
		{"unit", "timestamp-millis", "timestamp-micros", "type_changed at breaking"},
		{"Debezium's unit", "time.Timestamp", "time.MicroTimestamp", "type_changed seen breaking"},
		{"size", `"size": 16`, `"size": 32`, "type_changed hash breaking"},
		{"made nullable", id, `{"name": "id", "type": ["null", "long"], "default": null}`, "nullability_changed id breaking"},
		{"made required", `["null", "string"], "default": null`, `"string"`, "nullability_changed note additive"},
		{"branch added", `["null", "string"]`, `["null", "string", "int"]`, "type_changed note breaking"},
		{"within a branch", `"float"`, `"double"`, "type_changed paid.Cash.last breaking"},
		{"symbol added", `"NEW", "PAID"`, `"NEW", "HELD", "PAID"`, "enum_changed state additive"},
		{"symbol removed", `"NEW", "PAID"`, `"NEW"`, "enum_changed state breaking"},
		{"within a reference", `"city", "type": "string"`, `"city", "type": "bytes"`, "type_changed ship.city breaking"},
		{"Java's property", `["null", "string"]`, `["null", {"type": "string", "avro.java.string": "String"}]`, "annotation_changed note cosmetic"},
		{"a field's doc", `"name": "id"`, `"name": "id", "doc": "The key."`, "annotation_changed id cosmetic"},
		{"the record's doc", `"name": "Order"`, `"name": "Order", "doc": "One."`, "annotation_changed cosmetic; annotation_changed parent cosmetic"},
		{"default", `"name": "id"`, `"name": "id", "default": 1`, "annotation_changed id cosmetic"},
		{"an undefined type", `"geo.Address"},`, `"geo.Place"},`, "schema_unreadable breaking"},
	})
}
