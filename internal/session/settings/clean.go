package settings

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func cleanApplicationName(text, _ string) (string, error) {
	name := []byte(text[:min(len(text), types.MaxNameLength)])
	for i, b := range name {
		if b < ' ' || b > '~' {
			name[i] = '?'
		}
	}
	return string(name), nil
}

// cleanEncoding accepts the encodings that need no conversion. As in PostgreSQL, only letters and digits count.
func cleanEncoding(text, _ string) (string, error) {
	switch strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text) {
	case "utf8", "unicode":
		return "UTF8", nil
	case "sqlascii":
		return "SQL_ASCII", nil
	}
	return "", sqlerr.Unsupported("the client encoding %q", text).WithHint("Use UTF8, for example with PGCLIENTENCODING=UTF8.")
}

func cleanLocale(text, _ string) (string, error) {
	if text == "POSIX" || strings.HasPrefix(text, "C.") {
		return "C", nil
	}
	return text, nil
}

var (
	dateStyles = map[string]string{"iso": "ISO", "sql": "SQL", "postgres": "Postgres", "german": "German"}
	dateOrders = map[string]string{
		"ymd": "YMD", "dmy": "DMY", "euro": "DMY", "european": "DMY", "mdy": "MDY", "us": "MDY", "noneuro": "MDY", "noneuropean": "MDY",
	}
)

// cleanDateStyle keeps whichever of the style and the order the text does not name.
func cleanDateStyle(text, current string) (string, error) {
	words, ok := splitNames(text)
	if !ok {
		return "", invalidValue("DateStyle", text).WithDetail("List syntax is invalid.")
	}
	var style, order string
	for _, word := range words {
		target, value := &style, dateStyles[word]
		if value == "" {
			target, value = &order, dateOrders[word]
		}
		if value == "" {
			return "", invalidValue("DateStyle", text).WithDetail("Unrecognized key word: %q.", word)
		}
		if *target != "" && *target != value {
			return "", invalidValue("DateStyle", text).WithDetail(`Conflicting "datestyle" specifications.`)
		}
		*target = value
	}
	oldStyle, oldOrder, _ := strings.Cut(current, ", ")
	if style == "German" {
		oldOrder = "DMY"
	}
	return cmp.Or(style, oldStyle) + ", " + cmp.Or(order, oldOrder), nil
}

func cleanTimeZone(text, _ string) (string, error) {
	zone, err := types.LoadTimeZone(text)
	if err != nil {
		return "", err
	}
	return zone.String(), nil
}

func cleanSearchPath(text, _ string) (string, error) {
	if _, ok := splitNames(text); !ok {
		return "", invalidValue(SearchPath, text).WithDetail("List syntax is invalid.")
	}
	return text, nil
}

// splitNames reads names that commas separate. Those not in double quotes are put in lower case.
func splitNames(text string) (names []string, ok bool) {
	for rest := strings.TrimSpace(text); rest != ""; {
		var name string
		if name, rest, ok = cutName(rest); !ok {
			return nil, false
		}
		names = append(names, name)
		if rest = strings.TrimSpace(rest); rest == "" {
			break
		}
		rest, ok = strings.CutPrefix(rest, ",")
		if rest = strings.TrimSpace(rest); !ok || rest == "" {
			return nil, false
		}
	}
	return names, true
}

func cutName(text string) (name, rest string, ok bool) {
	if text[0] != '"' {
		end := strings.IndexAny(text+",", ", \t\r\n")
		return strings.ToLower(text[:end]), text[end:], end > 0
	}
	return lex.CutDelimited(text)
}
