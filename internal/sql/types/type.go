package types

import "time"

// An OID identifies a row of pg_catalog.
type OID uint32

// NoModifier is the type modifier of a type that has none. Other modifiers are encoded as in pg_attribute.atttypmod.
const NoModifier int32 = -1

// A Type is one of PostgreSQL's types. There is one Type per OID, so pointers compare, except for those of RecordOf.
type Type struct {
	OID       OID
	Name      string // as in pg_type: int4, _text
	SQLName   string // as format_type prints it: integer, text[]
	Category  Category
	Preferred bool  // wins ties within its category
	Length    int16 // pg_type.typlen
	Elem      *Type // the element of an array or vector
	Array     *Type // the array of this type, if there is one
	Fields    []Field

	// Codec is nil for a type that no value has, such as anyelement.
	Codec
	// Order is nil for a type with no equality, such as json.
	Order Order
}

// A Field is one field of a record.
type Field struct {
	Name     string
	Type     *Type
	Modifier int32
}

// RecordOf returns a record type whose fields are known. It has Record's OID.
func RecordOf(fields []Field) *Type {
	t := *Record
	t.Fields = fields
	return &t
}

// Category is pg_type.typcategory.
type Category byte

// The categories in use.
const (
	CategoryArray    Category = 'A'
	CategoryBoolean  Category = 'B'
	CategoryDateTime Category = 'D'
	CategoryNumeric  Category = 'N'
	CategoryPseudo   Category = 'P'
	CategoryString   Category = 'S'
	CategoryTimespan Category = 'T'
	CategoryUser     Category = 'U'
	CategoryUnknown  Category = 'X'
	CategoryInternal Category = 'Z'
)

// A Codec reads and writes a type's two wire formats. It never sees NULL, and errors are those of PostgreSQL.
type Codec interface {
	// Parse reads the text form. It applies no type modifier.
	Parse(env *Env, text string) (Value, error)
	AppendText(env *Env, dst []byte, v Value) []byte
	// Decode reads the binary form. It does not keep data.
	Decode(env *Env, data []byte) (Value, error)
	AppendBinary(env *Env, dst []byte, v Value) []byte
}

// An Order compares values of one type. It never sees NULL.
type Order interface {
	Compare(a, b Value) int
	// AppendKey appends bytes that are the same exactly when the values are equal, and never a prefix of another
	// value's, so that keys can be joined.
	AppendKey(dst []byte, v Value) []byte
}

// Env is what a session contributes to the reading and writing of values. Codecs do not change it.
type Env struct {
	TimeZone         *time.Location
	DateStyle        string // ISO, SQL, Postgres or German
	DateOrder        string // MDY, DMY or YMD
	IntervalStyle    string // postgres, postgres_verbose, sql_standard or iso_8601
	ExtraFloatDigits int
	ByteaEscape      bool      // bytea_output is escape
	Now              time.Time // the start of the transaction
	Names            Names
	Random           *Random // shared by every copy of a session's Env
}

// DefaultEnv returns the settings that a session starts with.
func DefaultEnv() *Env {
	return &Env{
		TimeZone: time.UTC, DateStyle: "ISO", DateOrder: "MDY", IntervalStyle: "postgres", ExtraFloatDigits: 1,
		Random: new(Random),
	}
}

// Names converts between the OIDs and the names that values of the reg* type t stand for.
type Names interface {
	NameOf(t *Type, oid OID) (name string, found bool)
	OIDOf(t *Type, name string) (OID, error)
}
