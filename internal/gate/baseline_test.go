package gate

import (
	"reflect"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/sources"
)

const sample = `{
  "version": 1,
  "sources": {
    "empty": {
      "tables": []
    },
    "shop": {
      "tables": [
        {
          "namespace": "public",
          "name": "orders",
          "columns": [
            { "name": "id", "type": "map<int>", "not_null": true },
            { "name": "state }", "type": "state", "labels": [ "new", "{\n  paid" ] }
          ],
          "keys": [
            { "primary": true, "columns": [ "id" ] }
          ]
        }
      ]
    }
  }
}
`

var sampleBaselines = Baselines{"empty": {Tables: []sources.Table{}}, "shop": {Tables: []sources.Table{{
	TableName: sources.TableName{Namespace: "public", Name: "orders"},
	Columns:   []sources.Column{{Name: "id", Type: "map<int>", NotNull: true}, {Name: "state }", Type: "state", Labels: []string{"new", "{\n  paid"}}},
	Keys:      []sources.Key{{Primary: true, Columns: []string{"id"}}},
}}}}

func TestBaselinesHaveALineForEachColumn(t *testing.T) {
	if got, err := formatBaselines(sampleBaselines); err != nil || string(got) != sample {
		t.Errorf("got %v\n%s", err, got)
	}
	saved := "\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n")
	if got, err := parseBaselines([]byte(saved)); err != nil || !reflect.DeepEqual(got, sampleBaselines) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestABrokenBaselineFileIsRefused(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`"version": 1`, `"version": 2`, "newer release"},
		{`"version": 1,`, ``, "not a baseline file"},
		{`"keys"`, `"kees"`, `line 16, column 11: a baseline has no field "kees"`},
		{`"not_null": true`, `"not_null": "yes"`, `"not_null" has a value of the wrong type`},
		{`    "shop"`, "<<<<<<< HEAD\n\"shop\"", "line 7, column 1: it is not valid JSON"},
		{`"empty"`, `"shop"`, "duplicate"},
		{`"tables": []`, ``, `source "empty": "tables" is missing`},
		{`"state }"`, `"id"`, `has column "id" twice`},
	} {
		if _, err := parseBaselines([]byte(strings.Replace(sample, c.old, c.new, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want %q", c.new, err, c.want)
		}
	}
}

func FuzzBaselineFile(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, data []byte) {
		baselines, err := parseBaselines(data)
		if err != nil || baselines == nil {
			return
		}
		written, err := formatBaselines(baselines)
		if err != nil {
			t.Fatal(err)
		}
		again, err := parseBaselines(written)
		if err != nil {
			t.Fatalf("%v in\n%s", err, written)
		}
		for name, schema := range baselines {
			if schema.Fingerprint() != again[name].Fingerprint() {
				t.Errorf("source %q changed on its way through\n%s", name, written)
			}
		}
	})
}
