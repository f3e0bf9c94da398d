package topology

import (
	"slices"
	"time"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/placement/fit"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
	"github.com/plumbline-db/plumbline/internal/placement/verdict"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/topology/ledger"
	"github.com/plumbline-db/plumbline/internal/topology/tables"
)

// showQuery puts the worst first. A topology without a report has no tenant, and is shown for any.
const showQuery = `
	SELECT topology, tenant, object, outlook, date_trunc('second', violating_since) AS since, problem, remedy
	FROM conformance.advice
	WHERE variant = $1 AND ($2 = '' OR topology = $2) AND ($3 = '' OR tenant = $3 OR tenant IS NULL)
	ORDER BY CASE outlook WHEN 'never' THEN 1 WHEN 'blocked' THEN 2 WHEN 'unknown' THEN 3 WHEN 'manual' THEN 4 ELSE 5 END,
		topology, tenant, object`

func showSyntax() []command.Syntax {
	return []command.Syntax{{
		Prefix: "SHOW CONFORMANCE", Parse: parseShow,
		Usage: "SHOW CONFORMANCE [IN TOPOLOGY topology] [FOR TENANT tenant] [WITH BOUNDS | WITHOUT BOUNDS]",
		Doc:   "Lists each offending object, worst first, with what is wrong and what would fix it. By default it covers both variants.",
	}}
}

func parseShow(p *command.Parser) *command.Statement {
	var topology, tenant string
	if p.Accept("IN TOPOLOGY") {
		topology = p.Name()
	}
	if p.Accept("FOR TENANT") {
		tenant = p.Name()
	}
	variant := tables.BothVariants
	if p.Accept("WITH BOUNDS") {
		variant = verdict.Bounded.String()
	} else if p.Accept("WITHOUT BOUNDS") {
		variant = verdict.Requested.String()
	}
	return &command.Statement{Query: showQuery, Args: func(c *command.Context) ([]string, error) {
		return []string{variant, topology, tenant}, checkShown(c, topology, tenant)
	}}
}

// checkShown keeps an empty answer from being mistaken for good news: it refuses a name that fits nothing, and points out
// a report that is out of date or has warnings.
func checkShown(c *command.Context, topology, tenant string) error {
	shown := ledger.Topologies.All(c.Snapshot)
	if topology != "" {
		t, err := ledger.Topologies.Named(c.Snapshot, topology)
		if err != nil {
			return err
		}
		shown = []*ledger.Topology{t}
	}
	if len(shown) == 0 {
		c.Noticef("there are no topologies; CREATE TOPOLOGY adds one")
	}
	mayHaveTenant := func(t *ledger.Topology) bool {
		edition := ledger.Editions.Get(c.Snapshot, t.ID)
		return edition == nil || hasTenant(edition.System, tenant)
	}
	if tenant != "" && tenant != conformance.SystemTenant && !slices.ContainsFunc(shown, mayHaveTenant) {
		return sqlerr.New(sqlerr.UndefinedObject, "tenant %q does not exist", tenant)
	}
	for _, t := range shown {
		if edition := ledger.Editions.Get(c.Snapshot, t.ID); edition != nil {
			caution(c, edition)
		}
	}
	return nil
}

func caution(c *command.Context, e *ledger.Edition) {
	if state := ledger.StateOf(c.Snapshot, e.TopologyID); state.Error != "" {
		c.Notice(sqlerr.New(sqlerr.Warning, "topology %q cannot be observed, so its report is as of %s: %s",
			e.Topology, e.System.ObservedAt.Format(time.RFC3339), state.Error).WithHint("%s", state.Hint))
	}
	if len(e.Warnings) > 0 {
		c.Noticef("topology %q has %s in conformance.warnings, starting with: %s", e.Topology, fit.Count(len(e.Warnings), "warning"), e.Warnings[0].Message)
	}
}

func hasTenant(sys *observed.System, tenant string) bool {
	return sys.Bounds[tenant] != nil || len(zone.Complete(conformance.Name{Tenant: tenant}, sys.Levels())) > 0
}
