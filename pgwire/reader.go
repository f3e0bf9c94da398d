package pgwire

import (
	"encoding/binary"
	"io"
	"slices"
)

const (
	maxHandshakeMessage = 10_000

	minReadBuffer  = 2 << 10
	keptReadBuffer = 128 << 10 // a larger buffer is dropped once it is empty
	maxReadAhead   = 64 << 10
)

var byteOrder = binary.BigEndian

// reader buffers a client's bytes. A read may be interrupted anywhere and resumed, and the buffer grows only as bytes
// really arrive, whatever length a header claims.
type reader struct {
	source io.Reader
	buffer []byte
	offset int    // where the unread part of the buffer begins
	ahead  []byte // what readAhead has read; it follows the buffer
}

func (r *reader) unread() []byte { return r.buffer[r.offset:] }

// take consumes n bytes, which stay valid until the next fill.
func (r *reader) take(n int) []byte {
	r.offset += n
	return r.buffer[r.offset-n : r.offset : r.offset]
}

// fill reads once, towards having size unread bytes.
func (r *reader) fill(size int) error {
	unread := r.unread()
	if len(unread) == 0 && cap(r.buffer) > keptReadBuffer {
		r.buffer = nil
	} else if r.offset > 0 {
		r.buffer = r.buffer[:copy(r.buffer, unread)]
	}
	r.offset = 0
	if len(r.ahead) > 0 {
		r.buffer, r.ahead = append(r.buffer, r.ahead...), nil
		return nil
	}
	if n := len(r.buffer); n == cap(r.buffer) {
		r.buffer = slices.Grow(r.buffer, max(min(size-n, n), minReadBuffer))
	}
	return readInto(r.source, &r.buffer)
}

// readAhead reads until an error, or until it holds maxReadAhead bytes. It may run beside unread and take, but not fill.
func (r *reader) readAhead() error {
	for len(r.ahead) < maxReadAhead {
		r.ahead = slices.Grow(r.ahead, minReadBuffer)
		if err := readInto(r.source, &r.ahead); err != nil {
			return err
		}
	}
	return nil
}

// readInto reads into the spare capacity of a buffer. An error that comes with data is left for the next read to repeat.
func readInto(source io.Reader, buffer *[]byte) error {
	b := *buffer
	n, err := source.Read(b[len(b):cap(b)])
	*buffer = b[:len(b)+n]
	if n > 0 {
		return nil
	}
	return err
}

// peek waits until size bytes are unread, and returns them.
func (c *Conn) peek(size int) ([]byte, error) {
	for len(c.in.unread()) < size {
		if err := c.await(size); err != nil {
			return nil, err
		}
	}
	return c.in.unread()[:size], nil
}

// readBody reads a frame whose length follows skip bytes, and returns what comes after the length.
func (c *Conn) readBody(skip, limit int) ([]byte, error) {
	header, err := c.peek(skip + 4)
	if err != nil {
		return nil, err
	}
	length := int64(byteOrder.Uint32(header[skip:]))
	if length < 4 {
		return nil, violation("invalid message length %d", length)
	}
	if length-4 > int64(limit) {
		return nil, violation("a message of %d bytes exceeds the limit of %d", length-4, limit)
	}
	size := skip + int(length)
	if _, err := c.peek(size); err != nil {
		return nil, err
	}
	return c.in.take(size)[skip+4:], nil
}

// readMessage returns the next message, whose body is well formed and valid until the next read.
func (c *Conn) readMessage(limit int) (kind byte, body []byte, err error) {
	header, err := c.peek(1)
	if err != nil {
		return 0, nil, err
	}
	kind = header[0]
	if !isFrontendMessage(kind) {
		return 0, nil, violation("invalid frontend message type %d", kind)
	}
	if body, err = c.readBody(1, limit); err != nil {
		return 0, nil, err
	}
	if !wellFormed(kind, body) {
		return 0, nil, violation("invalid format of a message of type %q", kind)
	}
	return kind, body, nil
}
