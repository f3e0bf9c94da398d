package sqltest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const (
	diffContext   = 3
	diffMaxLines  = 100
	diffLookAhead = 50
)

// diff shows how got differs from want, from just before the first difference.
func diff(want, got []string) string {
	if norm.NFKC.String(strings.Join(want, "\n")) == norm.NFKC.String(strings.Join(got, "\n")) {
		want, got = escapeAll(want), escapeAll(got) // they would look alike
	}
	var lines []string
	for len(want) > 0 || len(got) > 0 {
		missing, extra := nextCommonLine(want, got)
		for _, line := range want[:missing] {
			lines = append(lines, "- "+line)
		}
		for _, line := range got[:extra] {
			lines = append(lines, "+ "+line)
		}
		if want, got = want[missing:], got[extra:]; len(want) > 0 {
			lines = append(lines, "  "+want[0])
			want, got = want[1:], got[1:]
		}
	}
	if same := slices.IndexFunc(lines, func(line string) bool { return line[0] != ' ' }) - diffContext; same > 1 {
		lines = append([]string{fmt.Sprintf("  (%d equal lines)", same)}, lines[same:]...)
	}
	if more := len(lines) - diffMaxLines; more > 1 {
		lines = append(lines[:diffMaxLines], fmt.Sprintf("  (%d more lines)", more))
	}
	return "the result differs (- expected, + actual):\n" + indent(strings.Join(lines, "\n"))
}

// nextCommonLine finds the nearest line that both sides have or, if none is
// near, their ends.
func nextCommonLine(want, got []string) (inWant, inGot int) {
	for distance := range diffLookAhead {
		for i := range distance + 1 {
			if j := distance - i; i < len(want) && j < len(got) && want[i] == got[j] {
				return i, j
			}
		}
	}
	return len(want), len(got)
}

func escapeAll(lines []string) []string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = strconv.QuoteToASCII(line)
	}
	return escaped
}

func indent(text string) string {
	return "    " + strings.ReplaceAll(text, "\n", "\n    ")
}
