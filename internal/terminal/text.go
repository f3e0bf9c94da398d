// Package terminal prepares text for people to read: it disarms control characters, lays out tables and shows progress.
package terminal

import (
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/term"
	"golang.org/x/text/width"
)

// Is reports whether a stream is a terminal.
func Is(stream io.Writer) bool {
	file, isFile := stream.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// IsControl reports whether a character can move the cursor, start an escape sequence or reorder what is shown.
func IsControl(r rune) bool {
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Line spells out control characters, line breaks too, so that text from elsewhere stays on one line and does nothing.
func Line(text string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.ContainsFunc(text, IsControl) {
		return text
	}
	var clean strings.Builder
	for _, r := range text {
		if IsControl(r) {
			clean.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			clean.WriteRune(r)
		}
	}
	return clean.String()
}

// Lines is like Line, and keeps line feeds.
func Lines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return strings.Join(lines, "\n")
}

// JSON escapes the control characters that JSON allows within strings. The document means what it did.
func JSON(document string) string {
	var clean strings.Builder
	for _, r := range document {
		if r >= unicode.MaxASCII && IsControl(r) {
			hex := strconv.FormatInt(int64(r), 16)
			clean.WriteString(`\u` + strings.Repeat("0", 4-len(hex)) + hex)
		} else {
			clean.WriteRune(r)
		}
	}
	return clean.String()
}

// Width returns how many cells a line without control characters takes.
func Width(line string) (cells int) {
	for _, r := range line {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			cells += 2
		default:
			cells++
		}
	}
	return cells
}
