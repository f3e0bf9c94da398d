package file

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
)

// The YAML parser holds a whole document, at some fifty times its size. So a large file is cut into pieces between the
// entries of its top-level lists, and each piece is parsed by itself. An alias cannot reach across a cut.
const (
	pieceSize    = 2 << 20
	maxPieceSize = 32 << 20
)

var topLevelKey = regexp.MustCompile(`^["']?(\w+)["']?[ \t]*:[ \t]*(#.*)?\r?\n$`)

type splitter struct {
	document *document
	// size is the length from which a piece ends at the next chance.
	size  int
	piece []byte
	// firstLine is the number in the file of the piece's first line, and line that of the next to be read.
	firstLine, line int
	// section is the top-level key of the block list that is being read, if any, and indent is that of its entries.
	section string
	indent  int
}

func readYAML(r *bufio.Reader, d *document) error { return readYAMLInPieces(r, d, pieceSize) }

func readYAMLInPieces(r *bufio.Reader, d *document, size int) error {
	s := splitter{document: d, size: size, firstLine: 1, line: 1}
	for atLineStart := true; ; {
		text, err := r.ReadSlice('\n')
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
		if atLineStart {
			if err := s.startLine(text); err != nil {
				return err
			}
		}
		if s.piece = append(s.piece, text...); len(s.piece) > maxPieceSize {
			return fmt.Errorf("line %d: YAML this large must have its top-level lists in block style, with a - before each entry; or use JSON", s.line)
		}
		if errors.Is(err, io.EOF) {
			return readPiece(s.piece, s.firstLine, d)
		}
		if atLineStart = err == nil; atLineStart {
			s.line++
		}
	}
}

// startLine follows the outline of the file, and ends the piece before text if it is due and text starts an entry.
func (s *splitter) startLine(text []byte) error {
	content := bytes.TrimLeft(text, " ")
	indent := len(text) - len(content)
	entry := len(content) > 1 && content[0] == '-' && content[1] <= ' '
	switch {
	case len(bytes.TrimSpace(content)) == 0 || content[0] == '#':
	case indent == 0 && !entry:
		s.section, s.indent = "", -1
		if key := topLevelKey.FindSubmatch(text); key != nil {
			s.section = string(key[1])
		}
	case s.section == "":
	case s.indent < 0 && !entry:
		s.section = ""
	case s.indent < 0:
		s.indent = indent
	case entry && indent == s.indent && len(s.piece) >= s.size:
		return s.cut()
	}
	return nil
}

// cut reads the piece, and starts the next by repeating the key of the list that goes on.
func (s *splitter) cut() error {
	if err := readPiece(s.piece, s.firstLine, s.document); err != nil {
		return err
	}
	s.document.resume(s.section)
	s.piece, s.firstLine = append(s.piece[:0], s.section+":\n"...), s.line-1
	return nil
}
