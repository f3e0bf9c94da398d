package fields_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/changekind"
	"github.com/plumbline-db/plumbline/sources"
	"github.com/plumbline-db/plumbline/sources/kafka/internal/fields"
)

// doubling returns schemas in which each of 40 types uses the next twice, so that the last has 2^40 paths.
func doubling() []fields.Schema {
	const levels = 40
	avro, proto, json := `{"type": "record", "name": "T40", "fields": [{"name": "leaf", "type": "int"}]}`, "", ""
	for i := range levels {
		level := levels - 1 - i
		avro = fmt.Sprintf(`{"type": "record", "name": "T%d", "fields": [{"name": "a", "type": %s}, {"name": "b", "type": "T%d"}]}`, level, avro, level+1)
		proto += fmt.Sprintf("message T%d { T%d a = 1; T%[2]d b = 2; }\n", i, i+1)
		json += fmt.Sprintf(`"T%d": {"properties": {"a": {"$ref": "#/$defs/T%d"}, "b": {"$ref": "#/$defs/T%[2]d"}}},`, i, i+1)
	}
	return []fields.Schema{
		{Format: "AVRO", Text: avro},
		{Format: "PROTOBUF", Text: `syntax = "proto3";` + proto + "message T40 { int32 leaf = 1; }"},
		{Format: "JSON", Text: `{"$ref": "#/$defs/T0", "$defs": {` + json + `"T40": {"properties": {"leaf": {"type": "integer"}}}}}`},
	}
}

func TestExponentialFanOutListsEachTypeOnce(t *testing.T) {
	for _, schema := range doubling() {
		before := schema.Describe()
		schema.Text = strings.Replace(schema.Text, "leaf", "tip", 1)
		changes := sources.Compare(holding(before), holding(schema.Describe()))
		if len(before.Columns) != 81 || len(changes) != 1 || changes[0].Column != strings.Repeat("a.", 40)+"leaf" {
			t.Errorf("%s: got %d columns, changes %+v %s", schema.Format, len(before.Columns), changes, before.Unreadable)
		}
	}
}

func TestWhatCannotBeReadIsComparedByText(t *testing.T) {
	nest := func(open, middle, closing string, n int) string {
		return strings.Repeat(open, n) + middle + strings.Repeat(closing, n)
	}
	numbered := func(format string, n int) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, format, i, i+1)
		}
		return text.String()
	}
	for name, test := range map[string]struct{ format, text, want string }{
		"an unknown format":    {"XML", "<a/>", "not known"},
		"not JSON":             {"JSON", `{"type": `, "EOF"},
		"no message":           {"PROTOBUF", `syntax = "proto3";`, "no message"},
		"deep Avro":            {"AVRO", nest(`{"type": "array", "items": `, `"int"`, "}", 200), "too deeply"},
		"very deep Avro":       {"AVRO", nest("[", "", "]", 100_000), "deep"},
		"deep JSON":            {"JSON", nest(`{"items": `, "{}", "}", 100_000), "too deeply"},
		"deep messages":        {"PROTOBUF", nest("message M {", "", "}", 100_000), "too deeply"},
		"a deep option":        {"PROTOBUF", "option (o) = " + nest("{a: ", "1", "}", 100_000) + ";", "too deeply"},
		"a chain of messages":  {"PROTOBUF", `syntax = "proto3";` + numbered("message T%d { T%d a = 1; }", 200) + "message T200 {}", "too deeply"},
		"a chain of $ref":      {"JSON", `{"$ref": "#/T0", ` + numbered(`"T%d": {"$ref": "#/T%d"},`, 2000) + `"T2000": {}}`, "too deeply"},
		"too many fields":      {"JSON", `{"properties": {` + numbered(`"%d-%d": true,`, 20_001) + `"z": true}}`, "expands to more"},
		"unions that double":   {"JSON", `{"$ref": "#/$defs/0", "$defs": {` + numbered(`"%d": {"anyOf": [{"$ref": "#/$defs/%d"}, {"$ref": "#/$defs/%[2]d"}]},`, 40) + `"40": {}}}`, "expands to more"},
		"one long name reused": {"JSON", `{"properties": {"` + strings.Repeat("n", 100_000) + `": {"properties": {` + numbered(`"%d-%d": true,`, 1000) + `"z": true}}}}`, "expands to more"},
	} {
		t.Run(name, func(t *testing.T) {
			schema := fields.Schema{Format: test.format, Text: test.text}
			before := schema.Describe()
			if !strings.Contains(before.Unreadable, test.want) {
				t.Fatalf("got %d columns and %q, want %q", len(before.Columns), before.Unreadable, test.want)
			}
			schema.Text += " "
			changes := sources.Compare(holding(before), holding(schema.Describe()))
			if len(changes) != 1 || changes[0].Kind != changekind.SchemaUnreadable {
				t.Errorf("got changes %+v, want schema_unreadable", changes)
			}
		})
	}
}
