package jsontree

import (
	"fmt"
	"strings"
)

// String returns the source of a verbatim tree, and the text form of a jsonb one.
func (n *Node) String() string {
	if n.Source != "" {
		return n.Source
	}
	return string(Append(nil, n))
}

// Append writes n as jsonb does, with a space after each comma and colon.
func Append(dst []byte, n *Node) []byte { return layout{comma: ", ", colon: ": "}.append(dst, n, 0) }

// AppendCompact writes n with no spaces.
func AppendCompact(dst []byte, n *Node) []byte {
	return layout{comma: ",", colon: ":"}.append(dst, n, 0)
}

// AppendPretty writes each member on a line of its own.
func AppendPretty(dst []byte, n *Node) []byte {
	return layout{comma: ",", colon: ": ", indented: true}.append(dst, n, 0)
}

const indent = "    "

// IndentSize returns the bytes that AppendPretty spends on indenting n at a level, which can dwarf the rest.
func IndentSize(n *Node, level int64) int64 {
	size := level * int64(len(indent))
	if !n.IsScalar() {
		size *= 2
	}
	for _, m := range n.Members {
		size += IndentSize(m.Value, level+1)
	}
	return size
}

type layout struct {
	comma, colon string
	indented     bool
}

func (l layout) append(dst []byte, n *Node, level int) []byte {
	brackets := "[]"
	switch n.Kind {
	case String:
		return AppendString(dst, n.Text)
	case Null, Number, Boolean:
		return append(dst, n.Text...)
	case Object:
		brackets = "{}"
	}
	dst = append(dst, brackets[0])
	for i, m := range n.Members {
		if i > 0 {
			dst = append(dst, l.comma...)
		}
		if dst = l.newLine(dst, level+1); n.Kind == Object {
			dst = append(AppendString(dst, m.Key), l.colon...)
		}
		dst = l.append(dst, m.Value, level+1)
	}
	return append(l.newLine(dst, level), brackets[1])
}

func (l layout) newLine(dst []byte, level int) []byte {
	if !l.indented {
		return dst
	}
	return append(append(dst, '\n'), strings.Repeat(indent, level)...)
}

// AppendString writes s as a JSON string.
func AppendString(dst []byte, s string) []byte {
	dst = append(dst, '"')
	for i := range len(s) {
		if c := s[i]; c >= ' ' && c != '"' && c != '\\' {
			dst = append(dst, c)
		} else if short := strings.IndexByte(escapedBytes, c); short >= 0 {
			dst = append(dst, '\\', escapeLetters[short])
		} else {
			dst = fmt.Appendf(dst, `\u%04x`, c)
		}
	}
	return append(dst, '"')
}
