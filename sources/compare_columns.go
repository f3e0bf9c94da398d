package sources

import (
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/internal/changekind"
)

// columns adds the changes between two lists of columns, and returns the new names of those that were renamed.
func (c *comparison) columns(old, now []Column, idsHold bool) renames {
	p := pairColumns(old, now, idsHold)
	moved := p.moved(c.positional)
	renamed := renames{}
	for i, j := range p.toNow {
		before := &old[i]
		switch {
		case j == unpaired:
			c.add(changekind.ColumnDropped, Breaking, before.Name, before.fullType(), "")
		case p.replaced(i):
			c.add(changekind.ColumnReplaced, Breaking, before.Name, before.fullType(), now[j].fullType())
		default:
			if before.Name != now[j].Name {
				renamed[before.Name] = now[j].Name
				c.add(changekind.ColumnRenamed, Breaking, before.Name, before.Name, now[j].Name)
			}
			c.column(before, &now[j])
			if moved[i] {
				c.reordered(before.Name, i, j)
			}
		}
	}
	for j, i := range p.toOld {
		if i == unpaired {
			c.add(changekind.ColumnAdded, Additive, now[j].Name, "", now[j].fullType())
		}
	}
	return renamed
}

func (c *comparison) column(old, now *Column) {
	switch {
	case old.Type != now.Type || old.Underlying != now.Underlying:
		c.add(changekind.TypeChanged, Breaking, old.Name, old.fullType(), now.fullType())
	case !slices.Equal(old.Labels, now.Labels):
		severity := additiveIf(labelsKeepMeaning(old.Labels, now.Labels, c.positional))
		c.add(changekind.EnumChanged, severity, old.Name, quoteLabels(old.Labels), quoteLabels(now.Labels))
	}
	if old.nullability() != now.nullability() {
		gained := now.NotNull || !old.NotNull && !old.NeverAbsent && !old.NeverNull
		c.add(changekind.NullabilityChanged, additiveIf(gained), old.Name, old.nullability(), now.nullability())
	}
	if old.Annotation != now.Annotation {
		c.add(changekind.AnnotationChanged, Cosmetic, old.Name, old.Annotation, now.Annotation)
	}
}

func (c *comparison) reordered(column string, from, to int) {
	severity := Cosmetic
	if c.positional {
		severity = Breaking
	}
	c.add(changekind.ColumnReordered, severity, column, strconv.Itoa(from+1), strconv.Itoa(to+1))
}

// moved marks the fewest old columns whose moving explains the new order. Where readers go by position it also marks
// a column that a new one pushed along, since they would read the new column in its place.
func (p columnPairing) moved(positional bool) []bool {
	var kept, targets []int
	for i, j := range p.toNow {
		if j != unpaired && !p.replaced(i) {
			kept, targets = append(kept, i), append(targets, j)
		}
	}
	inOrder := longestRisingRun(targets)
	moved := make([]bool, len(p.old))
	for k, i := range kept {
		j := targets[k]
		pushed := positional && j != i && j > 0 && p.toOld[j-1] == unpaired
		moved[i] = !inOrder[k] || pushed
	}
	return moved
}

// longestRisingRun marks the members of a longest increasing subsequence of distinct values.
func longestRisingRun(values []int) []bool {
	var tails []int // tails[n] indexes the smallest value that ends a run of n+1
	previous := allUnpaired(len(values))
	for i, value := range values {
		n, _ := slices.BinarySearchFunc(tails, value, func(tail, value int) int { return values[tail] - value })
		if n > 0 {
			previous[i] = tails[n-1]
		}
		if n == len(tails) {
			tails = append(tails, i)
		}
		tails[n] = i
	}
	members := make([]bool, len(values))
	if len(tails) > 0 {
		for i := tails[len(tails)-1]; i != unpaired; i = previous[i] {
			members[i] = true
		}
	}
	return members
}

func labelsKeepMeaning(old, now []string, positional bool) bool {
	if positional {
		return len(old) <= len(now) && slices.Equal(old, now[:len(old)])
	}
	for _, label := range now {
		if len(old) > 0 && old[0] == label {
			old = old[1:]
		}
	}
	return len(old) == 0
}

func quoteLabels(labels []string) string {
	quoted := make([]string, len(labels))
	for i, label := range labels {
		quoted[i] = "'" + strings.ReplaceAll(label, "'", "''") + "'"
	}
	return strings.Join(quoted, ", ")
}

func (c *Column) fullType() string {
	if c.Underlying == "" {
		return c.Type
	}
	return c.Type + " (" + c.Underlying + ")"
}

func (c *Column) nullability() string {
	switch {
	case c.NotNull:
		return "NOT NULL"
	case c.NeverAbsent:
		return "required, nullable"
	case c.NeverNull:
		return "optional, not nullable"
	}
	return "NULL"
}
