package sources

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/changekind"
)

// shop has IDs, as PostgreSQL's schemas do.
func shop() Schema {
	return Schema{Instance: "one", Tables: []Table{{
		TableName: TableName{"public", "orders"}, ID: "10",
		Columns: []Column{
			{Name: "id", ID: "1", Type: "integer", NotNull: true},
			{Name: "total", ID: "2", Type: "numeric(5,3)"},
			{Name: "state", ID: "3", Type: "state", Labels: []string{"new", "paid"}},
		},
		Keys:            []Key{{Primary: true, Columns: []string{"id"}}, {Columns: []string{"total", "state"}}},
		ReplicaIdentity: ReplicaIdentity{Mode: "default", Columns: []string{"id"}},
		Publication:     Publication{Entries: []string{"7"}},
	}}}
}

// erp has no IDs and goes by position, as MySQL's schemas do.
func erp() Schema {
	table := shop().Tables[0]
	return Schema{Positional: true, Tables: []Table{table.withoutIDs()}}
}

func clicks() Schema {
	return Schema{Tables: []Table{{TableName: TableName{Name: "clicks"}, Subjects: []Subject{
		{Name: "clicks-key", Part: "key", Version: 1, SchemaID: 1, Type: "string", Digest: "k"},
		{Name: "clicks-value", Part: "value", Version: 3, SchemaID: 2, Type: "record", Digest: "v", Columns: []Column{
			{Name: "user", Type: "record"}, {Name: "user.id", Type: "long"},
		}},
	}}}}
}

func brief(changes []Change) string {
	lines := make([]string, len(changes))
	for i, c := range changes {
		lines[i] = strings.Join(strings.Fields(fmt.Sprintf("%s %s %s", c.Kind, c.Column, c.Severity)), " ")
	}
	return strings.Join(lines, "; ")
}

func TestCompare(t *testing.T) {
	extra := Column{Name: "note", ID: "4", Type: "text"}
	for _, c := range []struct {
		name  string
		start func() Schema
		edit  func(*Schema, *Table)
		want  string
	}{
		{"nothing", shop, func(*Schema, *Table) {}, ""},
		{"add", shop, func(_ *Schema, t *Table) { t.Columns = append(t.Columns, extra) }, "column_added note additive"},
		{"drop", clicks, func(_ *Schema, t *Table) { t.Subjects[1].Columns = t.Subjects[1].Columns[:1] }, "column_dropped user.id breaking"},
		{"drop from the middle moves nothing", erp, func(_ *Schema, t *Table) { t.Columns = slices.Delete(t.Columns, 1, 2) }, "column_dropped total breaking"},
		{"rename a key's column", shop, func(_ *Schema, t *Table) {
			t.Columns[0].Name, t.Keys[0].Columns[0], t.ReplicaIdentity.Columns[0] = "no", "no", "no"
		}, "column_renamed id breaking"},
		{"rename without IDs", clicks, func(_ *Schema, t *Table) { t.Subjects[1].Columns[1].Name = "user.no" }, "column_renamed user.id breaking"},
		{"another type is no rename", clicks, func(_ *Schema, t *Table) { t.Subjects[1].Columns[1] = Column{Name: "user.no", Type: "int"} },
			"column_dropped user.id breaking; column_added user.no additive"},
		{"another ID is no rename", shop, func(_ *Schema, t *Table) { t.Columns[2].Name, t.Columns[2].ID = "phase", "4" },
			"column_dropped state breaking; column_added phase additive"},
		{"replace", shop, func(_ *Schema, t *Table) { t.Columns[2].ID = "4" }, "column_replaced state breaking"},
		{"widen", shop, func(_ *Schema, t *Table) { t.Columns[0].Type = "bigint" }, "type_changed id breaking"},
		{"underlying type", erp, func(_ *Schema, t *Table) { t.Columns[2].Underlying = "utf8mb4" }, "type_changed state breaking"},
		{"gain NOT NULL", shop, func(_ *Schema, t *Table) { t.Columns[1].NotNull = true }, "nullability_changed total additive"},
		{"lose NOT NULL", shop, func(_ *Schema, t *Table) { t.Columns[0].NotNull = false }, "nullability_changed id breaking"},
		{"label in the middle, by name", shop, func(_ *Schema, t *Table) { t.Columns[2].Labels = []string{"new", "x", "paid"} }, "enum_changed state additive"},
		{"label in the middle, by position", erp, func(_ *Schema, t *Table) { t.Columns[2].Labels = []string{"new", "x", "paid"} }, "enum_changed state breaking"},
		{"label at the end, by position", erp, func(_ *Schema, t *Table) { t.Columns[2].Labels = []string{"new", "paid", "x"} }, "enum_changed state additive"},
		{"labels swapped", shop, func(_ *Schema, t *Table) { slices.Reverse(t.Columns[2].Labels) }, "enum_changed state breaking"},
		{"reorder by position", erp, func(_ *Schema, t *Table) { t.Columns = append(t.Columns[1:], t.Columns[0]) }, "column_reordered id breaking"},
		{"reorder by name", shop, func(_ *Schema, t *Table) { t.Columns = append(t.Columns[1:], t.Columns[0]) }, "column_reordered id cosmetic"},
		{"insert by position", erp, func(_ *Schema, t *Table) { t.Columns = slices.Insert(t.Columns, 1, extra) },
			"column_reordered total breaking; column_added note additive"},
		{"insert by name", shop, func(_ *Schema, t *Table) { t.Columns = slices.Insert(t.Columns, 1, extra) }, "column_added note additive"},
		{"gain a key", shop, func(_ *Schema, t *Table) { t.Keys = append(t.Keys, Key{Columns: []string{"state"}}) }, "key_changed additive"},
		{"lose a key", shop, func(_ *Schema, t *Table) { t.Keys = t.Keys[:1] }, "key_changed breaking"},
		{"tighten a key", shop, func(_ *Schema, t *Table) { t.Keys[1].Columns = []string{"total"} }, "key_changed additive"},
		{"another primary key", shop, func(_ *Schema, t *Table) { t.Keys[0].Columns = []string{"id", "total"} }, "key_changed breaking"},
		{"repeat a key in another order", shop, func(_ *Schema, t *Table) { t.Keys = append(t.Keys, Key{Columns: []string{"state", "total"}}) }, ""},
		{"identity to FULL", shop, func(_ *Schema, t *Table) { t.ReplicaIdentity = ReplicaIdentity{Mode: "full"} }, "replica_identity_changed additive"},
		{"identity to NOTHING", shop, func(_ *Schema, t *Table) { t.ReplicaIdentity = ReplicaIdentity{Mode: "nothing"} }, "replica_identity_changed breaking"},
		{"identity to another index", shop, func(_ *Schema, t *Table) { t.ReplicaIdentity = ReplicaIdentity{"index", []string{"total"}} },
			"replica_identity_changed breaking"},
		{"add a table", shop, func(s *Schema, _ *Table) { s.Tables = append(s.Tables, Table{TableName: TableName{"a", "b"}}) }, "table_added additive"},
		{"drop a table", shop, func(s *Schema, _ *Table) { s.Tables = nil }, "table_dropped breaking"},
		{"rename a table", shop, func(_ *Schema, t *Table) { t.Name = "sales" }, "table_renamed breaking"},
		{"replace a table", shop, func(_ *Schema, t *Table) { t.ID, t.Columns[2].ID = "11", "9" }, "table_replaced breaking"},
		{"unpublish", shop, func(_ *Schema, t *Table) { t.Publication = Publication{Absent: true} }, "table_unpublished breaking"},
		{"publish again", shop, func(_ *Schema, t *Table) { t.Publication.Entries = []string{"8"} }, "table_unpublished breaking"},
		{"publish twice over", shop, func(_ *Schema, t *Table) { t.Publication.Entries = []string{"7", "8"} }, ""},
		{"restore", shop, func(s *Schema, t *Table) {
			s.Instance, t.ID, t.Columns[1].ID, t.Publication.Entries = "two", "3", "9", []string{"4"}
		}, "upstream_replaced cosmetic"},
		{"new version of the same text", clicks, func(_ *Schema, t *Table) { t.Subjects[1].Version, t.Subjects[1].Digest = 9, "w" }, ""},
		{"missing subject", clicks, func(_ *Schema, t *Table) { t.Subjects = t.Subjects[1:] }, "subject_missing breaking"},
		{"key's type", clicks, func(_ *Schema, t *Table) { t.Subjects[0].Type = "long" }, "type_changed breaking"},
		{"annotate", clicks, func(_ *Schema, t *Table) { t.Subjects[1].Annotation, t.Subjects[1].Columns[1].Annotation = "a", "b" },
			"annotation_changed cosmetic; annotation_changed user.id cosmetic"},
		{"unreadable new text", clicks, func(_ *Schema, t *Table) { t.Subjects[0].Unreadable, t.Subjects[0].Digest = "bad", "x" }, "schema_unreadable breaking"},
		{"unreadable old text", clicks, func(_ *Schema, t *Table) { t.Subjects[0].Unreadable, t.Subjects[0].Type = "bad", "" }, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			observed := c.start()
			c.edit(&observed, &observed.Tables[0])
			if got := brief(Compare(c.start(), observed)); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestChangesNameTheirObjectAndValues(t *testing.T) {
	observed := shop()
	observed.Tables[0].Columns[2].Labels = []string{"new", "paid", "it's off"}
	observed.Tables = append(observed.Tables, clicks().Tables...)
	want := []Change{
		{TableName{"public", "orders"}, "public.orders", changekind.EnumChanged, "state", "'new', 'paid'", "'new', 'paid', 'it''s off'", Additive},
		{TableName{Name: "clicks"}, "clicks-value", changekind.TableAdded, "", "", "clicks", Additive},
	}
	if got := Compare(shop(), observed); !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAcceptingOneTableOfAnotherInstanceKeepsNoIDs(t *testing.T) {
	observed := shop()
	observed.Instance, observed.Tables[0].ID, observed.Tables[0].Columns[0].Type = "two", "99", "bigint"
	next := Accept(shop(), observed, func(TableName) bool { return true })
	if got := brief(Compare(next, observed)); got != "upstream_replaced cosmetic" {
		t.Errorf("against the new instance: %s", got)
	}
	if got := brief(Compare(next, shop())); got != "type_changed id breaking" {
		t.Errorf("against the old instance: %s", got)
	}
}

// Baselines on disk and in users' repositories have this form.
func TestStoredForm(t *testing.T) {
	const stored = `{"instance":"i","release":"15","positional":true,"folds_case":true,"tables":[{"namespace":"s","name":"t","id":"1","sole":true,` +
		`"columns":[{"name":"c","id":"2","type":"e","underlying":"u","not_null":true,"never_absent":true,"never_null":true,` +
		`"labels":["l"],"annotation":"a"}],` +
		`"keys":[{"primary":true,"columns":["c"]}],"replica_identity":{"mode":"index","columns":["c"]},` +
		`"publication":{"absent":true,"entries":["3"],"column_list":"2"},"subjects":[{"name":"n","part":"key","version":4,` +
		`"schema_id":5,"type":"r","columns":[{"name":"f","type":"g"}],"unordered":true,"annotation":"b","unreadable":"x","digest":"d"}]}]}`
	var schema Schema
	if err := json.Unmarshal([]byte(stored), &schema); err != nil {
		t.Fatal(err)
	}
	if again, err := json.Marshal(schema); err != nil || string(again) != stored {
		t.Errorf("got %s, %v", again, err)
	}
	table := schema.Tables[0]
	for _, value := range []reflect.Value{
		reflect.ValueOf(schema), reflect.ValueOf(table), reflect.ValueOf(table.Columns[0]), reflect.ValueOf(table.Keys[0]),
		reflect.ValueOf(table.ReplicaIdentity), reflect.ValueOf(table.Publication), reflect.ValueOf(table.Subjects[0]),
	} {
		for field, content := range value.Fields() {
			if content.IsZero() {
				t.Errorf("%s.%s is missing from the stored form", value.Type(), field.Name)
			}
		}
	}
}
