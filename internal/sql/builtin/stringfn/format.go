package stringfn

import (
	"math"
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func registerFormat(r *fn.Registry) {
	concatenate := lift.Call2(func(c *fn.Call, a, b types.Value) (string, error) {
		return join(c, asText(c, c.ArgTypes[0], a), asText(c, c.ArgTypes[1], b))
	})
	r.Operator("||", r.Scalar("textanycat(text, anynonarray) text", "concatenate", concatenate)).Stable()
	r.Operator("||", r.Scalar("anytextcat(anynonarray, text) text", "concatenate", concatenate)).Stable()
	r.Scalar("concat(variadic any) text", "concatenate the values that are not null",
		func(c *fn.Call, args []types.Value) (types.Value, error) {
			return concat(c, args, 0, types.NewText(""))
		}).Stable().WithNulls()
	r.Scalar("concat_ws(text, variadic any) text", "join the values that are not null with a separator",
		func(c *fn.Call, args []types.Value) (types.Value, error) { return concat(c, args, 1, args[0]) }).Stable().WithNulls()
	r.Scalar("format(text) text", "fill in a template", format).Stable().WithNulls()
	r.Scalar("format(text, variadic any) text", "fill in a template", format).Stable().WithNulls()
}

func concat(c *fn.Call, args []types.Value, first int, separator types.Value) (types.Value, error) {
	values, valueTypes, known := c.Rest(args, first)
	if !known || separator.IsNull() {
		return types.Null, nil
	}
	b, before := fn.Builder{Env: c.Env}, ""
	for i, v := range values {
		if !v.IsNull() && b.Err() == nil {
			b.Write(before)
			b.Write(valueTypes[i].Text(c.Env.Env, v))
			before = separator.Text()
		}
	}
	joined, err := b.Result()
	return types.NewText(joined), err
}

// A formatter fills in specifiers of the form %[position$][-][width]type.
type formatter struct {
	fn.Builder
	template   string // what is left of it
	values     []types.Value
	valueTypes []*types.Type
	next       int // the index of the value that a specifier without a position takes
}

// A specifier's positions count from 1, and 0 means the next value.
type specifier struct {
	position, width, widthPosition int64
	leftAligned, widthFromValue    bool
}

const percentHint = `For a single "%%" use "%%%%".`

var errNumberRange = sqlerr.New(sqlerr.NumericValueOutOfRange, "number is out of range")

func format(c *fn.Call, args []types.Value) (types.Value, error) {
	if args[0].IsNull() {
		return types.Null, nil
	}
	f := formatter{Builder: fn.Builder{Env: c.Env}, template: args[0].Text()}
	f.values, f.valueTypes, _ = c.Rest(args, 1)
	for f.Err() == nil {
		plain, rest, more := strings.Cut(f.template, "%")
		if f.Write(plain); !more {
			break
		}
		if f.template = rest; f.take("%") {
			f.Write("%")
		} else if err := f.fillIn(); err != nil {
			return types.Null, err
		}
	}
	text, err := f.Result()
	return types.NewText(text), err
}

func (f *formatter) take(token string) (found bool) {
	f.template, found = strings.CutPrefix(f.template, token)
	return found
}

// number reads digits, and returns -1 if there are none.
func (f *formatter) number() (int64, error) {
	digits := f.template[:len(f.template)-len(strings.TrimLeft(f.template, "0123456789"))]
	if f.template = f.template[len(digits):]; digits == "" {
		return -1, nil
	}
	n, err := strconv.ParseInt(digits, 10, 32)
	if err != nil {
		return 0, errNumberRange
	}
	return n, nil
}

// position reads n$, and returns 0 if that is not next.
func (f *formatter) position() (int64, error) {
	before := f.template
	n, err := f.number()
	if err != nil || n < 0 || !f.take("$") {
		f.template = before
		return 0, err
	}
	if n == 0 {
		return 0, invalidParameter("format specifies argument 0, but arguments are numbered from 1")
	}
	return n, nil
}

func (f *formatter) specifier() (s specifier, err error) {
	if s.position, err = f.position(); err != nil {
		return s, err
	}
	for f.take("-") {
		s.leftAligned = true
	}
	if s.widthFromValue = f.take("*"); s.widthFromValue {
		s.widthPosition, err = f.position()
		return s, err
	}
	s.width, err = f.number()
	s.width = max(s.width, 0)
	return s, err
}

// value returns a value's text form, or NULL.
func (f *formatter) value(position int64) (types.Value, error) {
	if position > 0 {
		f.next = int(position) - 1
	}
	if f.next >= len(f.values) {
		return types.Null, invalidParameter("too few arguments for format()")
	}
	v, t := f.values[f.next], f.valueTypes[f.next]
	if f.next++; v.IsNull() {
		return v, nil
	}
	return types.NewText(t.Text(f.Env.Env, v)), nil
}

func (f *formatter) widthAt(position int64) (int64, error) {
	v, err := f.value(position)
	if err != nil || v.IsNull() {
		return 0, err
	}
	if v, err = types.Int4.Parse(f.Env.Env, v.Text()); v.Int() == math.MinInt32 {
		return 0, errNumberRange
	}
	return v.Int(), err
}

func (f *formatter) fillIn() error {
	s, err := f.specifier()
	kind := characters.first(f.template, 1)
	switch {
	case err != nil:
		return err
	case kind == "":
		return invalidParameter("unterminated format() type specifier").WithHint(percentHint)
	case !strings.ContainsAny(kind, "sIL"):
		return invalidParameter(`unrecognized format() type specifier "%s"`, kind).WithHint(percentHint)
	case s.widthFromValue:
		if s.width, err = f.widthAt(s.widthPosition); err != nil {
			return err
		}
	}
	f.take(kind)
	v, err := f.value(s.position)
	if err != nil {
		return err
	}
	text, err := render(kind, v)
	padding := max(s.width, -s.width) - types.CharCount(text)
	if s.leftAligned || s.width < 0 {
		f.Write(text)
		f.Repeat(" ", padding)
	} else {
		f.Repeat(" ", padding)
		f.Write(text)
	}
	return err
}

func render(kind string, v types.Value) (string, error) {
	switch {
	case kind == "L":
		return quoteNullable(v), nil
	case kind == "I" && v.IsNull():
		return "", sqlerr.New(sqlerr.NullValueNotAllowed, "null values cannot be formatted as an SQL identifier")
	case kind == "I":
		return lex.QuoteIdent(v.Text()), nil
	case v.IsNull():
		return "", nil
	}
	return v.Text(), nil
}
