package fields_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/sources"
	"github.com/plumbline-db/plumbline/sources/kafka/internal/fields"
)

// An edit replaces the first from in a schema's text, or in that of its first reference, by to.
type edit struct{ name, from, to, want string }

func holding(subject sources.Subject) sources.Schema {
	return sources.Schema{Tables: []sources.Table{{Subjects: []sources.Subject{subject}}}}
}

func runEdits(t *testing.T, schema fields.Schema, edits []edit) {
	t.Helper()
	before := schema.Describe()
	if before.Unreadable != "" {
		t.Fatal(before.Unreadable)
	}
	for _, e := range edits {
		t.Run(e.name, func(t *testing.T) {
			edited := schema
			if edited.Text = strings.Replace(schema.Text, e.from, e.to, 1); edited.Text == schema.Text {
				reference := schema.References[0]
				edited.References = []fields.Document{{Name: reference.Name, Text: strings.Replace(reference.Text, e.from, e.to, 1)}}
			}
			if edited.Digest() == schema.Digest() {
				t.Fatal("the edit changed nothing")
			}
			old, now := holding(before), holding(edited.Describe())
			var got []string
			for _, change := range sources.Compare(old, now) {
				got = append(got, strings.Join(strings.Fields(fmt.Sprint(change.Kind, " ", change.Column, " ", change.Severity)), " "))
			}
			if strings.Join(got, "; ") != e.want {
				t.Errorf("got %q, want %q\n%+v", got, e.want, sources.Compare(old, now))
			}
			if same := old.Fingerprint() == now.Fingerprint(); same != (len(got) == 0) {
				t.Errorf("the fingerprints are equal: %t, with %d changes", same, len(got))
			}
		})
	}
}

func expectColumns(t *testing.T, schema fields.Schema, want string) {
	t.Helper()
	subject := schema.Describe()
	lines := []string{subject.Unreadable + subject.Type}
	for _, column := range subject.Columns {
		line := column.Name + ": " + column.Type
		if column.NotNull {
			line += "!"
		}
		if len(column.Labels) > 0 {
			line += fmt.Sprintf(" %q", column.Labels)
		}
		lines = append(lines, line)
	}
	if got := strings.Join(lines, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
