package doctest

import (
	"crypto/tls"
	"fmt"
	"net/netip"
	"os"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/internal/testserver/fakekafka"
)

// scenes set up what a page takes for granted. A page that needs nothing has none.
var scenes = map[string]func(*reader){
	"README.md":             (*reader).shopOnPostgres,
	"docs/operating.md":     (*reader).shopOnPostgres,
	"docs/sources.md":       (*reader).shopOnPostgres,
	"docs/sources-mysql.md": (*reader).erpOnMySQL,
	"docs/sources-kafka.md": (*reader).clicksOnKafka,
	"docs/conformance.md":   (*reader).placedSystems,
	"docs/monitoring.md":    (*reader).passwordIsSet,
}

func loopback(port int) string { return fmt.Sprintf("HOST '%s', PORT %d", testserver.Host, port) }

func (r *reader) passwordIsSet() { r.server.Exec(r.t, "ALTER ROLE plumbline PASSWORD 'text'") }

func (r *reader) shopOnPostgres() {
	server := testserver.SharedPostgres(r.t)
	for _, sql := range []string{
		"DROP DATABASE IF EXISTS shop WITH (FORCE)", "CREATE DATABASE shop",
		"DROP ROLE IF EXISTS watch", "CREATE ROLE watch LOGIN PASSWORD 'text' IN ROLE password_users",
	} {
		server.Database("postgres").Exec(r.t, sql)
	}
	shop := server.Database("shop")
	shop.Exec(r.t, "CREATE TABLE orders (id int PRIMARY KEY, total numeric)")
	r.upstreams["PostgreSQL"] = func(sql string) { shop.Exec(r.t, sql) }
	r.addresses["HOST 'db'"], r.addresses["HOST 'db', PORT 5432"] = loopback(server.Port), loopback(server.Port)
}

func (r *reader) erpOnMySQL() {
	admin := testserver.SharedMySQL(r.t).Database("")
	admin.Exec(r.t, "DROP USER IF EXISTS watch", "DROP DATABASE IF EXISTS erp", "CREATE DATABASE erp", "CREATE TABLE erp.invoices (id int PRIMARY KEY)")
	r.upstreams["MySQL"] = func(sql string) { admin.Exec(r.t, sql) }
	r.addresses["HOST 'db'"] = loopback(admin.Server.Port)
}

func (r *reader) clicksOnKafka() {
	secure := &tls.Config{Certificates: []tls.Certificate{r.authority.Server(r.t).TLS}}
	broker := fakekafka.StartBroker(r.t, kfake.TLS(secure), kfake.EnableSASL(), kfake.Superuser("SCRAM-SHA-512", "watch", "text"), kfake.SeedTopics(1, "clicks"))
	registry := fakekafka.StartRegistry(r.t, secure)
	register := func(scale int) {
		registry.Register(r.t, "clicks-value", fakekafka.Avro(fmt.Sprintf(`{"name": "cart", "type": {"type": "record", "name": "Cart", "fields": [
			{"name": "total", "type": {"type": "bytes", "logicalType": "decimal", "precision": 5, "scale": %d}}]}}`, scale)))
	}
	register(3)
	r.cues["-- A producer registers a version in which cart.total has two decimals, not three."] = func() { register(2) }
	r.addresses["BROKER 'broker:9092'"], r.addresses["URL 'https://registry:8081'"] = "BROKER '"+broker.Addr()+"'", "URL '"+registry.URL+"'"
}

// placedSystems makes the connections k, pg and c. The last leads to PostgreSQL tables in the shapes of CockroachDB's.
func (r *reader) placedSystems() {
	broker, database := r.brokersInRacks("a", "a", "b"), testserver.SharedPostgres(r.t).NewDatabase(r.t)
	cluster, err := os.ReadFile(root + "/conformance/cockroach/testdata/cluster.sql")
	must(r.t, err)
	database.Exec(r.t, string(cluster))
	r.server.Exec(r.t, "CREATE CONNECTION k TO KAFKA (BROKER '"+broker.Addr()+"', SECURITY PROTOCOL PLAINTEXT)")
	for _, name := range []string{"pg", "c"} {
		r.server.Exec(r.t, fmt.Sprintf("CREATE CONNECTION %s TO POSTGRES (%s, USER '%s', DATABASE '%s')",
			name, loopback(database.Server.Port), testserver.PostgresUser, database.Name))
	}
}

// brokersInRacks starts one broker, which says that it is several.
func (r *reader) brokersInRacks(racks ...string) *fakekafka.Broker {
	broker := fakekafka.StartBroker(r.t)
	port := int32(netip.MustParseAddrPort(broker.Addr()).Port())
	broker.ControlKey(int16(kmsg.Metadata), func(request kmsg.Request) (kmsg.Response, error, bool) {
		broker.KeepControl()
		response := request.ResponseKind().(*kmsg.MetadataResponse)
		for id, rack := range racks {
			response.Brokers = append(response.Brokers, kmsg.MetadataResponseBroker{NodeID: int32(id), Host: testserver.Host, Port: port, Rack: &rack})
		}
		return response, nil, true
	})
	return broker
}
