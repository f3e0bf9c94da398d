package copydata

import (
	"bufio"
	"errors"
	"io"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// endMarker, alone on a line, ends the data of the text and csv formats.
const endMarker = `\.`

// A Reader decodes rows. No row may be larger than the limit on one value.
type Reader struct {
	*Format
	in  *bufio.Reader
	env *fn.Env

	started bool
	line    []byte
	field   []byte
	lines   int
	ending  string // of the first line
}

// NewReader reads from in, in this format.
func (f *Format) NewReader(in io.Reader, env *fn.Env) *Reader {
	return &Reader{Format: f, in: bufio.NewReader(in), env: env}
}

// Line is the number of the row that was read last, counting a header.
func (r *Reader) Line() int { return r.lines }

// Read returns a new row, to which no type modifier has been applied. After the last row it consumes what is left of the
// input, and returns io.EOF.
func (r *Reader) Read() ([]types.Value, error) {
	if !r.started {
		r.started = true
		if err := r.readHeader(); err != nil {
			return nil, err
		}
	}
	if r.lines++; r.binary {
		return r.readBinary()
	}
	row, err := r.readFields()
	if err != nil {
		return nil, err
	}
	if len(row) < len(r.columns) {
		return nil, badFormat("missing data for column %q", r.columns[len(row)].Name)
	}
	for i, text := range row {
		if !text.IsNull() {
			if row[i], err = r.columns[i].Type.Parse(r.env.Env, text.Text()); err != nil {
				return nil, err
			}
		}
	}
	return row, nil
}

func (r *Reader) readHeader() error {
	if r.binary {
		return r.readSignature()
	}
	if !r.header {
		return nil
	}
	if r.lines++; !r.matchHeader {
		return r.readLine()
	}
	names, err := r.readFields()
	if err != nil {
		return err
	}
	if len(names) != len(r.columns) {
		return badFormat("wrong number of fields in header line: got %d, expected %d", len(names), len(r.columns))
	}
	for i, name := range names {
		if name.IsNull() || name.Text() != r.columns[i].Name {
			return badFormat("column name mismatch in header line field %d: expected %q", i+1, r.columns[i].Name)
		}
	}
	return nil
}

// readFields returns the next line's fields, as text or NULL. There are no more of them than columns.
func (r *Reader) readFields() ([]types.Value, error) {
	if err := r.readLine(); err != nil {
		return nil, err
	}
	row := make([]types.Value, 0, len(r.columns))
	for rest := r.line; len(r.columns) > 0 || len(rest) > 0; {
		column := len(row)
		if column == len(r.columns) {
			return nil, badFormat("extra data after last expected column")
		}
		var length int
		if r.csv {
			length = r.unquote(rest)
		} else {
			length = r.unescape(rest)
		}
		value, err := r.fieldValue(column, rest[:length])
		if row = append(row, value); err != nil || length == len(rest) {
			return row, err
		}
		rest = rest[length+1:]
	}
	return row, nil
}

// fieldValue returns r.field, which was written as raw.
func (r *Reader) fieldValue(column int, raw []byte) (types.Value, error) {
	if string(raw) == r.null {
		if r.forceNotNull[column] {
			return types.NewText(r.null), nil
		}
		return types.Null, nil
	}
	text := string(r.field)
	if r.forceNull[column] && text == r.null {
		return types.Null, nil
	}
	return types.NewText(text), types.CheckText(text)
}

// finish consumes what follows the end of the data.
func (r *Reader) finish() error {
	if _, err := io.Copy(io.Discard, r.in); err != nil {
		return err
	}
	return io.EOF
}

func badFormat(format string, args ...any) error {
	return sqlerr.New(sqlerr.BadCopyFileFormat, format, args...)
}

func atEnd(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }
