package clitest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/internal/testserver/fakekafka"
)

func TestOneBaselineFileServesEveryKindOfUpstream(t *testing.T) {
	s := newShell(t)
	mysql := testserver.SharedMySQL(t)
	erp, login := mysql.NewDatabase(t), mysql.NewLogin(t)
	erp.Exec(t, "CREATE TABLE invoices (id int PRIMARY KEY, state enum('new', 'paid'))", "GRANT SELECT ON "+erp.Name+".* TO "+login.Name)
	broker, registry := fakekafka.StartBroker(t), fakekafka.StartRegistry(t, nil)
	broker.AddTopics(t, "clicks")
	registry.Register(t, "clicks-value", fakekafka.Avro("id long", "page string"))
	others := fmt.Sprintf(`CREATE SECRET my AS '%s';
		CREATE CONNECTION mysql TO MYSQL (HOST '127.0.0.1', PORT %d, USER '%s', PASSWORD SECRET my);
		CREATE SOURCE erp FROM MYSQL CONNECTION mysql FOR SCHEMAS (%s) WITH (FOLLOW);
		CREATE CONNECTION k TO KAFKA (BROKER '%s', SECURITY PROTOCOL PLAINTEXT);
		CREATE CONNECTION csr TO CONFLUENT SCHEMA REGISTRY (URL '%s');
		CREATE SOURCE one FROM KAFKA CONNECTION k (TOPIC 'clicks') FORMAT AVRO USING CONFLUENT SCHEMA REGISTRY CONNECTION csr;
		CREATE SOURCE "All ""of"" them" FROM KAFKA CONNECTION k (TOPIC PATTERN '.*') FORMAT AVRO USING CONFLUENT SCHEMA REGISTRY CONNECTION csr;`,
		login.Password, mysql.Port, login.Name, erp.Name, broker.Addr(), registry.URL)
	_, connection := s.newShop()
	s.write("init.sql", others+connection+shop)

	s.exits(0, gate("--update-baseline")...)
	first := s.read("baseline.json")
	s.exits(0, gate("--update-baseline")...)
	if again := s.read("baseline.json"); again != first || strings.Contains(first, "127.0.0.1") || strings.Contains(first, login.Password) {
		t.Errorf("the file is not stable, or has a host or a secret:\n%s\nand then\n%s", first, again)
	}

	erp.Exec(t, "ALTER TABLE invoices MODIFY state enum('paid', 'new')")
	registry.Register(t, "clicks-value", fakekafka.Avro("id long"))
	_, connection = s.newShop() // as a CI job makes one afresh
	s.write("init.sql", others+connection+shop)
	s.exits(1, gate()...).mentions(
		`source All "of" them (kafka): 1 change`+"\n  clicks-value\n    - breaking  column_dropped       page: string\n",
		"source one (kafka): 1 change", "~ breaking  enum_changed", "source shop (postgres): 1 change\n    ~ cosmetic  upstream_replaced",
		"Failed: 3 findings, 1 below --fail-on breaking.")
}
