package session

import (
	"crypto/tls"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

var pidColumn = relation.Of("pid", types.Int4, "The session's id.", func(p *peer) types.Value { return integer(p.conn.ID()) })

var pgStatActivity = relation.Table[*peer]{
	Name: "pg_catalog.pg_stat_activity",
	OID:  12222,
	Doc:  "The open sessions. What one is doing shows only to its own role and to administrators.",
	Rows: rowsOf((*execution).peers),
	Columns: []relation.Column[*peer]{
		relation.Of("datid", types.Oid, "The database's oid.", func(*peer) types.Value { return integer(plan.DatabaseOID) }),
		relation.Of("datname", types.Name, "The database.", func(*peer) types.Value { return types.NewText(plan.Database) }),
		pidColumn,
		unused[*peer]("leader_pid", types.Int4),
		relation.Of("usesysid", types.Oid, "The role's oid.", func(p *peer) types.Value { return integer(p.role.OID()) }),
		relation.Of("usename", types.Name, "The role.", func(p *peer) types.Value { return types.NewText(p.role.Name) }),
		relation.Text("application_name", "The setting of that name.", func(p *peer) string { return p.application }),
		relation.Of("client_addr", types.Text, "The client's address.", func(p *peer) types.Value { return p.host(false) }),
		unused[*peer]("client_hostname", types.Text),
		relation.Of("client_port", types.Int4, "The client's port.", func(p *peer) types.Value { return p.port(false) }),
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

// address returns the client's end of the connection, or the server's. It is nil if the reader may not know it.
func (p *peer) address(ofServer bool) *net.TCPAddr {
	if p.hidden || p.conn == nil {
		return nil
	}
	end := p.conn.RemoteAddr()
	if ofServer {
		end = p.conn.LocalAddr()
	}
	address, _ := end.(*net.TCPAddr)
	return address
}

func (p *peer) host(ofServer bool) types.Value {
	if address := p.address(ofServer); address != nil {
		return types.NewText(address.IP.String())
	}
	return types.Null
}

func (p *peer) port(ofServer bool) types.Value {
	if address := p.address(ofServer); address != nil {
		return integer(address.Port)
	}
	return types.Null
}

var pgStatSSL = relation.Table[*peer]{
	Name: "pg_catalog.pg_stat_ssl",
	OID:  12249,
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
