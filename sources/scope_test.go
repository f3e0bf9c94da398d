package sources

import (
	"slices"
	"testing"
)

func TestMatcher(t *testing.T) {
	for _, c := range []struct {
		scope Scope
		fold  bool
		table TableName
		want  bool
	}{
		{Scope{}, false, TableName{"s", "t"}, false},
		{Scope{Namespaces: []string{"S"}}, false, TableName{"s", "t"}, false},
		{Scope{Namespaces: []string{"S"}}, true, TableName{"s", "t"}, true},
		{Scope{Tables: []TableName{{"D1", "T1"}}}, true, TableName{"d1", "t1"}, true},
		{Scope{Tables: []TableName{{"", "t"}}}, false, TableName{"s", "t"}, true},
		{Scope{All: true, ExcludeTables: []string{"*._*_gho"}}, false, TableName{"s", "_a_gho_b_gho"}, false},
		{Scope{All: true, ExcludeTables: []string{"*._*_gho"}}, false, TableName{"s", "_a_ghost"}, true},
		{Scope{All: true, ExcludeTables: []string{"s.?"}}, false, TableName{"s", "é"}, false},
		{Scope{All: true, ExcludeTables: []string{`s.\*`}}, false, TableName{"s", "t"}, true},
		{Scope{All: true, ExcludeTables: []string{`s.\*`}}, false, TableName{"s", "*"}, false},
		{Scope{All: true, ExcludeTables: []string{"*"}, Tables: []TableName{{"s", "t"}}}, false, TableName{"s", "t"}, true},
	} {
		if got := c.scope.Matcher(c.fold)(c.table); got != c.want {
			t.Errorf("%+v includes %s: got %t", c.scope, c.table, got)
		}
	}
}

func TestNarrowFollowsARenameButNotASwap(t *testing.T) {
	baseline, observed := shop(), shop()
	scope := Scope{Tables: []TableName{{"public", "orders"}}}
	observed.Tables[0].Name = "orders_old"
	if got := brief(Compare(baseline, scope.Narrow(observed, &baseline))); got != "table_renamed breaking" {
		t.Errorf("after the rename: %s", got)
	}
	observed.Tables = append(observed.Tables, shop().Tables[0])
	observed.Tables[1].ID = "11"
	if got := brief(Compare(baseline, scope.Narrow(observed, &baseline))); got != "table_replaced breaking" {
		t.Errorf("after the swap: %s", got)
	}
}

func TestNarrowExcludesAColumnAndItsKeys(t *testing.T) {
	observed := shop()
	table := Scope{All: true, ExcludeColumns: []ColumnName{{TableName{Name: "orders"}, "total"}}}.Narrow(observed, nil).Tables[0]
	if len(table.Keys) != 1 || slices.ContainsFunc(table.Columns, func(c Column) bool { return c.Name == "total" }) {
		t.Errorf("got %+v", table)
	}
	if !observed.Tables[0].Equal(&shop().Tables[0]) {
		t.Error("Narrow modified its argument")
	}
}
