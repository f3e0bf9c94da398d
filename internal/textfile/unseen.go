package textfile

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// Pasting from a page or a word processor brings these in.
var lookAlikes = map[rune]string{
	'\u00A0': "a no-break space", '\u202F': "a no-break space", '\u3000': "a wide space", '\u200B': "a zero-width space",
	'\uFEFF': "a byte-order mark", '‘': "a curly quote", '’': "a curly quote", '“': "a curly quote", '”': "a curly quote",
}

// LookAlike describes the first character of a text that passes for a space or a quote and is none, or returns "".
// It is a clue for a syntax error. firstLine is the number of the text's first line.
func LookAlike(text string, firstLine int) string {
	offset := strings.IndexFunc(text, func(r rune) bool { return lookAlikes[r] != "" })
	if offset < 0 {
		return ""
	}
	r, _ := utf8.DecodeRuneInString(text[offset:])
	line, _ := Position(text, offset)
	return fmt.Sprintf("line %d has %s (%U)", firstLine+line-1, lookAlikes[r], r)
}

var tabIndent = regexp.MustCompile(`(?m)^ *\t\s*[^\s#]`)

// YAMLClue returns what to append to a YAML syntax error whose cause may be invisible, or "".
func YAMLClue(text string, firstLine int) string {
	if found := tabIndent.FindStringIndex(text); found != nil {
		line, _ := Position(text, found[0])
		return fmt.Sprintf("; line %d is indented with a tab, where YAML needs spaces", firstLine+line-1)
	}
	if clue := LookAlike(text, firstLine); clue != "" {
		return "; " + clue
	}
	return ""
}
