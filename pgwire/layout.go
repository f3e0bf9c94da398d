package pgwire

import (
	"bytes"
	"strings"
)

// The types of message that a client sends.
const (
	msgBind         = 'B'
	msgClose        = 'C'
	msgCopyData     = 'd'
	msgCopyDone     = 'c'
	msgCopyFail     = 'f'
	msgDescribe     = 'D'
	msgExecute      = 'E'
	msgFlush        = 'H'
	msgFunctionCall = 'F'
	msgParse        = 'P'
	msgPassword     = 'p'
	msgQuery        = 'Q'
	msgSync         = 'S'
	msgTerminate    = 'X'
)

func isFrontendMessage(kind byte) bool { return strings.IndexByte("BCdcfDEHFPpQSX", kind) >= 0 }

// wellFormed reports whether a body has exactly the layout of its type. pgproto3 trusts the lengths inside a message,
// and panics on some that lie, so it is only given bodies that pass.
func wellFormed(kind byte, body []byte) bool {
	f := fields{rest: body}
	switch kind {
	case msgQuery, msgCopyFail:
		f.text()
	case msgParse:
		f.text()
		f.text()
		f.bytes(4 * f.count())
	case msgBind:
		f.text()
		f.text()
		f.bytes(2 * f.count())
		for range f.count() {
			f.value()
		}
		f.bytes(2 * f.count())
	case msgDescribe, msgClose:
		if object := f.bytes(1); object != nil && Object(object[0]) != Statement && Object(object[0]) != Portal {
			return false
		}
		f.text()
	case msgExecute:
		f.text()
		f.bytes(4)
	case msgCopyData, msgPassword, msgFunctionCall:
		return true
	}
	return f.complete()
}

// fields walks a message body. Once a field overruns the body, it is broken for good.
type fields struct {
	rest   []byte
	broken bool
}

func (f *fields) complete() bool { return !f.broken && len(f.rest) == 0 }

func (f *fields) bytes(n int) []byte {
	if f.broken || n < 0 || n > len(f.rest) {
		f.broken = true
		return nil
	}
	field := f.rest[:n]
	f.rest = f.rest[n:]
	return field
}

// text reads a string that ends in a zero byte.
func (f *fields) text() []byte {
	field := f.bytes(bytes.IndexByte(f.rest, 0))
	f.bytes(1)
	return field
}

func (f *fields) count() int {
	if field := f.bytes(2); field != nil {
		return int(byteOrder.Uint16(field))
	}
	return 0
}

// value reads a length and that many bytes. A length of -1 stands for NULL.
func (f *fields) value() []byte {
	field := f.bytes(4)
	if field == nil {
		return nil
	}
	if length := int32(byteOrder.Uint32(field)); length != -1 {
		return f.bytes(int(length))
	}
	return nil
}
