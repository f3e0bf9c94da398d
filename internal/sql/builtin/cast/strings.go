package cast

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func registerStrings(r *fn.Registry) {
	text, varchar, bpchar, name, char := types.Text, types.Varchar, types.BPChar, types.Name, types.Char
	interchangeable(r, text, varchar)
	r.CastWith(fn.Implicit, text, bpchar, nil)
	r.CastWith(fn.Implicit, varchar, bpchar, nil)
	r.CastWith(fn.Implicit, types.NodeTree, text, nil)
	r.CastWith(fn.Implicit, bpchar, varchar, declare(r, fn.Implicit, bpchar, text, lift.Pure1(types.Unpadded)))

	declare(r, fn.Implicit, name, text, lift.Identity)
	declare(r, fn.Assignment, name, varchar, lift.Identity)
	declare(r, fn.Assignment, name, bpchar, lift.Identity)
	declare(r, fn.Implicit, text, name, lift.Pure1(types.NewName))
	declare(r, fn.Implicit, varchar, name, lift.Pure1(types.NewName))
	declare(r, fn.Implicit, bpchar, name, lift.Pure1(func(s string) types.Value { return types.Unpadded(types.NewName(s)) }))

	spelledOut := declare(r, fn.Assignment, types.Bool, text, lift.Pure1(strconv.FormatBool))
	toChar := declare(r, fn.Assignment, text, char, lift.Try1(func(s string) (types.Value, error) { return char.Parse(nil, s) }))
	for _, t := range []*types.Type{varchar, bpchar} {
		r.CastWith(fn.Assignment, types.Bool, t, spelledOut)
		r.CastWith(fn.Assignment, t, char, toChar)
	}
	fromChar := lift.Pure1(func(v types.Value) string { return char.Text(nil, v) })
	r.CastWith(fn.Assignment, char, varchar, declare(r, fn.Implicit, char, text, fromChar))
	declare(r, fn.Assignment, char, bpchar, lift.Try1(func(n int64) (string, error) {
		if n == 0 || n >= utf8.RuneSelf { // PostgreSQL makes a string that is not valid text
			return "", sqlerr.Unsupported(`casting the "char" with code %d to character`, n).WithHint("Cast it to text.")
		}
		return string(rune(n)), nil
	}))
	declare(r, fn.Explicit, char, types.Int4, lift.Pure1(func(n int64) int64 { return int64(int8(n)) }))
	declare(r, fn.Explicit, types.Int4, char, lift.Try1(func(n int64) (int64, error) {
		if char.Wrap(n) != n {
			return 0, char.OutOfRange()
		}
		return int64(byte(n)), nil
	}))

	r.Cast(fn.Implicit, r.Scalar("varchar(varchar, int4, bool) varchar", "cut to a declared length", fitString(varchar)))
	r.Cast(fn.Implicit, r.Scalar("bpchar(bpchar, int4, bool) bpchar", "cut or pad to a declared length", fitString(bpchar)))
}

// fitString applies a declared length. Only an explicit cast may cut anything but spaces.
func fitString(t *types.Type) fn.Scalar {
	return lift.Call3(func(c *fn.Call, s string, modifier int64, explicit bool) (string, error) {
		missing := types.DeclaredLength(int32(modifier))
		if missing < 0 {
			return s, nil
		}
		for end := range s {
			if missing--; missing >= 0 {
				continue
			}
			if !explicit && strings.TrimLeft(s[end:], " ") != "" {
				return "", sqlerr.New(sqlerr.StringDataRightTruncation, "value too long for type %s", types.Format(t, int32(modifier)))
			}
			return s[:end], nil
		}
		if t == types.Varchar {
			return s, nil
		}
		if err := c.Memory.CheckValue(int64(len(s) + missing)); err != nil {
			return "", err
		}
		return s + strings.Repeat(" ", missing), nil
	})
}
