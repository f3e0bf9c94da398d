package jsontree

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func TestNestingIsBounded(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	if n, err := Parse(nested(MaxDepth)); err != nil || n.Depth() != MaxDepth || n.String() != nested(MaxDepth) {
		t.Errorf("at the limit: %v", err)
	}
	if err := Validate(nested(MaxDepth + 1)); !sqlerr.Is(err, sqlerr.StatementTooComplex) {
		t.Errorf("past the limit: got %v", err)
	}
}

func TestExponentsCannotBlowUpAValue(t *testing.T) {
	if _, err := Parse("[" + strings.Repeat("1e131071,", 200) + "0]"); !sqlerr.Is(err, sqlerr.ProgramLimitExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestKeysAgreeWithOrder(t *testing.T) {
	var nodes []*Node
	for _, text := range strings.Fields(`null "null" 1 1.00 10 "1" -0.0 0 [] {} [[]] [1,2] [1.0,2] [[1],2] [[1,2]] {"a":1} {"a":2,"a":1} {"":[]}`) {
		n, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		nodes = append(nodes, n)
	}
	for _, a := range nodes {
		for _, b := range nodes {
			if bytes.HasPrefix(AppendKey(nil, a), AppendKey(nil, b)) != (Compare(a, b) == 0) {
				t.Errorf("the keys of %s and %s disagree with their order", a, b)
			}
		}
	}
}

func TestContainsStopsWhenTold(t *testing.T) {
	n := NewContainer(Array, []Member{{Value: NullNode}})
	if _, err := Contains(n, n, func() error { return context.Canceled }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"b": [1.50e1, null, "\ud83d\ude04\n"], "a": {}, "b": -0}`)
	f.Fuzz(func(t *testing.T, text string) {
		n, err := Parse(text)
		if err != nil {
			return
		}
		if again, err := Parse(n.String()); err != nil || Validate(text) != nil || Compare(n, again) != 0 {
			t.Errorf("%s does not survive its text: %v", n, err)
		}
	})
}
