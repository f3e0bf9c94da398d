package types

import "slices"

// PostgreSQL's built-in types, under its OIDs. The file that implements a type sets its Codec and Order.
var (
	Bool               = preferred(declare(16, 1000, "bool", "boolean", CategoryBoolean, 1))
	Bytea              = declare(17, 1001, "bytea", "bytea", CategoryUser, -1)
	Char               = declare(18, 1002, "char", `"char"`, CategoryInternal, 1)
	Name               = declare(19, 1003, "name", "name", CategoryString, 64)
	Int8               = declare(20, 1016, "int8", "bigint", CategoryNumeric, 8)
	Int2               = declare(21, 1005, "int2", "smallint", CategoryNumeric, 2)
	Int2Vector         = vectorOf(Int2, declare(22, 1006, "int2vector", "int2vector", CategoryArray, -1))
	Int4               = declare(23, 1007, "int4", "integer", CategoryNumeric, 4)
	RegProc            = declare(24, 1008, "regproc", "regproc", CategoryNumeric, 4)
	Text               = preferred(declare(25, 1009, "text", "text", CategoryString, -1))
	Oid                = preferred(declare(26, 1028, "oid", "oid", CategoryNumeric, 4))
	Xid                = declare(28, 1011, "xid", "xid", CategoryUser, 4)
	OidVector          = vectorOf(Oid, declare(30, 1013, "oidvector", "oidvector", CategoryArray, -1))
	JSON               = declare(114, 199, "json", "json", CategoryUser, -1)
	NodeTree           = declare(194, 0, "pg_node_tree", "pg_node_tree", CategoryInternal, -1)
	Float4             = declare(700, 1021, "float4", "real", CategoryNumeric, 4)
	Float8             = preferred(declare(701, 1022, "float8", "double precision", CategoryNumeric, 8))
	Unknown            = declare(705, 0, "unknown", "unknown", CategoryUnknown, -2)
	ACLItem            = declare(1033, 1034, "aclitem", "aclitem", CategoryUser, 12)
	BPChar             = declare(1042, 1014, "bpchar", "character", CategoryString, -1)
	Varchar            = declare(1043, 1015, "varchar", "character varying", CategoryString, -1)
	Date               = declare(1082, 1182, "date", "date", CategoryDateTime, 4)
	Time               = declare(1083, 1183, "time", "time without time zone", CategoryDateTime, 8)
	Timestamp          = declare(1114, 1115, "timestamp", "timestamp without time zone", CategoryDateTime, 8)
	TimestampTZ        = preferred(declare(1184, 1185, "timestamptz", "timestamp with time zone", CategoryDateTime, 8))
	Interval           = preferred(declare(1186, 1187, "interval", "interval", CategoryTimespan, 16))
	Numeric            = declare(1700, 1231, "numeric", "numeric", CategoryNumeric, -1)
	RegProcedure       = declare(2202, 2207, "regprocedure", "regprocedure", CategoryNumeric, 4)
	RegOper            = declare(2203, 2208, "regoper", "regoper", CategoryNumeric, 4)
	RegOperator        = declare(2204, 2209, "regoperator", "regoperator", CategoryNumeric, 4)
	RegClass           = declare(2205, 2210, "regclass", "regclass", CategoryNumeric, 4)
	RegType            = declare(2206, 2211, "regtype", "regtype", CategoryNumeric, 4)
	Record             = declare(2249, 2287, "record", "record", CategoryPseudo, -1)
	CString            = declare(2275, 1263, "cstring", "cstring", CategoryPseudo, -2)
	Any                = declare(2276, 0, "any", `"any"`, CategoryPseudo, 4)
	AnyArray           = declare(2277, 0, "anyarray", "anyarray", CategoryPseudo, -1)
	Void               = declare(2278, 0, "void", "void", CategoryPseudo, 4)
	Internal           = declare(2281, 0, "internal", "internal", CategoryPseudo, 8)
	AnyElement         = declare(2283, 0, "anyelement", "anyelement", CategoryPseudo, 4)
	AnyNonArray        = declare(2776, 0, "anynonarray", "anynonarray", CategoryPseudo, 4)
	UUID               = declare(2950, 2951, "uuid", "uuid", CategoryUser, 16)
	JSONB              = declare(3802, 3807, "jsonb", "jsonb", CategoryUser, -1)
	RegNamespace       = declare(4089, 4090, "regnamespace", "regnamespace", CategoryNumeric, 4)
	RegRole            = declare(4096, 4097, "regrole", "regrole", CategoryNumeric, 4)
	AnyCompatible      = declare(5077, 0, "anycompatible", "anycompatible", CategoryPseudo, 4)
	AnyCompatibleArray = declare(5078, 0, "anycompatiblearray", "anycompatiblearray", CategoryPseudo, -1)
)

var (
	byOID  = map[OID]*Type{}
	byName = map[string]*Type{}
)

func declare(oid, arrayOID OID, name, sqlName string, category Category, length int16) *Type {
	t := register(&Type{OID: oid, Name: name, SQLName: sqlName, Category: category, Length: length})
	if arrayOID != 0 {
		t.Array = register(&Type{OID: arrayOID, Name: "_" + name, SQLName: sqlName + "[]", Category: CategoryArray, Length: -1, Elem: t})
	}
	return t
}

func register(t *Type) *Type {
	byOID[t.OID], byName[t.Name] = t, t
	return t
}

func preferred(t *Type) *Type {
	t.Preferred = true
	return t
}

func vectorOf(elem, t *Type) *Type {
	t.Elem = elem
	return t
}

// ByOID returns the type with that OID, or nil.
func ByOID(oid OID) *Type { return byOID[oid] }

// ByName returns the type with that name in pg_type, or nil.
func ByName(name string) *Type { return byName[name] }

// All returns every type, arrays included, in the order of their OIDs.
func All() []*Type {
	all := make([]*Type, 0, len(byOID))
	for _, t := range byOID {
		all = append(all, t)
	}
	slices.SortFunc(all, func(a, b *Type) int { return int(a.OID) - int(b.OID) })
	return all
}
