// Package textfile reads text as editors save it.
package textfile

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode turns a file in UTF-8, or in UTF-16 with a byte-order mark, into UTF-8 without one.
func Decode(data []byte) ([]byte, error) {
	if text, marked := bytes.CutPrefix(data, []byte("\uFEFF")); marked {
		data = text // the decoder would hide invalid bytes after this mark
	} else if text, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data); err == nil {
		data = text
	}
	for offset := 0; offset < len(data); {
		r, size := utf8.DecodeRune(data[offset:])
		if r == 0 || (r == utf8.RuneError && size == 1) {
			line, _ := Position(string(data), offset)
			return nil, fmt.Errorf("line %d is not text; save the file as UTF-8", line)
		}
		offset += size
	}
	return data, nil
}

// Position returns the line and the column, both from 1, of a byte offset. Columns count characters.
func Position(text string, offset int) (line, column int) {
	before := text[:min(max(offset, 0), len(text))]
	before = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(before)
	return 1 + strings.Count(before, "\n"), 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
}
