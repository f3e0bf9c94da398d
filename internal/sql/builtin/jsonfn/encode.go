package jsonfn

import (
	"cmp"
	"strconv"

	"github.com/plumbline-db/plumbline/internal/sql/calendar"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/jsontree"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// An encoder writes SQL values as JSON text. After its first error it writes nothing more.
type encoder struct {
	*fn.Call
	out []byte
	err error
}

func (e *encoder) text(s string) { e.out = append(e.out, s...) }

func (e *encoder) quoted(s string) { e.out = jsontree.AppendString(e.out, s) }

// comma writes a separator before every item but the first.
func (e *encoder) comma(item int, separator string) {
	if item > 0 {
		e.text(separator)
	}
}

// result returns what was written.
func (e *encoder) result(f flavour) (types.Value, error) {
	if err := cmp.Or(e.err, e.Memory.CheckValue(int64(len(e.out)))); err != nil {
		return types.Null, err
	}
	if f == binary {
		return f.Parse(e.Env.Env, string(e.out))
	}
	return types.NewText(string(e.out)), nil
}

func isContainer(t *types.Type) bool {
	return t.Elem != nil || t == types.AnyArray || t.OID == types.Record.OID
}

func (e *encoder) value(t *types.Type, v types.Value) { e.separated(t, v, ",") }

// separated is value with a choice of what separates the outermost array's or record's items.
func (e *encoder) separated(t *types.Type, v types.Value, separator string) {
	if e.err = cmp.Or(e.err, e.Step(), e.Memory.CheckValue(int64(len(e.out)))); e.err != nil {
		return
	}
	switch {
	case v.IsNull():
		e.text("null")
	case t.OID == types.Record.OID:
		e.record(v.Row(), separator)
	case isContainer(t):
		array := v.Array()
		e.array(cmp.Or(t.Elem, array.Elem), array.Dims, array.Values, separator)
	case t == types.JSON || t == types.JSONB:
		e.out = t.AppendText(e.Env.Env, e.out, v)
	default:
		if text := e.scalarText(t, v); t == types.Bool || isNumber(t) && jsontree.IsNumber(text) {
			e.text(text)
		} else {
			e.quoted(text)
		}
	}
}

func isNumber(t *types.Type) bool {
	return t == types.Int2 || t == types.Int4 || t == types.Int8 || t == types.Float4 || t == types.Float8 || t == types.Numeric
}

// scalarText is the text form, except that dates are in ISO 8601 whatever the session's style.
func (e *encoder) scalarText(t *types.Type, v types.Value) string {
	settings := calendar.Settings{Zone: e.TimeZone, Style: calendar.StyleXSD}
	switch t {
	case types.Bool:
		return strconv.FormatBool(v.Bool())
	case types.Date:
		return string(calendar.AppendDate(nil, settings, v.Int()))
	case types.Timestamp, types.TimestampTZ:
		return string(calendar.AppendTimestamp(nil, settings, v.Int(), t == types.TimestampTZ))
	}
	return t.Text(e.Env.Env, v)
}

func (e *encoder) array(elem *types.Type, dims []types.Dim, values []types.Value, separator string) {
	e.text("[")
	for i := 0; len(dims) > 0 && i < dims[0].Len; i++ {
		e.comma(i, separator)
		if stride := len(values) / dims[0].Len; len(dims) > 1 {
			e.array(elem, dims[1:], values[i*stride:(i+1)*stride], ",")
		} else {
			e.value(elem, values[i])
		}
	}
	e.text("]")
}

func (e *encoder) record(row *types.Row, separator string) {
	e.text("{")
	for i, field := range row.Fields {
		e.comma(i, separator)
		e.quoted(field.Name)
		e.text(":")
		e.value(field.Type, row.Values[i])
	}
	e.text("}")
}

// field writes a key, which is not NULL, and a value.
func (e *encoder) field(of []*types.Type, pair []types.Value) {
	if isContainer(of[0]) || of[0] == types.JSON || of[0] == types.JSONB {
		e.err = cmp.Or[error](e.err, invalid("key value must be scalar, not array, composite, or json"))
		return
	}
	e.quoted(e.scalarText(of[0], pair[0]))
	e.text(" : ")
	e.value(of[1], pair[1])
}
