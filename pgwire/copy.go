package pgwire

import (
	"io"
	"slices"

	"github.com/jackc/pgproto3/v2"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// CopyOut starts sending a COPY's data. Each write is one message, which clients expect to hold one row.
// Close the writer after the last row, but not after an error.
func (c *Conn) CopyOut(binary bool, columns int) io.WriteCloser {
	c.sendCopyResponse('H', binary, columns)
	return copyWriter{c}
}

// CopyIn asks the client for a COPY's data. The reader may be used until the session's current method returns;
// read it to its end before reporting success.
func (c *Conn) CopyIn(binary bool, columns int) io.Reader {
	c.sendCopyResponse('G', binary, columns)
	return &copyReader{conn: c}
}

func (c *Conn) sendCopyResponse(kind byte, binary bool, columns int) {
	code := formatCode(binary)
	formats := slices.Repeat([]uint16{code}, columns)
	if kind == 'G' {
		c.send(&pgproto3.CopyInResponse{OverallFormat: byte(code), ColumnFormatCodes: formats})
	} else {
		c.send(&pgproto3.CopyOutResponse{OverallFormat: byte(code), ColumnFormatCodes: formats})
	}
}

type copyWriter struct{ conn *Conn }

func (w copyWriter) Write(row []byte) (int, error) {
	if err := w.conn.finishMessage(append(w.conn.beginMessage(msgCopyData), row...)); err != nil {
		return 0, err
	}
	return len(row), nil
}

func (w copyWriter) Close() error {
	w.conn.send(&pgproto3.CopyDone{})
	return nil
}

type copyReader struct {
	conn *Conn
	data []byte
	err  error
}

func (r *copyReader) Read(p []byte) (int, error) {
	for len(r.data) == 0 {
		if r.err != nil {
			return 0, r.err
		}
		r.data, r.err = r.next()
	}
	n := copy(p, r.data)
	r.data = r.data[n:]
	return n, nil
}

func (r *copyReader) next() ([]byte, error) {
	kind, body, err := r.conn.readMessage(r.conn.server.config.MaxMessageSize)
	if err == nil {
		switch kind {
		case msgCopyData:
			return body, nil
		case msgCopyDone:
			return nil, io.EOF
		case msgCopyFail:
			return nil, newError(sqlerr.QueryCanceled, "COPY from stdin failed: %s", body[:len(body)-1])
		case msgFlush, msgSync: // drivers send these before they know that the statement is a COPY
			return nil, nil
		}
		err = violation("unexpected message type 0x%02X during COPY from stdin", kind)
	}
	if e := asError(err); e.Severity == severityFatal {
		r.conn.Terminate(e)
	}
	return nil, err
}
