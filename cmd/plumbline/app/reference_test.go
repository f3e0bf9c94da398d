package app_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/plumbline-db/plumbline/cmd/plumbline/app"
	"github.com/plumbline-db/plumbline/internal/cli"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/server"
	"github.com/plumbline-db/plumbline/sources"
)

// A page is Markdown in the making.
type page struct{ strings.Builder }

func (p *page) printf(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *page) table(headings ...string) {
	p.printf("| %s |\n|%s", strings.Join(headings, " | "), strings.Repeat("---|", len(headings)))
}

func (p *page) row(cells ...string) {
	for _, cell := range cells {
		p.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
	}
	p.printf("|")
}

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + text + "`"
}

func TestTheReferenceIsCurrent(t *testing.T) {
	p := &page{}
	p.printf("# Reference\n\n`make generate` writes this page from the declarations in the code.")
	p.commands()
	p.statements(declared(t).Grammar.Syntaxes())
	p.options(app.Builtin())
	p.printf("\n## Relations\n\n`pg_catalog` and `information_schema` are those of PostgreSQL 15, and are not listed here.")
	for _, table := range declared(t).Relations.All() {
		if !isOwn(table) {
			continue
		}
		p.printf("\n### %s.%s\n\n%s\n", table.Schema, table.Name, table.Doc)
		p.table("Column", "Type", "Description")
		for _, c := range table.Columns {
			p.row(code(c.Name), c.Type.SQLName, c.Doc)
		}
	}
	golden(t, "../../../docs/reference.md", p.String())
}

func (p *page) commands() {
	p.printf("\n## Commands\n\nEvery flag is also an environment variable: `--data-dir` is `%s`. The flag wins.", cli.Variable("data-dir"))
	for _, cmd := range cli.Root(server.Plugins(app.Builtin())).Commands() {
		p.printf("\n### plumbline %s\n\n%s", cmd.Use, cmp.Or(cmd.Long, cmd.Short+"."))
		if !cmd.HasFlags() {
			continue
		}
		p.printf("")
		p.table("Flag", "Default", "Description")
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			_, usage := pflag.UnquoteUsage(flag)
			if flag.DefValue == "0s" || flag.DefValue == "false" {
				flag.DefValue = ""
			}
			p.row(code("--"+flag.Name), code(flag.DefValue), usage)
		})
	}
}

func (p *page) statements(syntaxes []command.Syntax) {
	p.printf("\n## Statements\n\nThese are Plumbline's own. [SQL](sql.md) and [Sessions](sessions.md) cover those that it shares with PostgreSQL.")
	syntaxes = slices.SortedFunc(slices.Values(syntaxes), func(a, b command.Syntax) int { return strings.Compare(a.Usage, b.Usage) })
	for _, s := range slices.CompactFunc(syntaxes, func(a, b command.Syntax) bool { return a.Usage == b.Usage }) {
		p.printf("\n```sql syntax\n%s\n```\n\n%s", s.Usage, s.Doc)
	}
}

func (p *page) options(plugins app.Plugins) {
	p.printf("\n## Options")
	for _, c := range plugins.Connectors {
		p.optionsOf("CREATE CONNECTION ... TO "+c.Kind, c.Options)
	}
	for _, a := range plugins.Sources {
		if p.optionsOf("CREATE SOURCE ... FROM "+a.Kind, a.Options); a.Formats != nil {
			p.optionsOf("CREATE SOURCE ... FROM "+a.Kind+" ... FORMAT", a.Formats.Options)
		}
	}
	for _, k := range plugins.Topologies {
		p.optionsOf("CREATE TOPOLOGY ... FROM "+k.Name, k.Options)
	}
}

var optionForms = map[sources.OptionType]string{
	sources.Text: "'text'", sources.Integer: "number", sources.Boolean: "true or false", sources.Secret: "SECRET name",
	sources.TextOrSecret: "'text' or SECRET name", sources.TextList: "('a', 'b')", sources.TextMap: "(a 'x', b 'y')",
}

func (p *page) optionsOf(heading string, options []sources.Option) {
	if len(options) == 0 {
		return
	}
	p.printf("\n### %s\n", heading)
	p.table("Option", "Value", "Default", "Description")
	for _, o := range options {
		fallback := code(o.Default)
		if o.Required {
			fallback = "required"
		}
		p.row(code(o.Name), cmp.Or(strings.Join(o.Choices, ", "), optionForms[o.Type]), fallback, o.Description)
	}
}
