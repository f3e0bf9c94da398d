package fields_test

import (
	"testing"

	"github.com/plumbline-db/plumbline/sources/kafka/internal/fields"
)

var protobufOrder = fields.Schema{
	Format: "PROTOBUF",
	Text: `syntax = "proto3";
		package shop;
		import "geo.proto";
		import "google/protobuf/timestamp.proto";
		import "confluent/meta.proto";
		import "confluent/type/decimal.proto";
		message Order {
			int64 id = 1;
			string note = 2;
			confluent.type.Decimal total = 3 [(confluent.field_meta) = {params: [{value: "5", key: "precision"}, {key: "scale", value: "3"}]}];
			google.protobuf.Timestamp at = 4;
			State state = 5;
			geo.Address ship = 6;
			repeated Line lines = 7;
			map<string, double> rates = 8;
			oneof paid { string card = 9; }
			Order parent = 10;
			enum State { NEW = 0; PAID = 1; }
		}
		message Line { int32 sku = 1; }
		message Refund { sint32 amount = 1; }`,
	References: []fields.Document{{Name: "geo.proto", Text: `syntax = "proto2"; package geo; message Address { required string city = 1; }`}},
}

func TestProtobufColumns(t *testing.T) {
	expectColumns(t, protobufOrder, `protobuf message
id: int64
note: string
total: confluent.type.Decimal(5,3)
at: google.protobuf.Timestamp
state: enum ["NEW = 0" "PAID = 1"]
ship: message
ship.city: string!
lines: repeated<message>
lines.sku: int32
rates: map[string]<double>
card: string
parent: message shop.Order
(Refund): message
(Refund).amount: sint32`)
}

func TestProtobufChanges(t *testing.T) {
	runEdits(t, protobufOrder, []edit{
		{"layout and comments", "int64 id = 1;", "// The key {\n int64   id=1; /* { */", ""},
		{"a name spelled in full", "repeated Line", "repeated .shop.Line", ""},
		{"a number reserved", "int64 id = 1;", "int64 id = 1; reserved 99;", ""},
		{"field added", "int64 id = 1;", "int64 id = 1; bool x = 11;", "column_added x additive"},
		{"field dropped", "string note = 2;", "", "column_dropped note breaking"},
		{"field renamed", "note = 2", "memo = 2", "column_renamed note breaking"},
		{"field renumbered", "note = 2", "note = 12", "column_replaced note breaking"},
		{"another field in its place", "note = 2", "memo = 12", "column_dropped note breaking; column_added memo additive"},
		{"fields reordered", "int64 id = 1;\n\t\t\tstring note = 2;", "string note = 2; int64 id = 1;", "column_reordered id cosmetic"},
		{"retyped", "int32 sku", "sint32 sku", "type_changed lines.sku breaking"},
		{"made repeated", "string note", "repeated string note", "type_changed note breaking"},
		{"a map's key", "map<string", "map<int32", "type_changed rates breaking"},
		{"scale", `value: "3"`, `value: "2"`, "type_changed total breaking; annotation_changed total cosmetic"},
		{"a well-known type", "protobuf.Timestamp at", "protobuf.Duration at", "type_changed at breaking"},
		{"value added", "PAID = 1;", "PAID = 1; HELD = 2;", "enum_changed state additive"},
		{"value renumbered", "PAID = 1;", "PAID = 2;", "enum_changed state breaking"},
		{"within a reference", "required string", "optional string", "nullability_changed ship.city breaking"},
		{"within another message", "sint32 amount", "string amount", "type_changed (Refund).amount breaking"},
		{"presence tracked", "string note", "optional string note", "annotation_changed note cosmetic"},
		{"an option", "package shop;", `package shop; option java_package = "com.shop";`, "annotation_changed cosmetic"},
		{"an undefined type", "repeated Line", "repeated Row", "schema_unreadable breaking"},
		{"a syntax error", "int64 id = 1;", "int64 id", "schema_unreadable breaking"},
	})
}
