package stringfn

import (
	"cmp"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

func registerSplits(r *fn.Registry) {
	r.Scalar("split_part(text, text, int4) text", "the nth field, from the end if n is negative", lift.Try3(splitPart))
	for _, args := range []string{"(text, text)", "(text, text, text)"} {
		r.Set("string_to_table"+args+" text", "the fields between delimiters, as rows", fields).WithNulls()
		r.Scalar("string_to_array"+args+" text[]", "the fields between delimiters, as an array", fieldArray).WithNulls()
	}
	r.Scalar("array_to_string(anyarray, text) text", "the elements, joined by a delimiter", joinElements).Stable()
	r.Scalar("array_to_string(anyarray, text, text) text", "the elements, joined by a delimiter, with a text for null",
		joinElements).Stable().WithNulls()
}

func splitPart(s, delimiter string, n int64) (string, error) {
	if n == 0 {
		return "", invalidParameter("field position must not be zero")
	}
	if delimiter == "" {
		delimiter = "\x00" // which no text contains
	}
	if n < 0 {
		n += int64(strings.Count(s, delimiter)) + 2
	}
	for field := range strings.SplitSeq(s, delimiter) {
		if n--; n == 0 {
			return field, nil
		}
	}
	return "", nil
}

// fields splits at a delimiter, or between characters if that is NULL. A third argument is the text that means NULL.
func fields(c *fn.Call, args []types.Value, emit func([]types.Value) error) error {
	if args[0].IsNull() || args[0].Text() == "" {
		return nil
	}
	parts := strings.SplitSeq(args[0].Text(), "")
	if !args[1].IsNull() {
		parts = strings.SplitSeq(args[0].Text(), cmp.Or(args[1].Text(), "\x00"))
	}
	yield := c.Yield(emit)
	for part := range parts {
		field := types.NewText(part)
		if len(args) > 2 && !args[2].IsNull() && part == args[2].Text() {
			field = types.Null
		}
		if err := yield(field); err != nil {
			return err
		}
	}
	return nil
}

func fieldArray(c *fn.Call, args []types.Value) (types.Value, error) {
	if args[0].IsNull() {
		return types.Null, nil
	}
	return fn.Collect(c, fields, args)
}

func joinElements(c *fn.Call, args []types.Value) (types.Value, error) {
	if args[0].IsNull() || args[1].IsNull() {
		return types.Null, nil
	}
	array, b, delimiter := args[0].Array(), fn.Builder{Env: c.Env}, ""
	for _, element := range array.Values {
		t := array.Elem
		if element.IsNull() && len(args) > 2 {
			element, t = args[2], types.Text
		}
		if !element.IsNull() && b.Err() == nil {
			b.Write(delimiter)
			b.Write(t.Text(c.Env.Env, element))
			delimiter = args[1].Text()
		}
	}
	joined, err := b.Result()
	return types.NewText(joined), err
}
