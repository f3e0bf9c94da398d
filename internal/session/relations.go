package session

import (
	"crypto/tls"
	"maps"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/plumbline-db/plumbline/internal/module"
	"github.com/plumbline-db/plumbline/internal/namespace"
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// Module returns the functions and relations that show sessions' state. They work only in a Handler's sessions.
func Module() module.Module {
	return module.Module{
		Functions: declareFunctions,
		Relations: []*plan.Table{
			pgSettings.Declare(), pgStatActivity.Declare(), pgStatSSL.Declare(), pgPreparedStatements.Declare(), pgCursors.Declare(),
		},
	}
}

func rowsOf[T any](list func(*execution) []T) relation.Rows[T] {
	return func(env *fn.Env, yield func([]T) error) error { return yield(list(executionOf(env))) }
}

// unused declares a column of PostgreSQL's that has no meaning here.
func unused[T any](name string, t *types.Type) relation.Column[T] {
	return relation.Of(name, t, "Always NULL.", func(T) types.Value { return types.Null })
}

func integer[N ~int | ~uint32](n N) types.Value { return types.NewInt(int64(n)) }

var pidColumn = relation.Of("pid", types.Int4, "The session's id.", func(p *peer) types.Value { return integer(p.conn.ID()) })

var pgStatActivity = relation.Table[*peer]{
	Name: "pg_catalog.pg_stat_activity",
	Doc:  "The open sessions. What one is doing shows only to its own role and to administrators.",
	Rows: rowsOf((*execution).peers),
	Columns: []relation.Column[*peer]{
		relation.Of("datid", types.Oid, "The database's oid.", func(*peer) types.Value { return integer(namespace.DatabaseOID) }),
		relation.Of("datname", types.Name, "The database.", func(*peer) types.Value { return types.NewText(namespace.Database) }),
		pidColumn,
		unused[*peer]("leader_pid", types.Int4),
		relation.Of("usesysid", types.Oid, "The role's oid.", func(p *peer) types.Value { return integer(p.role.OID()) }),
		relation.Of("usename", types.Name, "The role.", func(p *peer) types.Value { return types.NewText(p.role.Name) }),
		relation.Text("application_name", "The setting of that name.", func(p *peer) string { return p.application }),
		relation.Of("client_addr", types.Text, "The client's address.", (*peer).address),
		unused[*peer]("client_hostname", types.Text),
		relation.Of("client_port", types.Int4, "The client's port.", (*peer).port),
		relation.Time("backend_start", "When the client connected.", func(p *peer) time.Time { return p.connected }),
		relation.Time("xact_start", "When its transaction began.", func(p *peer) time.Time { return p.transactionStart }),
		relation.Time("query_start", "When its last statement began.", func(p *peer) time.Time { return p.queryStart }),
		relation.Time("state_change", "When state last changed.", func(p *peer) time.Time { return p.stateChange }),
		relation.OptionalText("wait_event_type", "Client, while idle.", func(p *peer) string { return p.whenIdle("Client") }),
		relation.OptionalText("wait_event", "ClientRead, while idle.", func(p *peer) string { return p.whenIdle("ClientRead") }),
		relation.OptionalText("state", "active, idle, idle in transaction or idle in transaction (aborted).", func(p *peer) string { return p.state }),
		unused[*peer]("backend_xid", types.Xid),
		unused[*peer]("backend_xmin", types.Xid),
		unused[*peer]("query_id", types.Int8),
		relation.Text("query", "The start of its last statement, without any secret.", func(p *peer) string { return p.query }),
		relation.Text("backend_type", "client backend.", func(*peer) string { return "client backend" }),
	},
}

func (p *peer) whenIdle(text string) string {
	if strings.HasPrefix(p.state, "idle") {
		return text
	}
	return ""
}

// remote returns nil if the reader may not know the address, or there is none.
func (p *peer) remote() *net.TCPAddr {
	if p.hidden || p.conn == nil {
		return nil
	}
	address, _ := p.conn.RemoteAddr().(*net.TCPAddr)
	return address
}

func (p *peer) address() types.Value {
	if address := p.remote(); address != nil {
		return types.NewText(address.IP.String())
	}
	return types.Null
}

func (p *peer) port() types.Value {
	if address := p.remote(); address != nil {
		return integer(address.Port)
	}
	return types.Null
}

var pgStatSSL = relation.Table[*peer]{
	Name: "pg_catalog.pg_stat_ssl",
	Doc:  "The encryption of the sessions that the role may see.",
	Rows: rowsOf(func(x *execution) []*peer {
		return slices.DeleteFunc(x.peers(), func(p *peer) bool { return p.hidden })
	}),
	Columns: []relation.Column[*peer]{
		pidColumn,
		relation.Bool("ssl", "Whether it uses TLS.", func(p *peer) bool { return p.conn.TLS() != nil }),
		tlsColumn("version", types.Text, "The version of TLS.", func(state *tls.ConnectionState) types.Value {
			return types.NewText(strings.Replace(tls.VersionName(state.Version), " ", "v", 1))
		}),
		tlsColumn("cipher", types.Text, "The cipher suite.", func(state *tls.ConnectionState) types.Value {
			return types.NewText(tls.CipherSuiteName(state.CipherSuite))
		}),
		tlsColumn("bits", types.Int4, "The length of the cipher's key.", func(state *tls.ConnectionState) types.Value {
			if strings.Contains(tls.CipherSuiteName(state.CipherSuite), "_128_") {
				return integer(128)
			}
			return integer(256)
		}),
		unused[*peer]("client_dn", types.Text),
		unused[*peer]("client_serial", types.Numeric),
		unused[*peer]("issuer_dn", types.Text),
	},
}

func tlsColumn(name string, t *types.Type, doc string, get func(*tls.ConnectionState) types.Value) relation.Column[*peer] {
	return relation.Of(name, t, doc, func(p *peer) types.Value {
		if state := p.conn.TLS(); state != nil {
			return get(state)
		}
		return types.Null
	})
}

type named[T any] struct {
	name  string
	value *T
}

// listNamed leaves out the unnamed statement or portal.
func listNamed[T any](objects map[string]*T) (list []named[T]) {
	for _, name := range slices.Sorted(maps.Keys(objects)) {
		if name != "" {
			list = append(list, named[T]{name, objects[name]})
		}
	}
	return list
}

var pgPreparedStatements = relation.Table[named[prepared]]{
	Name: "pg_catalog.pg_prepared_statements",
	Doc:  "This session's prepared statements.",
	Rows: rowsOf(func(x *execution) []named[prepared] { return listNamed(x.session.prepared) }),
	Columns: []relation.Column[named[prepared]]{
		relation.Text("name", "The statement's name.", func(p named[prepared]) string { return p.name }),
		relation.Text("statement", "Its text, without any secret.", func(p named[prepared]) string { return p.value.display }),
		relation.Time("prepare_time", "When it was prepared.", func(p named[prepared]) time.Time { return p.value.created }),
		relation.Of("parameter_types", types.RegType.Array, "The types of its parameters.", func(p named[prepared]) types.Value {
			var oids []types.Value
			for _, t := range p.value.routine.params {
				oids = append(oids, integer(t.OID))
			}
			return types.NewArray(types.RegType, oids)
		}),
		relation.Bool("from_sql", "Whether PREPARE made it, and not the protocol.", func(p named[prepared]) bool { return p.value.fromSQL }),
		relation.Bigint("generic_plans", "How often it has been bound or executed.", func(p named[prepared]) int64 { return p.value.uses }),
		relation.Bigint("custom_plans", "0: a plan never depends on the parameters.", func(named[prepared]) int64 { return 0 }),
	},
}

var pgCursors = relation.Table[named[portal]]{
	Name: "pg_catalog.pg_cursors",
	Doc:  "This session's cursors and named portals.",
	Rows: rowsOf(func(x *execution) []named[portal] { return listNamed(x.session.portals) }),
	Columns: []relation.Column[named[portal]]{
		relation.Text("name", "The cursor's name.", func(p named[portal]) string { return p.name }),
		relation.Text("statement", "The statement that made it.", func(p named[portal]) string { return p.value.source.display }),
		relation.Bool("is_holdable", "Whether it outlives its transaction.", func(p named[portal]) bool { return p.value.hold }),
		relation.Bool("is_binary", "Whether it was declared BINARY.", func(p named[portal]) bool { return p.value.routine.binary }),
		relation.Bool("is_scrollable", "Whether it can go backward.", func(p named[portal]) bool { return p.value.scroll != noScroll }),
		relation.Time("creation_time", "When it was made.", func(p named[portal]) time.Time { return p.value.x.env.Started }),
	},
}
