package mysql

import (
	"strings"

	"github.com/plumbline-db/plumbline/sources"
)

// settingsQuery has a second column only from MySQL 8.0.16. MariaDB skips such comments.
const settingsQuery = "SELECT @@lower_case_table_names /*!80016 , @@partial_revokes */"

// settings are those of the server that decide what a name means.
type settings struct {
	foldsCase      bool
	partialRevokes bool
}

func readSettings(s *session) (read settings, err error) {
	err = s.each(settingsQuery, func(r row) {
		read = settings{foldsCase: r.number(0) != 0, partialRevokes: len(r) > 1 && r.number(1) != 0}
	})
	return read, err
}

func (s settings) fold(name string) string {
	if s.foldsCase {
		return strings.ToLower(name)
	}
	return name
}

func (s settings) foldTable(name sources.TableName) sources.TableName {
	return sources.TableName{Namespace: s.fold(name.Namespace), Name: s.fold(name.Name)}
}
