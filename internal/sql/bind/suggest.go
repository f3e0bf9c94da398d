package bind

import "github.com/plumbline-db/plumbline/internal/sqlerr"

const castHint = "You will need to rewrite or cast the expression."

// maxTypo is the most edits by which a suggested name may differ.
const maxTypo = 3

// missingColumn explains an unknown column, and suggests up to two that are spelled nearly so. itemName may be "".
func (b *binder) missingColumn(itemName, name string) *sqlerr.Error {
	err := sqlerr.New(sqlerr.UndefinedColumn, `column "%s" does not exist`, name)
	if itemName != "" {
		err = sqlerr.New(sqlerr.UndefinedColumn, "column %s.%s does not exist", itemName, name)
	}
	var nearest []*column
	best := maxTypo
	for s := b.scope; s != nil; s = s.parent {
		for _, item := range s.items {
			check(b.Env.Stopped())
			penalty := 0
			if itemName != "" {
				penalty = editDistance(itemName, item.name)
			}
			for i := range item.columns {
				c := &item.columns[i]
				edits := editDistance(name, c.name)
				switch {
				case c.owner != item || item.name == "" || edits > len(name)/2 || (c.system && edits > 0):
				case edits+penalty == 0:
					return err.WithHint(`There is a column named "%s" in table "%s", but it cannot be referenced from this part of the query.`,
						name, item.name)
				case edits+penalty < best:
					best, nearest = edits+penalty, []*column{c}
				case edits+penalty == best:
					nearest = append(nearest, c)
				}
			}
		}
	}
	switch len(nearest) {
	case 1:
		return err.WithHint(`Perhaps you meant to reference the column "%s".`, nearest[0].qualifiedName())
	case 2:
		return err.WithHint(`Perhaps you meant to reference the column "%s" or the column "%s".`,
			nearest[0].qualifiedName(), nearest[1].qualifiedName())
	}
	return err
}

func (c *column) qualifiedName() string {
	if c.owner.name == "" {
		return "unnamed_join." + c.name
	}
	return c.owner.name + "." + c.name
}

// missingItem explains an unknown qualifier.
func (b *binder) missingItem(schema, name string) *sqlerr.Error {
	for s := b.scope; s != nil; s = s.parent {
		for _, item := range s.items {
			if item.name != name && (item.table == nil || item.table.Name != name || (schema != "" && item.table.Schema != schema)) {
				continue
			}
			err := sqlerr.New(sqlerr.UndefinedTable, `invalid reference to FROM-clause entry for table "%s"`, name)
			if _, shown := b.findItem("", item.name, nowhere); shown == item && item.name != name {
				return err.WithHint(`Perhaps you meant to reference the table alias "%s".`, item.name)
			}
			return err.WithHint(`There is an entry for table "%s", but it cannot be referenced from this part of the query.`, item.name)
		}
	}
	return sqlerr.New(sqlerr.UndefinedTable, `missing FROM-clause entry for table "%s"`, name)
}

// editDistance is Levenshtein's.
func editDistance(a, b string) int {
	to := []rune(b)
	row := make([]int, len(to)+1)
	for j := range row {
		row[j] = j
	}
	for _, x := range a {
		diagonal := row[0]
		row[0]++
		for j, y := range to {
			replace := diagonal
			if x != y {
				replace++
			}
			diagonal, row[j+1] = row[j+1], min(replace, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(to)]
}
