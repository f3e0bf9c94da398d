package copydata

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/plumbline-db/plumbline/internal/sql/types"
)

func (r *Reader) readSignature() error {
	header, err := r.readBytes(len(signature) + 8)
	switch {
	case err != nil:
		return err
	case !bytes.HasPrefix(header, []byte(signature)):
		return badFormat("COPY file signature not recognized")
	case binary.BigEndian.Uint16(header[len(signature):]) != 0:
		return badFormat("unrecognized critical flags in COPY file header")
	}
	_, err = r.readBytes(int(binary.BigEndian.Uint32(header[len(signature)+4:])))
	return err
}

func (r *Reader) readBinary() ([]types.Value, error) {
	if _, err := r.in.Peek(1); err != nil {
		return nil, err // the trailer is optional
	}
	header, err := r.readBytes(2)
	if err != nil {
		return nil, err
	}
	switch count := int(int16(binary.BigEndian.Uint16(header))); {
	case count == -1:
		if _, err := r.in.Peek(1); err != nil {
			return nil, err
		}
		return nil, badFormat("received copy data after EOF marker")
	case count != len(r.columns):
		return nil, badFormat("row field count is %d, expected %d", count, len(r.columns))
	}
	row := make([]types.Value, len(r.columns))
	for i, column := range r.columns {
		if row[i], err = r.readBinaryValue(column.Type); err != nil {
			return nil, err
		}
	}
	return row, nil
}

func (r *Reader) readBinaryValue(t *types.Type) (types.Value, error) {
	header, err := r.readBytes(4)
	if err != nil {
		return types.Null, err
	}
	length := int(int32(binary.BigEndian.Uint32(header)))
	if length == -1 {
		return types.Null, nil
	}
	if length < 0 {
		return types.Null, badFormat("invalid field size")
	}
	data, err := r.readBytes(length)
	if err != nil {
		return types.Null, err
	}
	return t.Decode(r.env.Env, data)
}

// readBytes returns the next n bytes, which are valid until the next call. It allocates only as they arrive.
func (r *Reader) readBytes(n int) ([]byte, error) {
	if err := r.env.Memory.CheckValue(int64(n)); err != nil {
		return nil, err
	}
	data, err := r.in.Peek(min(n, r.in.Size()))
	if len(data) == n {
		_, err = r.in.Discard(n)
	} else if err == nil {
		var large bytes.Buffer
		_, err = io.CopyN(&large, r.in, int64(n))
		data = large.Bytes()
	}
	if atEnd(err) {
		return nil, badFormat("unexpected EOF in COPY data")
	}
	return data, err
}
