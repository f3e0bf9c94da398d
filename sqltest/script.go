package sqltest

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/plumbline-db/plumbline/internal/atomicfile"
)

// A script is a file's lines, and how they were saved, so that a rewrite
// changes nothing but results.
type script struct {
	path     string
	lines    []string
	newline  string
	encoding encoding.Encoding
}

// An edit replaces lines[from:to].
type edit struct {
	from, to int
	lines    []string
}

func readScript(path string) (*script, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	s := &script{path: path, newline: "\n", encoding: encodingOf(data)}
	if data, err = s.encoding.NewDecoder().Bytes(data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	text := string(data)
	switch {
	case strings.Contains(text, "\x00"):
		return nil, fmt.Errorf("%s: the file holds NUL bytes; save it as UTF-8", path)
	case strings.Contains(text, "\r\n"):
		s.newline, text = "\r\n", strings.ReplaceAll(text, "\r\n", "\n")
	case strings.Contains(text, "\r") && !strings.Contains(text, "\n"):
		s.newline, text = "\r", strings.ReplaceAll(text, "\r", "\n")
	}
	s.lines = strings.Split(text, "\n")
	return s, nil
}

func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

// rewrite applies edits, which are in the file's order, and saves the file.
func (s *script) rewrite(edits []edit) error {
	for _, e := range slices.Backward(edits) {
		s.lines = slices.Replace(s.lines, e.from, e.to, e.lines...)
	}
	data, err := s.encoding.NewEncoder().Bytes([]byte(strings.Join(s.lines, s.newline)))
	if err != nil {
		return fmt.Errorf("%s: %w", s.path, err)
	}
	return atomicfile.Save(s.path, data)
}
