package app_test

import (
	"context"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/plumbline-db/plumbline/cmd/plumbline/app"
	"github.com/plumbline-db/plumbline/sources"
)

// tally is an upstream that counts how often it is asked.
type tally struct{ atomic.Int64 }

func (c *tally) Check(context.Context, sources.Request) (sources.Schema, error) {
	c.Add(1)
	return sources.Schema{Tables: []sources.Table{{TableName: sources.TableName{Name: "t"}}}}, nil
}

func (*tally) Close() error { return nil }

func TestARuleChangesHowOftenOneClustersUpstreamIsAsked(t *testing.T) {
	asked := map[string]*tally{"targeted": {}, "other": {}, "own": {}}
	rules := filepath.Join(t.TempDir(), "rules.yaml")
	conn := serve(t, app.Plugins{
		Connectors: []sources.Connector{{Kind: "TALLY"}},
		Sources: []sources.Adapter{{Kind: "TALLY", Connector: "TALLY", Open: func(s sources.Source) (sources.Checker, error) {
			return asked[s.Name], nil
		}}},
	}, rules)
	_, err := conn.Exec(t.Context(), `
		ALTER SYSTEM SET source_check_interval = '1 day';
		CREATE CLUSTER quick; CREATE CLUSTER slow; CREATE CONNECTION c TO TALLY ();
		CREATE SOURCE targeted IN CLUSTER quick FROM TALLY CONNECTION c;
		CREATE SOURCE own IN CLUSTER quick FROM TALLY CONNECTION c WITH (CHECK INTERVAL = '24h');
		CREATE SOURCE other IN CLUSTER slow FROM TALLY CONNECTION c`)
	must(t, err)
	must(t, os.WriteFile(rules, []byte(`{version: 2, rules: [{contextKind: cluster, parameters: {source_check_interval: 10ms},
  clauses: [{attribute: cluster_name, op: in, values: [quick]}]}]}`), 0o600))
	eventually(t, "the targeted upstream is asked often", func() bool { return asked["targeted"].Load() >= 30 })
	for _, name := range []string{"other", "own"} {
		if n := asked[name].Load(); n > 2 { // the baseline, and the first check
			t.Errorf("the upstream of %s was asked %d times", name, n)
		}
	}
}
