package mysql

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/sources"
)

const quotedName = "`(?:[^`]|``)*`"

var (
	// grantLine matches a line of SHOW GRANTS about tables: its verb, its privileges, its schema and its table.
	grantLine = regexp.MustCompile(`^(GRANT|REVOKE) ((?:[A-Z_, ()]|` + quotedName + `)+?) ON (\*|` + quotedName + `)\.(\*|` + quotedName + `) (?:TO|FROM) `)
	// columnPrivilege matches one that is limited to a list of columns.
	columnPrivilege = regexp.MustCompile(`[A-Z]+ \((?:` + quotedName + `|[, ])*\)`)
	// revealing are the privileges with which information_schema shows a table's columns.
	revealing = []string{"SELECT", "REFERENCES", "INSERT", "UPDATE"}
)

// privileges has a bit for each of revealing.
type privileges uint8

// grants say what a user can see whole. What is absent from there does not exist; elsewhere it may only be hidden.
type grants struct {
	settings
	global  privileges
	revoked map[string]privileges // from global, by schema
	schemas map[string]privileges // by name or pattern, as granted
	tables  map[sources.TableName]privileges
}

// parseGrants passes over lines about roles, routines and proxies: the privileges of active roles have lines too.
func parseGrants(lines []string, settings settings) *grants {
	g := &grants{
		settings: settings,
		revoked:  map[string]privileges{}, schemas: map[string]privileges{}, tables: map[sources.TableName]privileges{},
	}
	for _, line := range lines {
		match := grantLine.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		given, schema, table := parsePrivileges(match[2]), g.fold(unquoteName(match[3])), g.fold(unquoteName(match[4]))
		switch {
		case match[1] == "REVOKE":
			g.revoked[schema] |= given
		case match[3] == "*":
			g.global |= given
		case match[4] == "*":
			g.schemas[schema] |= given
		default:
			g.tables[sources.TableName{Namespace: schema, Name: table}] |= given
		}
	}
	return g
}

func parsePrivileges(list string) (given privileges) {
	for name := range strings.SplitSeq(columnPrivilege.ReplaceAllString(list, ""), ", ") {
		if i := slices.Index(revealing, name); i >= 0 {
			given |= 1 << i
		} else if name == "ALL PRIVILEGES" {
			given = 1<<len(revealing) - 1
		}
	}
	return given
}

func unquoteName(quoted string) string {
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(quoted, "`"), "`"), "``", "`")
}

func quoteName(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

func (g *grants) isEmpty() bool { return g.global == 0 && len(g.schemas) == 0 && len(g.tables) == 0 }

func (g *grants) coverTable(table sources.TableName) bool {
	return g.tables[sources.TableName{Namespace: g.fold(table.Namespace), Name: g.fold(table.Name)}] != 0 || g.coverSchema(table.Namespace)
}

// coverSchema takes care where several patterns match, because the server then applies one of them and not all: the
// schema's own name if that is among them, and otherwise one that it does not disclose.
func (g *grants) coverSchema(schema string) bool {
	schema = g.fold(schema)
	if g.global&^g.revoked[schema] != 0 {
		return true
	}
	if given, named := g.schemas[schema]; named || g.partialRevokes { // which turns wildcards off
		return given != 0
	}
	matched := false
	for pattern, given := range g.schemas {
		if matchesLike([]rune(pattern), []rune(schema)) {
			if given == 0 {
				return false
			}
			matched = true
		}
	}
	return matched
}

// matchesLike is SQL's LIKE, with a backslash to escape.
func matchesLike(pattern, text []rune) bool {
	reached := make([]bool, len(text)+1) // the lengths of text that the pattern so far can match
	reached[0] = true
	for i := 0; i < len(pattern); i++ {
		wildcard := pattern[i]
		if wildcard == '\\' && i+1 < len(pattern) {
			i++
		}
		if wildcard == '%' {
			for j := range text {
				reached[j+1] = reached[j+1] || reached[j]
			}
			continue
		}
		for j := len(text); j > 0; j-- {
			reached[j] = reached[j-1] && (wildcard == '_' || text[j-1] == pattern[i])
		}
		reached[0] = false
	}
	return reached[len(text)]
}
