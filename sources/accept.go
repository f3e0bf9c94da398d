package sources

import "slices"

// Accept returns the baseline that results from accepting what was observed. With a nil choose, that is everything.
// Otherwise only the tables that choose picks move; it is asked about a renamed table under both names.
func Accept(baseline, observed Schema, choose func(TableName) bool) Schema {
	next := Schema{Instance: baseline.Instance, Release: baseline.Release, Positional: observed.Positional, FoldsCase: observed.FoldsCase}
	if choose == nil {
		next.Instance, next.Release = observed.Instance, observed.Release
	}
	pairs := pairTables(baseline, observed)
	next.Tables = make([]Table, 0, len(pairs))
	for _, pair := range pairs {
		chosen := choose == nil || choose(pair.name()) || pair.renamed && choose(pair.now.TableName)
		switch {
		case !chosen && pair.old != nil:
			next.Tables = append(next.Tables, *pair.old)
		case !chosen, pair.now == nil, pair.now.Publication.Absent:
		case next.Instance == observed.Instance:
			next.Tables = append(next.Tables, *pair.now)
		default:
			next.Tables = append(next.Tables, pair.now.withoutIDs())
		}
	}
	slices.SortFunc(next.Tables, compareTableNames)
	return next
}

// withoutIDs suits a table for the baseline of another instance, where its IDs would mean something else.
func (t *Table) withoutIDs() Table {
	bare := *t
	bare.ID, bare.Publication.Entries = "", nil
	bare.Columns = slices.Clone(t.Columns)
	for i := range bare.Columns {
		bare.Columns[i].ID = ""
	}
	return bare
}
