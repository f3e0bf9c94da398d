package types_test

import (
	"bytes"
	"cmp"
	"math/rand/v2"
	"testing"

	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// samples holds text forms of each type. Equal values are in one group, and the groups ascend.
var samples = map[*types.Type][][]string{
	types.Int8:          {{"-9223372036854775808"}, {"0", "-0"}, {"1"}},
	types.Float8:        {{"-inf"}, {"0", "-0"}, {"5e-324"}, {"inf"}, {"nan", "-NaN"}},
	types.Numeric:       {{"-inf"}, {"-1.5", "-1.500"}, {"0", "0.00"}, {"1"}, {"10", "1e1", "10.0"}, {"inf"}, {"nan"}},
	types.Text:          {{""}, {"B"}, {"a"}, {"a "}, {"é"}},
	types.BPChar:        {{"", "  "}, {"a", "a "}, {"a b"}},
	types.Bytea:         {{""}, {`\x00`, `\000`}, {`\xff`}},
	types.Text.Array:    {{"{}"}, {`{""}`}, {"[0:0]={a}"}, {"{a}"}, {"{a,b}"}, {"{{a,b}}"}, {`{"a,b"}`}, {"{NULL}"}},
	types.Numeric.Array: {{"{1,2}", "{1.0,2.00}"}, {"{1,NULL}"}, {"{12}"}},
}

func eachSample(t *testing.T, typ *types.Type, visit func(rank int, text string, v types.Value)) {
	t.Helper()
	for rank, group := range samples[typ] {
		for _, text := range group {
			v, err := typ.Parse(types.DefaultEnv(), text)
			if err != nil {
				t.Fatalf("%s %q: %v", typ.Name, text, err)
			}
			visit(rank, text, v)
		}
	}
}

func TestKeysAgreeWithOrder(t *testing.T) {
	for typ := range samples {
		eachSample(t, typ, func(rankA int, textA string, a types.Value) {
			eachSample(t, typ, func(rankB int, textB string, b types.Value) {
				if got, want := typ.Order.Compare(a, b), cmp.Compare(rankA, rankB); got != want {
					t.Errorf("%s: %q against %q is %d, want %d", typ.Name, textA, textB, got, want)
				}
				if bytes.HasPrefix(typ.Order.AppendKey(nil, a), typ.Order.AppendKey(nil, b)) != (rankA == rankB) {
					t.Errorf("%s: the keys of %q and %q do not tell whether they are equal", typ.Name, textA, textB)
				}
			})
		})
	}
}

func TestDamagedBinaryFormsAreRefusedOrPrintable(t *testing.T) {
	env, random := types.DefaultEnv(), rand.New(rand.NewPCG(1, 2))
	for _, typ := range types.All() {
		eachSample(t, typ, func(_ int, text string, v types.Value) {
			for range 50 {
				data := typ.AppendBinary(env, nil, v)
				if len(data) > 0 {
					data[random.IntN(len(data))] = byte(random.Uint32())
				}
				damaged, err := typ.Decode(env, data)
				if err != nil {
					continue
				}
				if again, err := typ.Parse(env, typ.Text(env, damaged)); err != nil || typ.Order.Compare(damaged, again) != 0 {
					t.Errorf("%s %q, damaged to %x, does not survive its text form: %v", typ.Name, text, data, err)
				}
			}
		})
	}
}

func TestSizeBoundsTheTextOfNestedRecords(t *testing.T) {
	v, typ := types.NewText(`"`), types.Text
	for depth := range 16 {
		v, typ = types.NewRow([]types.Field{{Type: typ}}, []types.Value{v}), types.Record
		if length := len(typ.Text(types.DefaultEnv(), v)); int64(length) > v.Size() {
			t.Fatalf("at depth %d the text has %d bytes, and the size is %d", depth, length, v.Size())
		}
	}
}
