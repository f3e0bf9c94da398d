package sources

import (
	"flag"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// Given on the command line, these flags win.
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "500")
	os.Exit(m.Run())
}

func oneOf(t *rapid.T, label string, choices ...string) string {
	return rapid.SampledFrom(choices).Draw(t, label)
}

func someOf(t *rapid.T, label string, choices ...string) []string {
	return rapid.Permutation(choices).Draw(t, label)[:rapid.IntRange(0, len(choices)).Draw(t, label+" count")]
}

func drawColumns(t *rapid.T, withIDs bool) []Column {
	ids := rapid.Permutation([]string{"1", "2", "3"}).Draw(t, "column ids")
	var columns []Column
	for i, name := range someOf(t, "columns", "a", "b", "c") {
		column := Column{
			Name: name, Type: oneOf(t, "type", "int", "text"), NotNull: rapid.Bool().Draw(t, "not null"),
			Labels: someOf(t, "labels", "x", "y"), Annotation: oneOf(t, "annotation", "", "doc"),
		}
		if withIDs {
			column.ID = ids[i]
		}
		columns = append(columns, column)
	}
	return columns
}

func drawTable(t *rapid.T, name, id string, withIDs bool) Table {
	table := Table{TableName: TableName{"s", name}, Columns: drawColumns(t, withIDs)}
	if withIDs {
		table.ID = id
	}
	for i, column := range table.Columns[:rapid.IntRange(0, len(table.Columns)).Draw(t, "keys")] {
		table.Keys = append(table.Keys, Key{Primary: i == 0, Columns: []string{column.Name}})
	}
	table.ReplicaIdentity.Mode = oneOf(t, "identity", "default", "full", "nothing")
	for _, part := range someOf(t, "parts", "key", "value") {
		table.Subjects = append(table.Subjects, Subject{Name: name + "-" + part, Part: part, Columns: drawColumns(t, withIDs)})
	}
	return table
}

// drawPair returns a schema and a near copy of it, since two independent ones would differ in everything.
func drawPair(t *rapid.T) (old, now Schema) {
	withIDs := rapid.Bool().Draw(t, "ids")
	old.Positional = rapid.Bool().Draw(t, "positional")
	now.Positional = old.Positional
	for _, name := range someOf(t, "tables", "t", "u", "v") {
		table := drawTable(t, name, name, withIDs)
		old.Tables = append(old.Tables, table)
		other := drawTable(t, name, name, withIDs)
		switch oneOf(t, "fate", "keep", "columns", "keys", "identity", "subjects", "rename", "replace", "drop") {
		case "columns":
			table.Columns, table.Keys = other.Columns, other.Keys
		case "keys":
			table.Keys = nil
		case "identity":
			table.ReplicaIdentity = other.ReplicaIdentity
		case "subjects":
			table.Subjects = other.Subjects
		case "rename":
			table.Name += "2"
		case "replace":
			table = drawTable(t, name, name+"2", withIDs)
		case "drop":
			continue
		}
		now.Tables = append(now.Tables, table)
	}
	if rapid.Bool().Draw(t, "backwards") {
		return now, old
	}
	return old, now
}

func shuffled(t *rapid.T, s Schema) Schema {
	s.Tables = rapid.Permutation(s.Tables).Draw(t, "table order")
	for i := range s.Tables {
		s.Tables[i].Keys = rapid.Permutation(s.Tables[i].Keys).Draw(t, "key order")
		s.Tables[i].Subjects = rapid.Permutation(s.Tables[i].Subjects).Draw(t, "subject order")
	}
	return s
}

func TestChangesExistExactlyWhenFingerprintsDiffer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		old, now := drawPair(t)
		if changes := Compare(old, now); (len(changes) == 0) != (old.Fingerprint() == now.Fingerprint()) {
			t.Fatalf("changes %+v, fingerprints %s and %s", changes, old.Fingerprint(), now.Fingerprint())
		}
	})
}

func TestOrderNeverMatters(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		old, now := drawPair(t)
		if got, want := Compare(shuffled(t, old), shuffled(t, now)), Compare(old, now); !slices.Equal(got, want) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
		if shuffled(t, now).Fingerprint() != now.Fingerprint() {
			t.Fatal("the fingerprint depends on order")
		}
	})
}

func TestAcceptClearsTheChosenChangesAndNoOthers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		old, now := drawPair(t)
		if left := Compare(Accept(old, now, nil), now); len(left) > 0 {
			t.Fatalf("accepting everything left %+v", left)
		}
		initial := oneOf(t, "chosen", "t", "u", "v")
		chosen := func(name TableName) bool { return name.Name[:1] == initial }
		want := slices.DeleteFunc(Compare(old, now), func(c Change) bool { return chosen(c.Table) })
		if got := Compare(Accept(old, now, chosen), now); !slices.Equal(got, want) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	})
}

// Whatever is lost in one direction is gained in the other, so only a cosmetic change is harmless both ways.
func TestTheRevertOfAnAdditiveChangeIsBreaking(t *testing.T) {
	has := func(changes []Change, severity Severity) bool {
		return slices.ContainsFunc(changes, func(c Change) bool { return c.Severity == severity })
	}
	rapid.Check(t, func(t *rapid.T) {
		old, now := drawPair(t)
		if forward, back := Compare(old, now), Compare(now, old); has(forward, Additive) && !has(back, Breaking) {
			t.Fatalf("forward %+v, back %+v", forward, back)
		}
	})
}
