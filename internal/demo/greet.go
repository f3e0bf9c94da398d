package demo

import (
	"context"
	"fmt"
	"io"
	"net"
	"strings"
	"text/tabwriter"

	"github.com/plumbline-db/plumbline/internal/localsql"
	"github.com/plumbline-db/plumbline/internal/roles"
	"github.com/plumbline-db/plumbline/internal/server"
)

// findings are printed row by row, with the columns a, b and c aligned.
var findings = []struct{ heading, sql string }{{
	"Upstream schemas that moved",
	`SELECT source AS a, severity AS b,
		format('%s: %s %s (%s)', object, kind, column_name, concat_ws(' to ', old_value, new_value)) AS c
	FROM mz_source_schema_changes ORDER BY severity DESC, source, column_name`,
}, {
	"Tables that are not placed as asked",
	`SELECT object AS a, outlook AS b, remedy AS c FROM advice WHERE variant = 'both' ORDER BY outlook DESC, object DESC`,
}, {
	"Parameters that are overridden",
	`SELECT concat_ws('.', cluster, replica) AS a, coalesce(rule, origin) AS b, name || ' = ' || value AS c
	FROM mz_effective_system_parameters WHERE origin IN ('features', 'rule') ORDER BY 1, 3`,
}}

var suggestions = []string{
	"SELECT source, kind, column_name, old_value, new_value, severity FROM mz_source_schema_changes;",
	"SELECT table_name, ranges, requested_outlook, bounded_outlook FROM conformance.objects;",
	"SELECT * FROM mz_effective_system_parameters WHERE origin <> 'default';",
}

// greet prints what the server found, and how to look for oneself.
func greet(ctx context.Context, out io.Writer, s *server.Server, folder string) error {
	var text strings.Builder
	text.WriteString("Plumbline is watching stand-ins: a Kafka broker and a schema registry inside this process, and a\n" +
		"file that describes a database. What follows was found by the real checkers, reporter and sync.\n")
	if err := writeFindings(ctx, &text, s); err != nil {
		return err
	}
	host, port := reachable(s.SQLAddr())
	fmt.Fprintf(&text, "\nLook for yourself\n  psql -h %s -p %s -U %s\n", host, port, roles.FirstName)
	if s.HTTPAddr() != nil {
		fmt.Fprintf(&text, "  http://%s/\n", net.JoinHostPort(reachable(s.HTTPAddr())))
	}
	fmt.Fprintf(&text, "\nQueries to try\n  %s\n", strings.Join(suggestions, "\n  "))
	fmt.Fprintf(&text, "\nThe database moves a range of orders every %s, so that table will conform in %.0f minutes.\n",
		repairInterval, (orderRanges * repairInterval).Minutes())
	fmt.Fprintf(&text, "The files are in %s; try editing rules.yaml. Ctrl-C stops the demo and removes them.\n", folder)
	_, err := io.WriteString(out, text.String())
	return err
}

func writeFindings(ctx context.Context, out io.Writer, sessions localsql.Opener) error {
	reader, err := localsql.Begin(ctx, sessions, roles.FirstName)
	if err != nil {
		return err
	}
	defer reader.Close()
	aligned := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, f := range findings {
		rows, err := reader.Query(ctx, f.sql)
		if err != nil {
			return err
		}
		fmt.Fprintf(aligned, "\n%s\n", f.heading)
		for _, r := range rows {
			fmt.Fprintf(aligned, "  %s\t%s\t%s\n", r["a"], r["b"], r["c"])
		}
	}
	return aligned.Flush()
}

// reachable gives loopback for an address that stands for all interfaces.
func reachable(address net.Addr) (host, port string) {
	host, port, _ = net.SplitHostPort(address.String())
	if net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return host, port
}
