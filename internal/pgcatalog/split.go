package pgcatalog

import (
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

const spaces = " \t\n\r\f"

var errNameSyntax = sqlerr.New(sqlerr.InvalidName, "invalid name syntax")

// splitName reads a dotted name as the reg* types do. That is laxer than SQL: an unquoted part is anything up to a dot
// or a space.
func splitName(written string) (parts []string, err error) {
	for rest, more := written, true; more; {
		var part string
		if part, rest = cutPart(strings.TrimLeft(rest, spaces)); part == "" {
			return nil, errNameSyntax
		}
		parts = append(parts, types.NewName(part).Text())
		if rest, more = strings.CutPrefix(strings.TrimLeft(rest, spaces), "."); !more && rest != "" {
			return nil, errNameSyntax
		}
	}
	return parts, nil
}

// cutPart returns no part if there is none, or if its quote is never closed.
func cutPart(s string) (part, rest string) {
	if !strings.HasPrefix(s, `"`) {
		end := strings.IndexAny(s+".", "."+spaces)
		return types.Lower(s[:end]), s[end:]
	}
	part, rest, _ = lex.CutDelimited(s)
	return part, rest
}

// splitSignature cuts name(a, b) into its name and arguments. Quotes and inner brackets protect a comma.
func splitSignature(written string) (name string, arguments []string, err error) {
	written = strings.TrimRight(written, spaces)
	quoted, depth, start := false, 0, 0
	for i, c := range written {
		switch {
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '(':
			if depth++; start == 0 {
				name, start = written[:i], i+1
			}
		case c == ')' && depth > 1:
			depth--
		case c == ',' && depth == 1, c == ')' && depth == 1 && i == len(written)-1:
			if argument := strings.Trim(written[start:i], spaces); argument != "" || c == ',' || arguments != nil {
				arguments = append(arguments, argument)
			}
			if start = i + 1; c == ')' {
				return name, arguments, nil
			}
		}
	}
	return "", nil, sqlerr.New(sqlerr.InvalidTextRepresentation, "expected a %s parenthesis", either(start == 0, "left", "right"))
}
