package constraint_test

import (
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/placement/constraint"
)

var accepted = map[string]string{
	"[]":                                  "[]",
	" { } ":                               "[]",
	"[+region=a, -hdd]":                   "[+region=a, -hdd]",
	`["+region=a",'-hdd',]`:               "[+region=a, -hdd]",
	"{+region=a:2}":                       "{+region=a: 2}",
	"{+rack=eu:1: 2}":                     "{+rack=eu:1: 2}",
	`{"+region=a,+ssd": 2, +region=b: 1}`: `{"+region=a,+ssd": 2, +region=b: 1}`,
	"{'+region=a, +ssd' : 2,\n +region=Ø: 1}": `{"+region=a,+ssd": 2, +region=Ø: 1}`,
}

func TestParseSet(t *testing.T) {
	for text, want := range accepted {
		if set, err := constraint.ParseSet(text); err != nil || set.String() != want {
			t.Errorf("%q reads as %q, %v; want %q", text, set, err, want)
		}
	}
	for text, want := range map[string]string{
		"":                                     "expected a list",
		"+region=a":                            "expected a list",
		"[region=a]":                           "must start with +",
		"[+a=b=c]":                             "more than one =",
		"[+region=]":                           "must name key=value",
		"[+=a]":                                "must name key=value",
		"[+a +b]":                              "must not contain ' '",
		"[+a,,+b]":                             "is empty",
		"[+a":                                  `expected ']' at the end`,
		"[+a] x":                               "after the end",
		"[[+a]]":                               "expected a constraint",
		`["+a]`:                                "not closed",
		"{+a}":                                 "has no count",
		"{+a,+b: 2}":                           "are quoted",
		"{+a: -1}":                             "at least 1",
		"{+a: 99999999999}":                    "whole number",
		`{"+a,+b": 1, "+b, +a": 2}`:            "given twice",
		"[" + strings.Repeat("+a,", 600) + "]": "more than 512",
	} {
		if _, err := constraint.ParseSet(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %v, want %q", text, err, want)
		}
	}
}

func TestOrderMattersOnlyAmongChoices(t *testing.T) {
	a, _ := constraint.ParseSet(`{"+a,+b": 1, +c: 2}`)
	b, _ := constraint.ParseSet(`{+c: 2, "+b,+a": 1}`)
	if a.Key() != b.Key() || a.Key() == "" {
		t.Errorf("the keys are %q and %q", a.Key(), b.Key())
	}
	first, _ := constraint.ParseChoices("[[+a], [+b]]")
	second, _ := constraint.ParseChoices("[[+b], [+a]]")
	if first.Key() == second.Key() {
		t.Errorf("both keys are %q", first.Key())
	}
}

// FuzzParse checks that whatever is accepted prints as text that means the same, which stored zones rely on.
func FuzzParse(f *testing.F) {
	for text := range accepted {
		f.Add(text)
	}
	f.Add("[[+region=a, +zone=x], [+region=b], []]")
	f.Add("{+a: 0, +b: 1}")
	f.Fuzz(func(t *testing.T, text string) {
		if set, err := constraint.ParseSet(text); err == nil {
			if again, err := constraint.ParseSet(set.String()); err != nil || again.Key() != set.Key() {
				t.Errorf("%q prints as %q, which reads as %q, %v", text, set, again, err)
			}
		}
		if choices, err := constraint.ParseChoices(text); err == nil {
			if again, err := constraint.ParseChoices(choices.String()); err != nil || again.Key() != choices.Key() {
				t.Errorf("%q prints as %q, which reads as %q, %v", text, choices, again, err)
			}
		}
	})
}
