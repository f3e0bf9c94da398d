package drift

import (
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/drift/ledger"
)

func (f *feature) syntax() []command.Syntax {
	const alter = "ALTER SOURCE [IF EXISTS] name "
	return []command.Syntax{{
		Prefix: "CREATE SOURCE", Parse: f.parseCreate,
		Usage: "CREATE [OR REPLACE] SOURCE [IF NOT EXISTS] name [IN CLUSTER cluster] FROM kind CONNECTION connection [(option [=] value [, ...])] " +
			"{FOR ALL TABLES | FOR SCHEMAS (schema [, ...]) | FOR TABLES (table [AS name] [, ...]) | FORMAT format | KEY FORMAT format VALUE FORMAT format} " +
			"[EXCLUDE TABLES ('pattern' [, ...])] [EXCLUDE COLUMNS (table.column [, ...])] [WITH (setting [=] value [, ...])]",
		Doc: "Records an upstream's schema as the baseline, and starts to watch it.",
	}, {
		Prefix: "ALTER SOURCE", Parse: f.parseAlter,
		Usage: alter + "{CHECK SCHEMA | ACCEPT SCHEMA [FOR TABLES (table [, ...])] [AS OF 'fingerprint'] | SET (setting [=] value [, ...]) | " +
			"RESET (setting [, ...]) | SET CLUSTER cluster | ADD SUBSOURCE table [AS name] [, ...] | DROP SUBSOURCE [IF EXISTS] table [, ...]}",
		Doc: "Checks a source now, makes what was last observed its baseline, or changes its settings, cluster or tables.",
	}, {
		Prefix: "SHOW SUBSOURCES", Parse: parseShowSubsources,
		Usage: "SHOW SUBSOURCES [ON source]",
		Doc:   "Lists the tables and topics that sources watch.",
	}}
}

const showSourcesSQL = `SELECT s.name, s.type, c.name AS cluster, t.status, n.schema_outdated
	FROM mz_catalog.mz_sources s
	JOIN mz_catalog.mz_clusters c ON c.id = s.cluster_id
	JOIN mz_internal.mz_source_statuses t ON t.id = s.id
	JOIN mz_internal.mz_source_statistics n ON n.id = s.id
	WHERE s.parent_id IS NULL`

const showSubsourcesSQL = `SELECT s.name, p.name AS source, s.upstream_name, n.schema_outdated
	FROM mz_catalog.mz_sources s
	JOIN mz_catalog.mz_sources p ON p.id = s.parent_id
	JOIN mz_internal.mz_source_statistics n ON n.id = s.id
	WHERE $1::text IN ('', p.id) ORDER BY 2, 1, 3`

func parseShowSubsources(p *command.Parser) *command.Statement {
	var name string
	if p.Accept("ON") {
		name = p.Name()
	}
	return &command.Statement{Query: showSubsourcesSQL, Args: func(c *command.Context) ([]string, error) {
		if name == "" {
			return []string{""}, nil
		}
		source, err := ledger.Sources.Named(c.Snapshot, name)
		if err != nil {
			return nil, err
		}
		return []string{source.ID}, nil
	}}
}
