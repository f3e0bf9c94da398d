package file

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

func readJSON(r io.Reader, d *document) error {
	lines := &lineCounter{r: r}
	// Records refuse a repeated field themselves, more cheaply.
	c := &jsonCursor{decoder: jsontext.NewDecoder(lines, jsontext.AllowDuplicateNames(true))}
	err := d.read(c)
	if err == nil {
		if _, err = c.decoder.ReadToken(); errors.Is(err, io.EOF) {
			return nil
		}
		err = errors.New("there is more after the end of the document")
	}
	// What the decoder has fetched but not used lies after the place of the error.
	unread := c.decoder.UnreadBuffer()
	if syntax := (*jsontext.SyntacticError)(nil); errors.As(err, &syntax) {
		skip := min(max(syntax.ByteOffset-c.decoder.InputOffset(), 0), int64(len(unread)))
		unread, err = unread[skip:], explainSyntax(err, syntax)
	}
	return fmt.Errorf("line %d: %w", 1+lines.count-bytes.Count(unread, []byte("\n")), err)
}

// explainSyntax keeps the path in err, and replaces the decoder's own way of saying it.
func explainSyntax(err error, syntax *jsontext.SyntacticError) error {
	plain := fmt.Errorf("invalid JSON at byte %d: %w", syntax.ByteOffset, syntax.Err)
	if errors.Is(syntax.Err, io.ErrUnexpectedEOF) {
		plain = errors.New("unexpected end of the file; is it half written?")
	}
	if place := (*placeError)(nil); errors.As(err, &place) {
		return within(place.path, plain)
	}
	return plain
}

type lineCounter struct {
	r     io.Reader
	count int
}

func (l *lineCounter) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	l.count += bytes.Count(p[:n], []byte("\n"))
	return n, err
}

type jsonCursor struct{ decoder *jsontext.Decoder }

func (c *jsonCursor) shape() (shape, error) {
	switch c.decoder.PeekKind() {
	case 'n':
		return null, nil
	case '[':
		return list, nil
	case '{':
		return object, nil
	case '"', '0', 't', 'f':
		return scalar, nil
	}
	if _, err := c.decoder.ReadToken(); err != nil {
		return null, err
	}
	return null, errors.New("expected a value")
}

func (c *jsonCursor) scalar() ([]byte, error) {
	value, err := c.decoder.ReadValue()
	switch {
	case err != nil || value[0] != '"':
		return value, err
	case bytes.IndexByte(value, '\\') < 0:
		return value[1 : len(value)-1], nil
	}
	return jsontext.AppendUnquote(nil, value)
}

func (c *jsonCursor) list(item func() error) error { return c.elements(']', item) }

func (c *jsonCursor) object(field func(name []byte) error) error {
	return c.elements('}', func() error {
		name, err := c.scalar()
		if err != nil {
			return err
		}
		return field(name)
	})
}

func (c *jsonCursor) elements(closing jsontext.Kind, each func() error) error {
	_, err := c.decoder.ReadToken()
	for err == nil && c.decoder.PeekKind() != closing {
		err = each()
	}
	if err == nil {
		_, err = c.decoder.ReadToken()
	}
	return err
}
