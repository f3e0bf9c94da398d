package session

import (
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/pgwire"
)

// A rowWriter encodes results into the connection's buffer. A session reuses one, so it allocates nothing.
type rowWriter struct {
	conn    *pgwire.Conn
	env     *types.Env
	fields  []field
	row     []types.Value
	sent    int
	columns []pgwire.Column

	emit   emitter
	encode func(dst []byte, i int) ([]byte, bool, error)
}

type field struct {
	codec  types.Codec
	binary bool
}

func (w *rowWriter) init(conn *pgwire.Conn) { w.conn, w.emit, w.encode = conn, w.write, w.appendValue }

// describe returns a description that is valid until the next call.
func (w *rowWriter) describe(outputs []plan.Output, formats pgwire.Formats) []pgwire.Column {
	w.columns = w.columns[:0]
	for i, o := range outputs {
		w.columns = append(w.columns, pgwire.Column{
			Name: o.Name, Table: uint32(o.Table), Number: o.Position,
			Type: uint32(o.Type.OID), Size: o.Type.Length, Modifier: o.Modifier, Binary: formats.Binary(i),
		})
	}
	return w.columns
}

// start begins a result, and returns what its rows are to be given to.
func (w *rowWriter) start(x *execution, outputs []plan.Output, formats pgwire.Formats) emitter {
	w.env, w.fields, w.sent = &x.format, w.fields[:0], 0
	for i, o := range outputs {
		w.fields = append(w.fields, field{o.Type.Codec, formats.Binary(i)})
	}
	return w.emit
}

// forget lets go of the last execution, so that an idle session keeps no snapshot alive.
func (w *rowWriter) forget() { w.env, w.row = nil, nil }

func (w *rowWriter) write(row []types.Value) error {
	w.row = row
	w.sent++
	return w.conn.WriteRow(len(w.fields), w.encode)
}

func (w *rowWriter) appendValue(dst []byte, i int) ([]byte, bool, error) {
	switch v, f := w.row[i], &w.fields[i]; {
	case v.IsNull():
		return dst, true, nil
	case f.binary:
		return f.codec.AppendBinary(w.env, dst, v), false, nil
	default:
		return f.codec.AppendText(w.env, dst, v), false, nil
	}
}
