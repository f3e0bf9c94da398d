package file

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/plumbline-db/plumbline/internal/placement/observed"
)

// A cursor stands before one value of a JSON or YAML document. Each of scalar, list and object takes that value, and
// must be the one that shape calls for; scalar also takes a null. Bytes that it gives are valid until its next call.
type cursor interface {
	shape() (shape, error)
	// scalar returns the text of a string, a number or a boolean, so that 5 and "5" read alike.
	scalar() ([]byte, error)
	// list calls item with the cursor before each element.
	list(item func() error) error
	// object calls field with the cursor before each value.
	object(field func(name []byte) error) error
}

type shape int

const (
	null shape = iota
	scalar
	list
	object
)

func (s shape) String() string {
	return [...]string{"null", "a single value", "a list", "an object"}[s]
}

// A placeError is an error with the path of the value at fault: ranges[3].voters.
type placeError struct {
	path string
	err  error
}

func (e *placeError) Error() string { return strings.TrimPrefix(e.path, ".") + ": " + e.err.Error() }
func (e *placeError) Unwrap() error { return e.err }

func within(step string, err error) error {
	if inner := (*placeError)(nil); errors.As(err, &inner) {
		return &placeError{path: step + inner.path, err: inner.err}
	}
	return &placeError{path: step, err: err}
}

func expect(c cursor, want shape) error {
	found, err := c.shape()
	if err == nil && found != want {
		err = fmt.Errorf("expected %s, found %s", want, found)
	}
	return err
}

// readList calls item for each element. first is the position of the first, for messages.
func readList(c cursor, first int, item func() error) error {
	if err := expect(c, list); err != nil {
		return err
	}
	i := first
	return c.list(func() error {
		if err := item(); err != nil {
			return within("["+strconv.Itoa(i)+"]", err)
		}
		i++
		return nil
	})
}

func readBytes(c cursor) ([]byte, error) {
	if err := expect(c, scalar); err != nil {
		return nil, err
	}
	return c.scalar()
}

func readText(c cursor) (string, error) {
	text, err := readBytes(c)
	if bytes.IndexByte(text, 0) >= 0 {
		return "", errors.New("text must not hold a zero byte")
	}
	return string(text), err
}

func readKey(c cursor) (string, error) {
	text, err := readBytes(c)
	if err != nil {
		return "", err
	}
	return observed.ParseKey(string(text))
}

// wholeNumber drops the fraction of 5.0, which is how some programs write 5.
func wholeNumber(text string) string {
	text = strings.TrimSpace(text)
	if whole, fraction, ok := strings.Cut(text, "."); ok && strings.Trim(fraction, "0") == "" {
		return whole
	}
	return text
}

func readInt(c cursor) (int64, error) {
	text, err := readBytes(c)
	if err != nil {
		return 0, err
	}
	if n, err := strconv.Atoi(string(text)); err == nil {
		return int64(n), nil
	}
	n, err := strconv.ParseInt(wholeNumber(string(text)), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("expected a whole number of at most 64 bits, found %.40q", text)
	}
	return n, nil
}

func readBool(c cursor) (bool, error) {
	text, err := readText(c)
	if err != nil {
		return false, err
	}
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("expected true or false, found %.40q", text)
}

func readTime(c cursor) (time.Time, error) {
	text, err := readText(c)
	if err != nil {
		return time.Time{}, err
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z07", "2006-01-02T15:04:05Z0700"} {
		if t, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("expected a time with its zone, such as 2026-01-02T03:04:05Z, found %.40q", text)
}

// maxFlow bounds the text of one setting, which YAML's aliases could otherwise blow up.
const maxFlow = 64 << 10

// readFlow returns a setting as the text that SQL would give it, whether it is written as such a string or as the
// lists and objects that the string stands for.
func readFlow(c cursor) (string, error) {
	found, err := c.shape()
	if err != nil || found == scalar {
		return readText(c)
	}
	var text strings.Builder
	err = writeFlow(&text, c, 0)
	return text.String(), err
}

func writeFlow(text *strings.Builder, c cursor, depth int) error {
	found, err := c.shape()
	switch {
	case err != nil:
		return err
	case depth > 2 || text.Len() > maxFlow:
		return errors.New("the value is too large or too deeply nested")
	case found == list:
		text.WriteString("[")
		defer text.WriteString("]")
		separator := ""
		return c.list(func() error {
			text.WriteString(separator)
			separator = ", "
			return writeFlow(text, c, depth+1)
		})
	case found == object:
		text.WriteString("{")
		defer text.WriteString("}")
		separator := ""
		return c.object(func(name []byte) error {
			text.WriteString(separator + `"` + string(name) + `": `)
			separator = ", "
			return writeFlow(text, c, depth+1)
		})
	}
	value, err := readText(c)
	if value != "" && value[0] != '+' && value[0] != '-' {
		value = wholeNumber(value)
	}
	text.WriteString(value)
	return err
}
