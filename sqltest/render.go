package sqltest

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	nullText        = "NULL"
	emptyText       = "(empty)"
	columnSeparator = " | "
)

// renderRow writes a row of the row-per-line layout. Different rows never give
// the same line.
func renderRow(row []value) string {
	if len(row) == 0 {
		return "(no columns)"
	}
	cells := make([]string, len(row))
	for i, v := range row {
		cells[i] = renderCell(v, len(row) == 1)
	}
	return strings.Join(cells, columnSeparator)
}

// renderCell gives the server's text, quoted only if it could be misread.
func renderCell(v value, alone bool) string {
	text := v.text
	switch {
	case v.null:
		return nullText
	case text == "":
		return emptyText
	case text == nullText, text == emptyText, isComment(text), strings.HasPrefix(text, `E"`),
		strings.TrimRightFunc(text, unicode.IsSpace) != text,
		strings.ContainsFunc(text, unicode.IsControl), !utf8.ValidString(text),
		!alone && strings.Contains(" "+text+" ", columnSeparator):
		return "E" + strconv.Quote(text)
	}
	return text
}

var leadingNumber = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)

// coerce writes a value as the original format's type letter asks. As in
// SQLite, text that does not start with a number counts as zero.
func coerce(v value, letter byte, c column) string {
	switch {
	case v.null:
		return nullText
	case letter == 'T':
		return printable(v.text)
	}
	number := leadingNumber.FindString(strings.TrimSpace(v.text))
	if c.typeName == "bool" && v.text == "t" {
		number = "1"
	}
	approximate, _ := strconv.ParseFloat(number, 64) // zero if empty, infinite if out of range
	if letter == 'R' {
		return fmt.Sprintf("%.3f", approximate)
	}
	whole, _, _ := strings.Cut(number, ".")
	if exact, err := strconv.ParseInt(whole, 10, 64); err == nil && !strings.ContainsAny(number, "eE") {
		return strconv.FormatInt(exact, 10)
	}
	if approximate > -1 && approximate < 1 {
		return "0"
	}
	whole, _, _ = strings.Cut(strconv.FormatFloat(approximate, 'f', -1, 64), ".")
	return whole
}

func printable(text string) string {
	if text == "" {
		return emptyText
	}
	bytes := []byte(text)
	for i, b := range bytes {
		if b < ' ' || b > '~' {
			bytes[i] = '@'
		}
	}
	return string(bytes)
}
