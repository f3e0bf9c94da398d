// Package misc declares the functions that belong to no larger chapter: of sizes, UUIDs and types.
package misc

import (
	"crypto/rand"

	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/decimal"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// Register declares the chapter.
func Register(r *fn.Registry) {
	r.Scalar("pg_typeof(any) regtype", "the type of a value", func(c *fn.Call, _ []types.Value) (types.Value, error) {
		return types.NewInt(int64(c.ArgTypes[0].OID)), nil
	}).Stable().WithNulls()
	r.Scalar("gen_random_uuid() uuid", "a random UUID, of version 4", randomUUID).Volatile()
	r.Scalar("pg_size_pretty(int8) text", "a number of bytes, in a fitting unit",
		lift.Try1(func(n int64) (string, error) { return prettySize(decimal.FromInt(n)) }))
	r.Scalar("pg_size_pretty(numeric) text", "a number of bytes, in a fitting unit", lift.Try1(prettySize))
	r.Scalar("pg_size_bytes(text) int8", "the bytes in a size with a unit", lift.Try1(parseSize))
	r.Scalar("booland_statefunc(bool, bool) bool", "whether both are true", lift.Pure2(func(a, b bool) bool { return a && b }))
	r.Scalar("boolor_statefunc(bool, bool) bool", "whether either is true", lift.Pure2(func(a, b bool) bool { return a || b }))
	registerSenders(r)
}

// registerSenders declares the functions that show a number's binary form.
func registerSenders(r *fn.Registry) {
	for _, t := range []*types.Type{types.Bool, types.Int2, types.Int4, types.Int8, types.Float4, types.Float8, types.Numeric, types.UUID} {
		name := t.Name + "send"
		if t == types.Numeric || t == types.UUID {
			name = t.Name + "_send"
		}
		r.Scalar(name+"("+t.Name+") bytea", "the binary form", lift.Call1(func(c *fn.Call, v types.Value) (string, error) {
			return string(t.AppendBinary(c.Env.Env, nil, v)), nil
		}))
	}
}

func randomUUID(*fn.Call, []types.Value) (types.Value, error) {
	var id [16]byte
	_, err := rand.Read(id[:])
	id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80
	return types.NewText(string(id[:])), err
}
