package pgwire

import (
	"math"

	"github.com/jackc/pgproto3/v2"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

const (
	flushSize       = 64 << 10
	keptWriteBuffer = 4 * flushSize // a larger buffer is dropped once it is empty
	maxOutgoing     = 1<<30 - 1     // what clients accept in one message
)

// WriteColumns describes the rows that follow. Only the simple protocol calls for it.
func (c *Conn) WriteColumns(columns []Column) {
	// pgproto3 would need a copy of every column and name.
	out := c.beginMessage('T')
	out = byteOrder.AppendUint16(out, uint16(len(columns)))
	for _, column := range columns {
		out = append(append(out, wireString(column.Name)...), 0)
		out = byteOrder.AppendUint32(out, column.Table)
		out = byteOrder.AppendUint16(out, uint16(column.Number))
		out = byteOrder.AppendUint32(out, column.Type)
		out = byteOrder.AppendUint16(out, uint16(column.Size))
		out = byteOrder.AppendUint32(out, uint32(column.Modifier))
		out = byteOrder.AppendUint16(out, formatCode(column.Binary))
	}
	_ = c.finishMessage(out)
}

// WriteRow sends a row of n values. appendValue appends value i to the write buffer itself, or reports that it is NULL;
// if it fails, nothing of the row is sent.
func (c *Conn) WriteRow(n int, appendValue func(dst []byte, i int) (out []byte, null bool, err error)) error {
	out := byteOrder.AppendUint16(c.beginMessage('D'), uint16(n))
	for i := range n {
		out = byteOrder.AppendUint32(out, math.MaxUint32)
		start := len(out)
		extended, null, err := appendValue(out, i)
		if err != nil {
			return err
		}
		if !null {
			out = extended
			byteOrder.PutUint32(out[start-4:], uint32(len(out)-start))
		}
		if len(out)-len(c.out) > maxOutgoing {
			break
		}
	}
	return c.finishMessage(out)
}

// WriteComplete ends a statement's result with its command tag, such as "SELECT 3". An empty tag stands for an empty query.
func (c *Conn) WriteComplete(tag string) {
	if tag == "" {
		c.send(&pgproto3.EmptyQueryResponse{})
		return
	}
	_ = c.finishMessage(append(append(c.beginMessage('C'), tag...), 0))
}

// WriteNotice sends a notice. Its severity defaults to NOTICE.
func (c *Conn) WriteNotice(notice *Error) {
	c.send((*pgproto3.NoticeResponse)(notice.response("NOTICE")))
}

// WriteParameter tells the client the value of a setting.
func (c *Conn) WriteParameter(name, value string) {
	c.send(&pgproto3.ParameterStatus{Name: wireString(name), Value: wireString(value)})
}

func formatCode(binary bool) uint16 {
	if binary {
		return 1
	}
	return 0
}

// beginMessage returns the write buffer extended by a header. Nothing is sent unless finishMessage follows.
func (c *Conn) beginMessage(kind byte) []byte { return append(c.out, kind, 0, 0, 0, 0) }

// finishMessage accepts the write buffer extended by one message, whose length it fills in.
func (c *Conn) finishMessage(out []byte) error {
	start := len(c.out) + 1
	if len(out)-start > maxOutgoing {
		return newError(sqlerr.ProgramLimitExceeded, "a row is larger than the protocol's limit of 1 GiB")
	}
	byteOrder.PutUint32(out[start:], uint32(len(out)-start))
	c.out = out
	return c.flushIfFull()
}

func (c *Conn) send(message pgproto3.BackendMessage) {
	out, err := message.Encode(c.out)
	if err != nil {
		c.Terminate(asError(err))
		return
	}
	c.out = out
	_ = c.flushIfFull()
}

func (c *Conn) flushIfFull() error {
	if len(c.out) < flushSize {
		return nil
	}
	return c.flush()
}

// flush writes in bounded pieces, so that the patrol can tell a slow reader from one that has stopped.
func (c *Conn) flush() error {
	for pending := c.out; len(pending) > 0 && !c.writeFailed; {
		c.writes.Add(1)
		n, err := c.stream.Write(pending[:min(len(pending), keptWriteBuffer)])
		c.writes.Add(1)
		pending, c.writeFailed = pending[n:], err != nil
	}
	if c.out = c.out[:0]; cap(c.out) > keptWriteBuffer {
		c.out = nil
	}
	if !c.writeFailed {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.terminate(errDisconnected)
	return c.control.ended
}
