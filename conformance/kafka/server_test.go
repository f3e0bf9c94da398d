package kafka_test

import (
	"fmt"
	"testing"

	"github.com/plumbline-db/plumbline/internal/testserver"
)

func TestADeadBrokersRackOutlivesARestart(t *testing.T) {
	c := newCluster(t, nil, on(0, all, all...))
	server := testserver.StartPlumbline(t, testserver.PlumblineOptions{})
	server.Exec(t, fmt.Sprintf("CREATE CONNECTION k TO KAFKA (BROKER '%s', SECURITY PROTOCOL PLAINTEXT)", c.ListenAddrs()[0]))
	server.Exec(t, "CREATE TOPOLOGY events FROM KAFKA CONNECTION k (RACKS (a 'region=oslo', b 'region=oslo', c 'region=lyon'))")
	server.Exec(t, "ALTER RANGE default IN TOPOLOGY events CONFIGURE ZONE USING num_replicas = 3, constraints = '{+region=lyon: 1}'")

	server.Kill(t)
	c.change(func() {
		delete(c.racks, 2)
		c.partitions = []partition{on(0, all, 0, 1)}
	})
	server.Start(t)
	server.Exec(t, "REFRESH TOPOLOGY events")

	const query = "SELECT string_agg(table_name || ': ' || kind || ', ' || outlook || ': ' || remedy, '\n') FROM violations WHERE variant = 'bounded'"
	const want = "clicks: under_replicated, blocked: bring back or replace broker 2: the config needs 3 live nodes, and the fleet has 2"
	var got, locality string
	conn := server.Connect(t)
	if err := conn.QueryRow(t.Context(), query).Scan(&got); err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
	if err := conn.QueryRow(t.Context(), "SELECT locality FROM stores WHERE NOT live").Scan(&locality); err != nil || locality != "region=lyon,rack=c" {
		t.Errorf("the dead broker is in %q, %v", locality, err)
	}
}
