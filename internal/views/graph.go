package views

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A Graph is the views of one schema, by name. It holds the rules that durable and temporary views share.
type Graph struct {
	Schema string
	Views  map[string]*Definition
}

// Dependents returns the views that read any of the relations, directly or not, and are not among them.
func (g Graph) Dependents(names ...string) []string {
	reached, candidates := slices.Clone(names), slices.Sorted(maps.Keys(g.Views))
	for i := 0; i < len(reached); i++ {
		for _, candidate := range candidates {
			if g.Views[candidate].Reads(g.Schema, reached[i]) && !slices.Contains(reached, candidate) {
				reached = append(reached, candidate)
			}
		}
	}
	return reached[len(names):]
}

// Drop returns all that goes when relations of a kind, "table" or "view", are dropped. Without cascade it refuses to
// take more than was named.
func (g Graph) Drop(kind string, names []string, cascade bool, notice func(*sqlerr.Error)) ([]string, error) {
	dependents := g.Dependents(names...)
	if len(dependents) > 0 && !cascade {
		name := names[slices.IndexFunc(names, func(name string) bool { return g.Views[dependents[0]].Reads(g.Schema, name) })]
		var lines []string
		for _, dependent := range g.Dependents(name) {
			lines = append(lines, fmt.Sprintf("view %s depends on %s %s", dependent, kind, name))
		}
		return nil, sqlerr.New(sqlerr.DependentObjectsStillExist, "cannot drop %s %s because other objects depend on it", kind, name).
			WithDetail("%s", strings.Join(lines, "\n")).
			WithHint("Use DROP ... CASCADE to drop the dependent objects too.")
	}
	for _, dependent := range dependents {
		notice(sqlerr.New(sqlerr.SuccessfulCompletion, "drop cascades to view %s", dependent))
	}
	return slices.Concat(names, dependents), nil
}

// CheckReplacement refuses a new definition of a view that would break its readers, or that reads the view itself.
func (g Graph) CheckReplacement(name string, d *Definition) error {
	old := g.Views[name]
	if len(d.Columns) < len(old.Columns) {
		return sqlerr.New(sqlerr.InvalidTableDefinition, "cannot drop columns from view")
	}
	for i, was := range old.Columns {
		switch now := d.Columns[i]; {
		case now.Name != was.Name:
			return sqlerr.New(sqlerr.InvalidTableDefinition, `cannot change name of view column "%s" to "%s"`, was.Name, now.Name).
				WithHint("Drop the view, and create it again.")
		case now != was:
			return sqlerr.New(sqlerr.InvalidTableDefinition, `cannot change data type of view column "%s"`, was.Name).
				WithHint("Drop the view, and create it again.")
		}
	}
	if slices.ContainsFunc(append(g.Dependents(name), name), func(reader string) bool { return d.Reads(g.Schema, reader) }) {
		return sqlerr.New(sqlerr.InvalidObjectDefinition, `view "%s" would depend on itself`, name)
	}
	return nil
}
