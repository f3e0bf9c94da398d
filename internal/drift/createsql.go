package drift

import (
	"fmt"
	"strings"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/connections"
	"github.com/plumbline-db/plumbline/internal/drift/ledger"
	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/sources"
)

// createSQL returns the statement that would create the source as it is now.
func (f *feature) createSQL(r catalog.Reader, source *ledger.Source) string {
	upstream, adapter := source.Upstream, f.upstreams.Adapters[source.Upstream.Kind]
	parts := []string{fmt.Sprintf("CREATE SOURCE %s IN CLUSTER %s FROM %s %s", lex.QuoteName(source.Name),
		lex.QuoteName(f.clusters.NameOf(r, source.ClusterID)), upstream.Kind,
		connectionSQL(r, upstream.ConnectionID, upstream.Options, adapter.Options))}
	format := func(clause string, format *ledger.Format) {
		parts = append(parts, clause, format.Name, "USING", adapter.Formats.Registry,
			connectionSQL(r, format.ConnectionID, format.Options, adapter.Formats.Options))
	}
	switch {
	case adapter.Formats == nil || upstream.Value == nil:
	case upstream.Key == nil:
		format("FORMAT", upstream.Value)
	default:
		format("KEY FORMAT", upstream.Key)
		format("VALUE FORMAT", upstream.Value)
	}
	if adapter.Tables {
		parts = append(parts, scopeSQL(source)...)
	}
	return strings.Join(appendList(parts, "WITH", settingsSQL(source.Settings), strings.Clone), " ")
}

func connectionSQL(r catalog.Reader, id string, options command.Options, declared []sources.Option) string {
	sql := "CONNECTION " + lex.QuoteName(connections.Kind.NameOf(r, id))
	if list := options.SQL(declared, nil); list != "" {
		sql += " (" + list + ")"
	}
	return sql
}

func scopeSQL(source *ledger.Source) (parts []string) {
	scope := source.Scope
	aliases := map[sources.TableName]string{}
	for _, alias := range source.Aliases {
		aliases[alias.Table] = " AS " + lex.QuoteName(alias.Name)
	}
	if scope.All {
		parts = append(parts, "FOR ALL TABLES")
	}
	parts = appendList(parts, "FOR SCHEMAS", scope.Namespaces, lex.QuoteName)
	parts = appendList(parts, "FOR TABLES", scope.Tables, func(name sources.TableName) string { return tableSQL(name) + aliases[name] })
	if len(parts) == 0 {
		parts = append(parts, "FOR TABLES ()")
	}
	parts = appendList(parts, excludeTables, scope.ExcludeTables, lex.QuoteString)
	return appendList(parts, excludeColumns, scope.ExcludeColumns, func(column sources.ColumnName) string {
		return tableSQL(column.Table) + "." + lex.QuoteName(column.Name)
	})
}

func tableSQL(name sources.TableName) string {
	if name.Namespace == "" {
		return lex.QuoteName(name.Name)
	}
	return lex.QuoteName(name.Namespace) + "." + lex.QuoteName(name.Name)
}

func settingsSQL(settings ledger.Settings) (entries []string) {
	if settings.CheckInterval != 0 {
		entries = append(entries, checkInterval+" = '"+intervalSQL(settings.CheckInterval)+"'")
	}
	if settings.Follow {
		entries = append(entries, follow+" = true")
	}
	if settings.AutoAccept != "" {
		entries = append(entries, autoAccept+" = "+lex.QuoteString(string(settings.AutoAccept)))
	}
	return entries
}

// intervalSQL uses the largest unit that divides d.
func intervalSQL(d time.Duration) string {
	for _, unit := range []struct {
		name string
		size time.Duration
	}{{"h", time.Hour}, {"min", time.Minute}, {"s", time.Second}, {"ms", time.Millisecond}} {
		if d%unit.size == 0 {
			return fmt.Sprintf("%d%s", d/unit.size, unit.name)
		}
	}
	return fmt.Sprintf("%dus", d.Microseconds())
}

// appendList adds a clause with its parenthesised items, if there are any.
func appendList[T any](parts []string, clause string, items []T, sql func(T) string) []string {
	if len(items) == 0 {
		return parts
	}
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = sql(item)
	}
	return append(parts, clause+" ("+strings.Join(texts, ", ")+")")
}
