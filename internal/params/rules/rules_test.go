package rules

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	scopedJSON = `{"version": 2, "release": "ignored", "globalParameters": {"big": 9007199254740993, "silent": null},
	"rules": [{"clauses": [{"attribute": "is_builtin", "op": "in", "values": [false], "negate": true}],
		"contextKind": "replica", "parameters": {"spill": true, "mark": "\ud83d\ude00"}}]}`
	scopedYAML = `# rules
version: 2
globalParameters: {big: 9007199254740993, silent: ~}
rules:
  - contextKind: replica
    clauses:
      - {attribute: is_builtin, op: in, values: [False], negate: true}
    parameters:
      spill: true
      mark: 😀
`
)

func TestEverySpellingReadsAlike(t *testing.T) {
	want := File{
		Globals: map[string]string{"big": "9007199254740993"},
		Rules: []Rule{{
			Kind: Replica, Clauses: []Clause{{IsBuiltin, "in", []string{"false"}, true}},
			Parameters: map[string]string{"spill": "true", "mark": "😀"},
		}},
	}
	for _, text := range []string{scopedJSON, scopedYAML} {
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		for _, variant := range []string{text, "\uFEFF" + text, strings.ReplaceAll(text, "\n", "\r\n"), utf16} {
			if got, err := Parse([]byte(variant)); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%q: got %v, %v", variant, got, err)
			}
		}
	}
}

func TestBlankIsNotEmpty(t *testing.T) {
	for _, text := range []string{"", " \n\t", "\uFEFF", "# nothing yet\n", "null", "---\n"} {
		if _, err := Parse([]byte(text)); !errors.Is(err, ErrBlank) {
			t.Errorf("%q: %v", text, err)
		}
	}
	if file, err := Parse([]byte("{}")); err != nil || len(file.Globals)+len(file.Rules) != 0 {
		t.Errorf("{}: %v, %v", file, err)
	}
}

func TestAFaultRejectsTheFileAndNamesItsPlace(t *testing.T) {
	clause := func(kind, fields string) string {
		return `{"version": 2, "rules": [{"contextKind": "` + kind + `", "parameters": {}, "clauses": [{` + fields + `}]}]}`
	}
	for text, want := range map[string]string{
		`[]`:                              "$: expected an object",
		`{"a": 1, "a": 2}`:                "$.a: given twice",
		`{"rulez": [{}]}`:                 "$.rulez: expected a string",
		`{"rules": []}`:                   "$: the field version is missing",
		`{"version": 3}`:                  "$.version: version 3 is not supported",
		`{"version": 2, "extra": 1}`:      "$.extra: unknown field",
		"version: 2\nrules:\n":            "$.rules (line 2): expected a list",
		"a: 1\n---\nb: 2\n":               "more after the end",
		`{"a": 1} {"b": 2}`:               "line 1: invalid character",
		"{\"version\": 2,\n\"rules\": [{": "line 2: unexpected end",
		"a:\n\tb: 1\n":                    "line 2 is indented with a tab",
		"a:\u00a01\nb: 2\n":               "line 1 has a no-break space",
		"a: caf\xe9":                      "line 1 is not text",
		`{"a": "\u0000"}`:                 "$.a: a NUL",
		clause("region", ""):              `$.rules[0].contextKind: unknown context kind "region"`,
		clause("cluster", `"attribute": "replica_size", "op": "in", "values": []`):         `clauses[0].attribute: unknown cluster attribute "replica_size"`,
		clause("cluster", `"attribute": "cluster_name", "op": "equals", "values": []`):     `clauses[0].op: unknown operator "equals"`,
		clause("cluster", `"attribute": "cluster_name", "op": "matches", "values": ["("]`): "clauses[0].values[0]: error parsing regexp",
		clause("cluster", `"attribute": "cluster_name", "op": "in"`):                       "the field values is missing",
		clause("cluster", `"attribute": "is_builtin", "op": "in", "values": ["maybe"]`):    "expected true or false",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestMatching(t *testing.T) {
	context := Context{Kind: Replica, Attributes: map[string]string{ReplicaSize: "x-large-2"}}
	for _, c := range []struct {
		clauses []Clause
		want    bool
	}{
		{nil, true},
		{[]Clause{{ReplicaSize, "in", []string{"small", "x-large-2"}, false}}, true},
		{[]Clause{{ReplicaSize, "in", []string{"small", "x-large-2"}, true}}, false},
		{[]Clause{{ReplicaSize, "in", []string{"X-LARGE-2"}, false}}, false},
		{[]Clause{{ReplicaSize, "in", nil, false}}, false},
		{[]Clause{{ReplicaSize, "in", nil, true}}, true},
		{[]Clause{{ReplicaSize, "startsWith", []string{"x-"}, false}}, true},
		{[]Clause{{ReplicaSize, "endsWith", []string{"x-"}, false}}, false},
		{[]Clause{{ReplicaSize, "contains", []string{"large"}, false}}, true},
		{[]Clause{{ReplicaSize, "matches", []string{`e-\d`}, false}}, true},
		{[]Clause{{ReplicaSize, "matches", []string{`^large`}, false}}, false},
		{[]Clause{{ReplicaSizeFamily, "contains", []string{""}, false}}, false},
		{[]Clause{{ReplicaSizeFamily, "in", []string{"memory"}, true}}, true},
		{[]Clause{{ReplicaSize, "contains", []string{"large"}, false}, {ReplicaSize, "contains", []string{"3"}, false}}, false},
	} {
		rule := Rule{Kind: Replica, Clauses: c.clauses}
		if got := rule.Matcher()(context); got != c.want {
			t.Errorf("%s: got %v", rule.Condition(), got)
		}
	}
	if (Rule{Kind: Cluster}).Matcher()(context) {
		t.Error("a cluster's rule matched a replica")
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{scopedJSON, scopedYAML, "a: &x 1\nb: *x\n", "version: 2\nrules: &r [*r]\n", "{a: 1,}"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Parse(data)
		if err != nil && len(file.Globals)+len(file.Rules) > 0 {
			t.Error("part of a rejected file was kept")
		}
		for _, rule := range file.Rules {
			if rule.Matcher()(Context{Kind: Environment}) {
				t.Error("a rule matched the environment")
			}
		}
	})
}
