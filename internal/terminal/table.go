package terminal

import "strings"

// A Column heads a table's column.
type Column struct {
	Name       string
	AlignRight bool
}

// Table lays rows out under their headings. A cell of several lines marks each line that goes on with a +, as psql does.
func Table(columns []Column, rows [][]string) string {
	widths, headings, rules := make([]int, len(columns)), make([]string, len(columns)), make([]string, len(columns))
	for i, column := range columns {
		headings[i] = Line(column.Name)
		widths[i] = Width(headings[i])
		for _, row := range rows {
			for line := range strings.SplitSeq(row[i], "\n") {
				widths[i] = max(widths[i], Width(Line(line)))
			}
		}
		rules[i] = strings.Repeat("-", widths[i]+2)
	}
	var table strings.Builder
	writeRow(&table, columns, widths, headings)
	table.WriteString(strings.Join(rules, "+") + "\n")
	for _, row := range rows {
		writeRow(&table, columns, widths, append([]string{}, row...))
	}
	return table.String()
}

// writeRow consumes the cells, a line at a time.
func writeRow(table *strings.Builder, columns []Column, widths []int, cells []string) {
	for unfinished := true; unfinished; {
		unfinished = false
		parts := make([]string, len(cells))
		for i := range cells {
			line, rest, goesOn := strings.Cut(cells[i], "\n")
			line, cells[i] = Line(line), rest
			padding, mark := strings.Repeat(" ", widths[i]-Width(line)), " "
			if goesOn {
				unfinished, mark = true, "+"
			}
			if parts[i] = " " + line + padding + mark; columns[i].AlignRight {
				parts[i] = " " + padding + line + mark
			}
		}
		table.WriteString(strings.TrimRight(strings.Join(parts, "|"), " ") + "\n")
	}
}
