package stringfn

import (
	"math"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A unit is what the positions in a string count.
type unit struct {
	count  func(s string) int64
	offset func(s string, n int64) int
}

var (
	characters = unit{types.CharCount, types.CharOffset}
	octets     = unit{
		func(s string) int64 { return int64(len(s)) },
		func(s string, n int64) int { return int(min(max(n, 0), int64(len(s)))) },
	}
)

var errNegativeLength = sqlerr.New(sqlerr.SubstringError, "negative substring length not allowed")

// registerSlices declares what text and bytea have in common. In its signatures, T stands for the type.
func registerSlices(r *fn.Registry, t *types.Type, u unit) {
	declare := func(signature, doc string, impl fn.Scalar) *fn.Function {
		return r.Scalar(strings.ReplaceAll(signature, "T", t.Name), doc, impl)
	}
	r.Operator("||", declare("Tcat(T, T) T", "concatenate",
		lift.Call2(func(c *fn.Call, a, b string) (string, error) { return join(c, a, b) })))
	declare("length(T) int4", "length", lift.Pure1(u.count))
	declare("octet_length(T) int4", "length in bytes", lift.Pure1(octets.count))
	declare("bit_length(T) int4", "length in bits",
		lift.Try1(func(s string) (types.Value, error) { return types.Int4.CheckedInt(8 * int64(len(s))) }))
	declare("position(T, T) int4", "where a substring first occurs, or 0", lift.Pure2(u.position))
	for _, name := range []string{"substr", "substring"} {
		declare(name+"(T, int4) T", "the part from a position on", lift.Pure2(u.from))
		declare(name+"(T, int4, int4) T", "the part at a position, of a length", lift.Try3(u.substring))
	}
	declare("overlay(T, T, int4) T", "overwrite from a position on", u.overlay)
	declare("overlay(T, T, int4, int4) T", "replace the part at a position, of a length", u.overlay)
}

func (u unit) position(s, part string) int64 {
	if before, _, found := strings.Cut(s, part); found {
		return u.count(before) + 1
	}
	return 0
}

func (u unit) from(s string, start int64) string { return s[u.offset(s, start-1):] }

func (u unit) first(s string, n int64) string { return s[:u.offset(s, n)] }

func (u unit) substring(s string, start, length int64) (string, error) {
	if length < 0 {
		return "", errNegativeLength
	}
	return u.first(u.from(s, start), length+min(start-1, 0)), nil
}

func (u unit) overlay(c *fn.Call, args []types.Value) (types.Value, error) {
	s, replacement, start := args[0].Text(), args[1].Text(), args[2].Int()
	end := start + u.count(replacement)
	if len(args) > 3 {
		end = start + args[3].Int()
	}
	switch {
	case start <= 0:
		return types.Null, errNegativeLength
	case end > math.MaxInt32:
		return types.Null, types.Int4.OutOfRange()
	}
	result, err := join(c, u.first(s, start-1), replacement, u.from(s, end))
	return types.NewText(result), err
}
