package copydata

import (
	"encoding/binary"
	"io"
	"math"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// signature begins the binary format. Two words follow it: flags, and the length of a header extension.
const signature = "PGCOPY\n\xff\r\n\x00"

// controlBytes are written in the text format as a backslash and the letter at the same place in controlLetters.
const (
	controlBytes   = "\b\f\n\r\t\v"
	controlLetters = "bfnrtv"
)

// A Writer encodes rows, with one write for each.
type Writer struct {
	*Format
	out         io.Writer
	env         *types.Env
	line, field []byte
}

// NewWriter writes the header, if the format has one.
func (f *Format) NewWriter(out io.Writer, env *types.Env) (*Writer, error) {
	w := &Writer{Format: f, out: out, env: env}
	if f.binary {
		w.line = append([]byte(signature), make([]byte, 8)...) // clients expect it in the first row's message
	}
	if !f.header {
		return w, nil
	}
	for i, column := range f.columns {
		w.separate(i)
		w.appendField([]byte(column.Name), false)
	}
	return w, w.send("\n")
}

// Write encodes one row.
func (w *Writer) Write(row []types.Value) error {
	if w.binary {
		w.appendBinary(row)
		return w.send("")
	}
	for i, v := range row {
		if w.separate(i); v.IsNull() {
			w.line = append(w.line, w.null...)
			continue
		}
		w.field = w.columns[i].Type.AppendText(w.env, w.field[:0], v)
		w.appendField(w.field, w.forceQuote[i])
	}
	return w.send("\n")
}

// Finish writes what follows the last row.
func (w *Writer) Finish() error {
	if !w.binary {
		return nil
	}
	return w.send("\xff\xff")
}

func (w *Writer) send(ending string) error {
	w.line = append(w.line, ending...)
	_, err := w.out.Write(w.line)
	w.line = w.line[:0]
	return err
}

func (w *Writer) separate(column int) {
	if column > 0 {
		w.line = append(w.line, w.delimiter)
	}
}

func (w *Writer) appendBinary(row []types.Value) {
	w.line = binary.BigEndian.AppendUint16(w.line, uint16(len(row)))
	for i, v := range row {
		if w.line = binary.BigEndian.AppendUint32(w.line, math.MaxUint32); !v.IsNull() {
			start := len(w.line)
			w.line = w.columns[i].Type.AppendBinary(w.env, w.line, v)
			binary.BigEndian.PutUint32(w.line[start-4:], uint32(len(w.line)-start))
		}
	}
}

func (w *Writer) appendField(field []byte, forceQuote bool) {
	switch {
	case !w.csv:
		w.appendEscaped(field)
	case forceQuote || w.needsQuotes(field):
		w.appendQuoted(field)
	default:
		w.line = append(w.line, field...)
	}
}

func (w *Writer) appendEscaped(field []byte) {
	for _, b := range field {
		switch {
		case b >= '\b' && b <= '\r':
			w.line = append(w.line, '\\', controlLetters[strings.IndexByte(controlBytes, b)])
		case b == '\\', b == w.delimiter:
			w.line = append(w.line, '\\', b)
		default:
			w.line = append(w.line, b)
		}
	}
}

func (w *Writer) needsQuotes(field []byte) bool {
	for _, b := range field {
		if b == w.delimiter || b == w.quote || b == '\n' || b == '\r' {
			return true
		}
	}
	return string(field) == w.null || len(w.columns) == 1 && string(field) == endMarker
}

func (w *Writer) appendQuoted(field []byte) {
	w.line = append(w.line, w.quote)
	for _, b := range field {
		if b == w.quote || b == w.escape {
			w.line = append(w.line, w.escape)
		}
		w.line = append(w.line, b)
	}
	w.line = append(w.line, w.quote)
}
