package mysql

import (
	"regexp"
	"strings"
	"unique"
)

// A columnType is spelled the same whichever version of the server described it.
type columnType struct {
	name   string
	labels []string
}

var (
	// displayWidth matches what MySQL stopped showing in 8.0.19, and MariaDB still shows.
	displayWidth = regexp.MustCompile(`^((?:tiny|small|medium|big)?int|year)\(\d+\)( unsigned)?$`)
	// storageComment matches MariaDB's remarks on how a value is kept, such as /* mariadb-5.3 */.
	storageComment = regexp.MustCompile(` */\*.*\*/`)
	enumLabel      = regexp.MustCompile(`(?s)'((?:[^'\\]|''|\\.)*)'`)
	labelEscapes   = strings.NewReplacer("''", "'", `\\`, `\`, `\n`, "\n", `\r`, "\r", `\0`, "\x00")
)

// parseType keeps the width of tinyint(1), which drivers read as a boolean, and that of a zerofill, which pads values.
func parseType(text string) columnType {
	name, list, _ := strings.Cut(text, "(")
	switch {
	case name == "enum" || name == "set":
		parsed := columnType{name: name}
		for _, match := range enumLabel.FindAllStringSubmatch(list, -1) {
			parsed.labels = append(parsed.labels, labelEscapes.Replace(match[1]))
		}
		return parsed
	case text == "geomcollection":
		return columnType{name: "geometrycollection"}
	case text == "tinyint(1)":
		return columnType{name: text}
	}
	return columnType{name: displayWidth.ReplaceAllString(storageComment.ReplaceAllString(text, ""), "$1$2")}
}

// characterSet gives utf8 the name that it has had since MySQL 8.0.30. Collations do not change how a value is read.
func characterSet(name []byte) string {
	if string(name) == "utf8" {
		return "utf8mb3"
	}
	return unique.Make(string(name)).Value()
}
