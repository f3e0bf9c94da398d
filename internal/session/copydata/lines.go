package copydata

import (
	"io"
	"strings"
)

// readLine leaves the next row in r.line, without its ending. Line breaks that are quoted or escaped belong to the row.
func (r *Reader) readLine() error {
	r.line = r.line[:0]
	var quoted, escaped bool
	for {
		b, err := r.in.ReadByte()
		switch {
		case atEnd(err) && quoted:
			return badFormat("unterminated CSV quoted field")
		case atEnd(err) && len(r.line) == 0:
			return io.EOF
		case atEnd(err):
			return r.endLine(0)
		case err != nil:
			return err
		case escaped:
			escaped = false
		case !quoted && (b == '\n' || b == '\r'):
			return r.endLine(b)
		case !r.csv:
			escaped = b == '\\'
		case b == r.quote:
			quoted = !quoted
		default:
			escaped = quoted && b == r.escape
		}
		if r.line = append(r.line, b); len(r.line)%4096 == 0 {
			if err := r.env.Memory.CheckValue(int64(len(r.line))); err != nil {
				return err
			}
		}
	}
}

// endLine completes a line that ended in the given byte, or in 0 at the end of the input. The first line decides how
// all must end, which catches a stray carriage return in the data.
func (r *Reader) endLine(last byte) error {
	ending := string(rune(last))
	if last == '\r' {
		if next, _ := r.in.Peek(1); string(next) == "\n" {
			ending = "\r\n"
			_, _ = r.in.Discard(1)
		}
	}
	switch {
	case string(r.line) == endMarker:
		return r.finish()
	case last == 0, ending == r.ending:
		return nil
	case r.ending == "":
		r.ending = ending
		return nil
	case last == '\r':
		return badFormat("literal carriage return found in data")
	}
	return badFormat("literal newline found in data")
}

// unescape decodes the first field of a line of the text format into r.field, and returns its length in the line.
func (r *Reader) unescape(line []byte) int {
	r.field = r.field[:0]
	i := 0
	for i < len(line) && line[i] != r.delimiter {
		b := line[i]
		if i++; b == '\\' {
			if i == len(line) {
				break
			}
			var size int
			b, size = escapedByte(line[i:])
			i += size
		}
		r.field = append(r.field, b)
	}
	return i
}

// escapedByte reads what follows a backslash.
func escapedByte(text []byte) (b byte, size int) {
	if b, size = leadingNumber(text, 8, 3); size > 0 {
		return b, size
	}
	if b, size = leadingNumber(text[1:], 16, 2); size > 0 && text[0] == 'x' {
		return b, size + 1
	}
	if i := strings.IndexByte(controlLetters, text[0]); i >= 0 {
		return controlBytes[i], 1
	}
	return text[0], 1
}

func leadingNumber(text []byte, base, maxDigits int) (value byte, digits int) {
	for _, b := range text[:min(len(text), maxDigits)] {
		digit := max(strings.IndexByte("0123456789abcdef", b), strings.IndexByte("0123456789ABCDEF", b))
		if digit < 0 || digit >= base {
			break
		}
		value, digits = value*byte(base)+byte(digit), digits+1
	}
	return value, digits
}

// unquote decodes the first field of a csv line into r.field, and returns its length in the line.
func (r *Reader) unquote(line []byte) int {
	r.field = r.field[:0]
	quoted := false
	for i := 0; i < len(line); i++ {
		switch b := line[i]; {
		case !quoted && b == r.delimiter:
			return i
		case quoted && b == r.escape && i+1 < len(line) && (line[i+1] == r.escape || line[i+1] == r.quote):
			i++
			r.field = append(r.field, line[i])
		case b == r.quote:
			quoted = !quoted
		default:
			r.field = append(r.field, b)
		}
	}
	return len(line)
}
