package file

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/plumbline-db/plumbline/conformance"
)

const bufferSize = 64 << 10

// decode reads a whole file. Its name's extension says which format it has, and failing that its first character.
func decode(ctx context.Context, r io.Reader, name string) (*conformance.Observation, error) {
	text := asUTF8(bufio.NewReaderSize(cancelable{ctx: ctx, r: io.LimitReader(r, maxSize)}, bufferSize))
	head, err := text.Peek(bufferSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	head = bytes.TrimSpace(head)
	if len(head) == 0 && err != nil {
		return nil, errors.New("it is empty")
	}
	d := newDocument()
	extension := strings.ToLower(path.Ext(name))
	looksLikeJSON := len(head) == 0 || head[0] == '{' || head[0] == '['
	if extension == ".json" || looksLikeJSON && extension != ".yaml" && extension != ".yml" {
		err = readJSON(text, d)
	} else {
		err = readYAML(text, d)
	}
	if err != nil {
		return nil, err
	}
	return d.finish()
}

// asUTF8 drops a byte order mark and converts UTF-16, which without a mark shows in a zero beside the first character.
func asUTF8(r *bufio.Reader) *bufio.Reader {
	head, _ := r.Peek(3) // a later read reports the error
	order := unicode.LittleEndian
	switch {
	case bytes.HasPrefix(head, []byte("\xef\xbb\xbf")):
		_, _ = r.Discard(len(head))
		return r
	case bytes.HasPrefix(head, []byte("\xff\xfe")), len(head) > 1 && head[0] != 0 && head[1] == 0:
	case bytes.HasPrefix(head, []byte("\xfe\xff")), len(head) > 1 && head[0] == 0 && head[1] != 0:
		order = unicode.BigEndian
	default:
		return r
	}
	return bufio.NewReaderSize(transform.NewReader(r, unicode.UTF16(order, unicode.UseBOM).NewDecoder()), bufferSize)
}

// cancelable stops reading when its context ends.
type cancelable struct {
	ctx context.Context
	r   io.Reader
}

func (c cancelable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.r.Read(p)
}
