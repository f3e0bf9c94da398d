package settings

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// The names of settings that sessions look at.
const (
	ApplicationName          = "application_name"
	IdleInTransactionTimeout = "idle_in_transaction_session_timeout"
	IsSuperuser              = "is_superuser"
	MaxConnections           = "max_connections"
	Role                     = "role"
	SearchPath               = "search_path"
	SessionAuthorization     = "session_authorization"
	SSL                      = "ssl"
	TimeZone                 = "TimeZone"
	TransactionDeferrable    = "transaction_deferrable"
	TransactionIsolation     = "transaction_isolation"
	TransactionReadOnly      = "transaction_read_only"
)

const unlimited = math.MaxInt32

var isolationLevels = []string{"serializable", "repeatable read", "read committed", "read uncommitted"}

var declared = slices.Concat(
	category("Client Connection Defaults / Statement Behavior",
		text(SearchPath, "public, mz_catalog, mz_internal, conformance", "The schemas in which unqualified names are looked up.").
			listOf(nameList).cleanedBy(cleanSearchPath),
		duration("statement_timeout", "How long a statement may run; 0 is no limit."),
		duration(IdleInTransactionTimeout, "How long a session may be idle in a transaction; 0 is no limit."),
		duration("idle_session_timeout", "How long a session may be idle outside a transaction; 0 is no limit."),
		duration("lock_timeout", "No effect: no statement waits for a lock."),
		choice("client_min_messages", "notice", "The least severe message that the client is sent.",
			"debug5", "debug4", "debug3", "debug2", "debug1", "debug", "log", "info", "notice", "warning", "error"),
		choice("default_transaction_isolation", "read committed", "The isolation level of new transactions.", isolationLevels...),
		flag("default_transaction_read_only", "off", "Whether new transactions are read-only.").reported(),
		flag("default_transaction_deferrable", "off", "No effect: no transaction waits for another."),
		choice(TransactionIsolation, "read committed", "The isolation level of this transaction.", isolationLevels...),
		flag(TransactionReadOnly, "off", "Whether this transaction is read-only."),
		flag(TransactionDeferrable, "off", "No effect: no transaction waits for another."),
		choice("bytea_output", "hex", "The text form of bytea.", "escape", "hex"),
		flag("row_security", "on", "No effect: there are no row security policies."),
		flag("check_function_bodies", "on", "No effect: users define no functions."),
		choice("session_replication_role", "origin", "No effect: there are no triggers or rules.", "origin", "replica", "local"),
		choice("xmloption", "content", "No effect: there is no XML type.", "content", "document"),
		choice("xmlbinary", "base64", "No effect: there is no XML type.", "base64", "hex"),
		text("default_table_access_method", "heap", "The access method of new tables.").pinned(),
		text("default_tablespace", "", "The tablespace of new tables.").pinned(),
		text("temp_tablespaces", "", "The tablespace of temporary tables.").pinned(),
		choice("default_toast_compression", "pglz", "No effect: values are not compressed.", "pglz", "lz4"),
		text(Role, "none", "The role that the session acts as.").hidden(),
		text(SessionAuthorization, "", "The role that logged in.").hidden().reported(),
	),
	category("Client Connection Defaults / Locale and Formatting",
		text("client_encoding", "UTF8", "The client's character set.").reported().cleanedBy(cleanEncoding),
		text("DateStyle", "ISO, MDY", "How dates are written, and the order in which ambiguous ones are read.").
			reported().listOf(plainList).cleanedBy(cleanDateStyle),
		choice("IntervalStyle", "postgres", "How intervals are written.", "postgres", "postgres_verbose", "sql_standard", "iso_8601").reported(),
		text(TimeZone, "UTC", "The time zone in which time stamps are written and read.").reported().cleanedBy(cleanTimeZone),
		text("timezone_abbreviations", "Default", "The set of time zone abbreviations.").pinned(),
		integer("extra_float_digits", 1, -15, 3, "Digits added to floating-point numbers; above 0, the shortest exact form."),
		text("lc_messages", "C", "No effect: messages are in English."),
		text("lc_monetary", "C", "The locale of amounts of money.").pinned().cleanedBy(cleanLocale),
		text("lc_numeric", "C", "The locale of formatted numbers.").pinned().cleanedBy(cleanLocale),
		text("lc_time", "C", "The locale of formatted dates.").pinned().cleanedBy(cleanLocale),
		text("default_text_search_config", "pg_catalog.simple", "No effect: there is no text search."),
	),
	category("Version and Platform Compatibility / Previous PostgreSQL Versions",
		flag("standard_conforming_strings", "on", "Whether a backslash in a plain string stands for itself.").pinned().reported(),
		flag("array_nulls", "on", "Whether NULL in an array's text is a null element.").pinned(),
		flag("transform_null_equals", "off", "Whether = NULL means IS NULL.").pinned(),
		flag("quote_all_identifiers", "off", "Whether generated SQL quotes every name.").pinned(),
		choice("backslash_quote", "safe_encoding", `Whether \' is allowed in an escape string.`, "safe_encoding", "on", "off").pinned(),
		flag("escape_string_warning", "on", "No effect while strings conform to the standard."),
		flag("synchronize_seqscans", "on", "No effect: every scan starts at the first row."),
	),
	category("Reporting and Logging / What to Log",
		text(ApplicationName, "", "The name that pg_stat_activity shows for the client.").reported().cleanedBy(cleanApplicationName),
		choice("log_statement", "none", "Which statements are logged.", "none", "ddl", "mod", "all").pinned(),
	),
	category("Connections and Authentication / Connection Settings",
		integer(MaxConnections, 1000, 1, unlimited, "The most connections at one time.").fixed(),
		integer("superuser_reserved_connections", 0, 0, unlimited, "The connections that only administrators may use.").fixed(),
		flag(SSL, "off", "Whether the server offers TLS.").fixed(),
		choice("password_encryption", "scram-sha-256", "How passwords are stored.", "md5", "scram-sha-256").pinned(),
		integer("tcp_keepalives_idle", 0, 0, unlimited, "No effect: the server chooses its own keep-alive times."),
		integer("tcp_keepalives_interval", 0, 0, unlimited, "No effect: the server chooses its own keep-alive times."),
		integer("tcp_keepalives_count", 0, 0, unlimited, "No effect: the server chooses its own keep-alive times."),
		duration("tcp_user_timeout", "No effect: the server limits how long an answer may go unread."),
		duration("client_connection_check_interval", "No effect: a disconnection is always noticed."),
		integer("ssl_renegotiation_limit", 0, 0, 0, "No effect: TLS is never renegotiated.").hidden(),
	),
	category("Preset Options",
		text("server_version", "15.0", "The version of PostgreSQL that the server follows.").fixed().reported(),
		integer("server_version_num", 150000, 150000, 150000, "That version as a number.").fixed(),
		text("server_encoding", "UTF8", "The server's character set.").fixed().reported(),
		text("lc_collate", "C", "The order in which text sorts.").fixed(),
		text("lc_ctype", "C", "The locale that classifies characters.").fixed(),
		flag("integer_datetimes", "on", "Whether times are held as integers.").fixed().reported(),
		flag("in_hot_standby", "off", "Whether the server is a standby.").fixed().reported(),
		flag(IsSuperuser, "off", "Whether the session's role is an administrator.").fixed().reported().hidden(),
		integer("max_identifier_length", 63, 63, 63, "The most bytes in a name.").fixed(),
		integer("max_index_keys", 32, 32, 32, "The most columns in an index.").fixed(),
		integer("max_function_args", 100, 100, 100, "The most arguments of a function.").fixed(),
		integer("max_prepared_transactions", 0, 0, 0, "There is no two-phase commit.").fixed(),
		integer("block_size", 8192, 8192, 8192, "The size of the pages that pg_class counts.").fixed(),
	),
	category("Query Tuning / Other Planner Options", tuning()...),
)

// tuning lists the settings by which clients steer PostgreSQL's planner and storage. None can change an answer.
func tuning() []*Setting {
	const doc = "No effect: accepted for clients that tune PostgreSQL."
	list := []*Setting{
		flag("jit", "off", doc),
		flag("geqo", "on", doc),
		choice("plan_cache_mode", "auto", doc, "auto", "force_generic_plan", "force_custom_plan"),
		choice("constraint_exclusion", "partition", doc, "partition", "on", "off"),
		choice("force_parallel_mode", "off", doc, "off", "on", "regress"),
		choice("synchronous_commit", "on", "No effect: every change is on disk before it is acknowledged.",
			"local", "remote_write", "remote_apply", "on", "off"),
		integer("work_mem", 4096, 64, unlimited, "No effect: the server limits memory by statement.").in("kB"),
		integer("maintenance_work_mem", 65536, 1024, unlimited, doc).in("kB"),
		integer("max_parallel_workers_per_gather", 0, 0, 1024, doc),
		integer("from_collapse_limit", 8, 1, unlimited, doc),
		integer("join_collapse_limit", 8, 1, unlimited, doc),
		integer("default_statistics_target", 100, 1, 10000, doc),
		{Name: "cursor_tuple_fraction", Doc: doc, Kind: Real, Default: "0.1", Max: 1},
	}
	for name, cost := range map[string]string{"seq_page": "1", "random_page": "4", "cpu_tuple": "0.01", "cpu_operator": "0.0025"} {
		list = append(list, &Setting{Name: name + "_cost", Doc: doc, Kind: Real, Default: cost, Max: math.MaxFloat64})
	}
	for method := range strings.FieldsSeq("bitmapscan gathermerge hashagg hashjoin incremental_sort indexonlyscan indexscan " +
		"material memoize mergejoin nestloop partition_pruning seqscan sort tidscan") {
		list = append(list, flag("enable_"+method, "on", doc))
	}
	return list
}

func category(name string, list ...*Setting) []*Setting {
	for _, s := range list {
		s.Category = name
	}
	return list
}

func text(name, value, doc string) *Setting {
	return &Setting{Name: name, Doc: doc, Kind: String, Default: value}
}

func flag(name, value, doc string) *Setting {
	return &Setting{Name: name, Doc: doc, Kind: Bool, Default: value}
}

func choice(name, value, doc string, choices ...string) *Setting {
	return &Setting{Name: name, Doc: doc, Kind: Enum, Default: value, Choices: choices}
}

func integer(name string, value int, lowest, highest float64, doc string) *Setting {
	return &Setting{Name: name, Doc: doc, Kind: Integer, Default: strconv.Itoa(value), Min: lowest, Max: highest}
}

func duration(name, doc string) *Setting { return integer(name, 0, 0, unlimited, doc).in("ms") }

func (s *Setting) in(unit string) *Setting         { s.Unit = unit; return s }
func (s *Setting) fixed() *Setting                 { s.Fixed = true; return s }
func (s *Setting) reported() *Setting              { s.Reported = true; return s }
func (s *Setting) hidden() *Setting                { s.Hidden = true; return s }
func (s *Setting) pinned() *Setting                { s.onlyDefault = true; return s }
func (s *Setting) listOf(style listStyle) *Setting { s.list = style; return s }

func (s *Setting) cleanedBy(clean func(text, current string) (string, error)) *Setting {
	s.clean = clean
	return s
}
