package drift

import (
	"slices"
	"time"

	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/drift/ledger"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/sources"
)

// The names of the settings.
const (
	checkInterval  = "CHECK INTERVAL"
	follow         = "FOLLOW"
	autoAccept     = "AUTO ACCEPT"
	validate       = "VALIDATE"
	excludeTables  = "EXCLUDE TABLES"
	excludeColumns = "EXCLUDE COLUMNS"
)

const (
	shortestInterval = 10 * time.Millisecond
	longestInterval  = 366 * 24 * time.Hour
)

var settingOptions = []sources.Option{
	{Name: checkInterval},
	{Name: follow, Type: sources.Boolean},
	{Name: autoAccept, Choices: []string{"none", string(sources.Cosmetic), string(sources.Additive)}},
	{Name: validate, Type: sources.Boolean},
}

// clauses holds the settings and exclusions that a statement gives. nil is one that it does not mention.
type clauses struct {
	interval       *time.Duration
	follow         *bool
	autoAccept     *sources.Severity
	excludeTables  *[]string
	excludeColumns *[]sources.ColumnName
	unvalidated    bool
}

func (c *clauses) applyTo(source *ledger.Source) {
	assign(&source.Settings.CheckInterval, c.interval)
	assign(&source.Settings.Follow, c.follow)
	assign(&source.Settings.AutoAccept, c.autoAccept)
	assign(&source.Scope.ExcludeTables, c.excludeTables)
	assign(&source.Scope.ExcludeColumns, c.excludeColumns)
}

func assign[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}

func (c *clauses) excludes() bool { return c.excludeTables != nil || c.excludeColumns != nil }

// parseSettings reads the list of WITH or SET.
func (c *clauses) parseSettings(p *command.Parser) {
	offset := p.Offset()
	values := p.OptionsOr(settingOptions, func() bool { return c.parseExclusion(p) }).Values(settingOptions)
	if p.Failed() {
		return
	}
	if text, given := values[checkInterval]; given {
		interval, err := parseInterval(text[0])
		if err != nil {
			p.FailAt(offset, err)
		}
		c.interval = &interval
	}
	if text := values.Get(follow); text != "" {
		c.follow = new(text == "true")
	}
	switch text := values.Get(autoAccept); text {
	case "":
	case "none":
		c.autoAccept = new(sources.Severity)
	default:
		c.autoAccept = new(sources.Severity(text))
	}
	c.unvalidated = c.unvalidated || values.Get(validate) == "false"
}

// parseReset reads the list of RESET.
func (c *clauses) parseReset(p *command.Parser) {
	p.List(func() {
		switch p.OneOf(checkInterval, follow, autoAccept, excludeTables, excludeColumns) {
		case checkInterval:
			c.interval = new(time.Duration)
		case follow:
			c.follow = new(bool)
		case autoAccept:
			c.autoAccept = new(sources.Severity)
		case excludeTables:
			c.excludeTables = new([]string)
		case excludeColumns:
			c.excludeColumns = new([]sources.ColumnName)
		}
	})
}

// parseExclusion reads EXCLUDE TABLES or EXCLUDE COLUMNS, if one is next. Repeated, they add up.
func (c *clauses) parseExclusion(p *command.Parser) bool {
	switch {
	case p.Accept(excludeTables):
		c.excludeTables = extend(p, c.excludeTables, p.Text)
	case p.Accept(excludeColumns):
		c.excludeColumns = extend(p, c.excludeColumns, func() sources.ColumnName { return parseColumnName(p) })
	default:
		return false
	}
	return true
}

func extend[T comparable](p *command.Parser, list *[]T, item func() T) *[]T {
	if list == nil {
		list = new([]T)
	}
	p.Accept("=")
	p.List(func() { *list = with(*list, item()) })
	return list
}

// with returns list with item in it, and leaves list's own array alone.
func with[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(slices.Clip(list), item)
}

func parseInterval(text string) (time.Duration, error) {
	value, err := types.Interval.Parse(types.DefaultEnv(), text)
	if err != nil {
		return 0, sqlerr.New(sqlerr.InvalidParameterValue, "%s is not an interval", checkInterval).WithHint("Write it as '500ms', '5s' or '2 minutes'.")
	}
	span := value.Span()
	micros := float64(span.Micros) + (float64(span.Months)*30+float64(span.Days))*float64((24*time.Hour).Microseconds())
	if micros < float64(shortestInterval.Microseconds()) || micros > float64(longestInterval.Microseconds()) {
		return 0, sqlerr.New(sqlerr.InvalidParameterValue, "%s must be between %s and a year", checkInterval, shortestInterval)
	}
	return time.Duration(micros) * time.Microsecond, nil
}

func parseTableName(p *command.Parser) sources.TableName {
	offset := p.Offset()
	return tableName(p, offset, p.Path())
}

func tableName(p *command.Parser, offset int, path []string) sources.TableName {
	switch len(path) {
	case 1:
		return sources.TableName{Name: path[0]}
	case 2:
		return sources.TableName{Namespace: path[0], Name: path[1]}
	}
	p.FailAt(offset, sqlerr.New(sqlerr.SyntaxError, "syntax error: expected table or schema.table").
		WithHint("A column is table.column or schema.table.column. The database is the connection's."))
	return sources.TableName{}
}

func parseColumnName(p *command.Parser) sources.ColumnName {
	offset, path := p.Offset(), p.Path()
	last := len(path) - 1
	return sources.ColumnName{Table: tableName(p, offset, path[:last]), Name: path[last]}
}

// parseNamedTable reads table [AS name]. The alias has no name if none is given.
func parseNamedTable(p *command.Parser) ledger.Alias {
	named := ledger.Alias{Table: parseTableName(p)}
	if p.Accept("AS") {
		named.Name = p.Name()
	}
	return named
}

// addTables puts tables into a source's scope by name.
func addTables(source *ledger.Source, tables []ledger.Alias) {
	listed := make(map[sources.TableName]bool, len(source.Scope.Tables))
	for _, name := range source.Scope.Tables {
		listed[name] = true
	}
	source.Scope.Tables, source.Aliases = slices.Clip(source.Scope.Tables), slices.Clip(source.Aliases)
	for _, named := range tables {
		if !listed[named.Table] {
			listed[named.Table], source.Scope.Tables = true, append(source.Scope.Tables, named.Table)
		}
		if named.Name != "" {
			source.Aliases = append(source.Aliases, named)
		}
	}
}
