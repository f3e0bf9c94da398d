package plan

import (
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// The one database.
const (
	Database              = "plumbline"
	DatabaseOID types.OID = 5
)

// SplitName reads [[database.]schema.]name, and refuses the name of another database. The schema may be empty.
func SplitName(parts ...string) (schema, name string, err error) {
	switch {
	case len(parts) > 3:
		return "", "", sqlerr.New(sqlerr.SyntaxError, "improper qualified name (too many dotted names): %s", strings.Join(parts, "."))
	case len(parts) == 3 && parts[0] != Database:
		return "", "", sqlerr.New(sqlerr.FeatureNotSupported, "cross-database references are not implemented: %s", strings.Join(parts, "."))
	case len(parts) > 1:
		schema = parts[len(parts)-2]
	}
	return schema, parts[len(parts)-1], nil
}

// SplitRelationName is SplitName for a table, view or index, whose errors PostgreSQL words differently.
func SplitRelationName(parts ...string) (schema, name string, err error) {
	switch {
	case len(parts) > 3:
		return "", "", sqlerr.New(sqlerr.SyntaxError, "improper relation name (too many dotted names): %s", strings.Join(parts, "."))
	case len(parts) == 3 && parts[0] != Database:
		return "", "", sqlerr.New(sqlerr.FeatureNotSupported, `cross-database references are not implemented: "%s"`, strings.Join(parts, "."))
	}
	return SplitName(parts...)
}

// CheckDatabase is SplitRelationName's check, for a name that the parser has split. The database may be empty.
func CheckDatabase(database, schema, relation string) (err error) {
	if database != "" {
		_, _, err = SplitRelationName(database, schema, relation)
	}
	return err
}
