package drifttest

import (
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl/scram"

	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/internal/testserver/fakekafka"
)

const kafkaShop = `CREATE SOURCE shop FROM KAFKA CONNECTION k (TOPIC 'orders') FORMAT AVRO USING CONFLUENT SCHEMA REGISTRY CONNECTION csr `

func (p *pair) expectFailure(sql, want string) {
	p.Helper()
	if err := p.try(sql); err == nil || !strings.Contains(err.Error(), want) {
		p.Fatalf("%s: got %v, want %q", sql, err, want)
	}
}

// mutualTLS stores a client's key, and returns the options of a connection that trusts the authority and uses that key.
func (p *pair) mutualTLS(authority *testserver.Authority) string {
	client := authority.Client(p, "watch")
	p.exec(`CREATE SECRET client_key AS '` + client.KeyPEM + `'`)
	return fmt.Sprintf(`SSL CERTIFICATE AUTHORITY '%s', SSL CERTIFICATE '%s', SSL KEY SECRET client_key`, authority.CertPEM, client.CertPEM)
}

func TestKafkaCredentialsChangeWithoutARestart(t *testing.T) {
	t.Parallel()
	const check, password = `ALTER SOURCE shop CHECK SCHEMA`, "hunter2"
	authority := testserver.NewAuthority(t)
	config := &tls.Config{
		Certificates: []tls.Certificate{authority.Server(t).TLS}, ClientCAs: authority.Pool(), ClientAuth: tls.RequireAndVerifyClientCert,
	}
	broker := fakekafka.StartBroker(t, kfake.TLS(config), kfake.EnableSASL(),
		kfake.Superuser("SCRAM-SHA-512", "watch", password), kfake.Superuser("PLAIN", "watch", password))
	broker.Client(t, kgo.SASL(scram.Auth{User: "watch", Pass: password}.AsSha512Mechanism()),
		kgo.DialTLSConfig(&tls.Config{RootCAs: authority.Pool(), Certificates: []tls.Certificate{authority.Client(t, "app").TLS}}))
	broker.AddTopics(t, "orders")
	registry := fakekafka.StartRegistry(t, config)
	registry.Register(t, "orders-value", fakekafka.Avro("id long"))
	registry.SetFront(fakekafka.Requiring("Basic " + base64.StdEncoding.EncodeToString([]byte("watch:"+password))))

	p := newLonePair(t)
	secure := p.mutualTLS(authority)
	p.exec(`CREATE SECRET kafka_pw AS '` + password + `'; CREATE SECRET registry_pw AS '` + password + `'`)
	p.exec(`CREATE CONNECTION k TO KAFKA (BROKER '` + broker.Addr() + `',
		SASL MECHANISMS SCRAM-SHA-512, SASL USERNAME 'watch', SASL PASSWORD SECRET kafka_pw, ` + secure + `)`)
	p.exec(`CREATE CONNECTION csr TO CONFLUENT SCHEMA REGISTRY (URL '` + registry.URL + `', USERNAME 'watch', PASSWORD SECRET registry_pw, ` + secure + `)`)
	p.exec(kafkaShop + hourlyWithFollow)

	p.exec(`ALTER SECRET kafka_pw AS '` + password + `-old'`)
	p.expectFailure(check, "SASL authentication fail")
	p.exec(`ALTER SECRET kafka_pw AS '` + password + `'`)
	p.exec(`ALTER CONNECTION k SET (SASL MECHANISMS PLAIN)`)
	p.exec(check)

	registry.SetFront(fakekafka.Requiring("Bearer " + password + "-token"))
	p.expectFailure(check, "authentication failed")
	p.exec(`ALTER SECRET registry_pw AS '` + password + `-token'`)
	p.exec(`ALTER CONNECTION csr RESET (USERNAME, PASSWORD), SET (BEARER TOKEN SECRET registry_pw)`)
	p.await(p.client, `SELECT status = 'running' AND error IS NULL`+ofShop, "true")

	// The baseline and the follower have come through all that.
	const counted = `SELECT messages_received > 0` + ofShop
	next := registry.Register(t, "orders-value", fakekafka.Avro("id long", "extra int"))
	for deadline := time.Now().Add(time.Minute); p.ask(p.client, counted) != "true"; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the follower read nothing")
		}
		broker.Produce(t, fakekafka.Record("orders", next.ID))
	}
	p.await(p.client, outdated, "true")

	said := p.server.Log() + p.ask(p.client, `SELECT string_agg(data::text, ' ') FROM mz_catalog_raw`)
	if strings.Contains(said, password) || strings.Contains(said, "PRIVATE KEY") {
		t.Error("a secret is in the log or the catalog")
	}
}
