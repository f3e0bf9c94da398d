package session

import (
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/session/settings"
	"github.com/plumbline-db/plumbline/internal/sql/bind"
	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/views"
)

// An emitter receives a row. It may keep the values, but not the slice.
type emitter = func(row []types.Value) error

// A routine is a statement that is ready to run, any number of times. It must not refer to the execution that made it.
type routine struct {
	params      []*types.Type
	returnsRows bool
	columns     []plan.Output
	binary      bool // the simple protocol is to send the rows in the binary format
	tag         string
	counted     bool // the tag ends in a number of rows
	transient   bool // it depends on cursors or prepared statements, so it is analysed each time
	run         func(x *execution, emit emitter) error

	// query is set for what EXPLAIN can show. If it came through EXECUTE, arguments give its parameters.
	query     *query
	arguments []*query
}

// action returns the routine of a statement that returns no rows.
func action(tag string, run func(*execution) error) *routine {
	return &routine{tag: tag, run: func(x *execution, _ emitter) error { return run(x) }}
}

// textColumns describes a result that the session makes itself.
func textColumns(names ...string) (columns []plan.Output) {
	for _, name := range names {
		columns = append(columns, plan.Output{Name: name, Type: types.Text, Modifier: types.NoModifier})
	}
	return columns
}

// completion returns the command tag of a run that sent that many rows.
func (r *routine) completion(x *execution, sent int) string {
	switch {
	case x.tag != "":
		return x.tag
	case !r.counted:
		return r.tag
	case !r.returnsRows:
		sent = x.affected
	}
	return r.tag + " " + strconv.Itoa(sent)
}

// A stamp is everything on which the meaning of relations' names depends.
type stamp struct {
	views      *views.Set
	generation uint64
	searchPath string
	admin      bool
}

func (s *Session) stampAt(set *views.Set) stamp {
	return stamp{set, s.generation, s.settings.Text(settings.SearchPath), s.role.Admin}
}

// routineOf returns the statement's routine, analysing it again if names have changed their meaning.
func (x *execution) routineOf(st *statement) (*routine, error) {
	now, old := x.session.stampAt(x.names.Views), st.routine
	if old != nil && !old.transient && st.stamp == now {
		return old, nil
	}
	a := analysis{x: x, statement: st, params: st.declared, open: st.open}
	if st.fixed {
		a.params, a.open = old.params, false
	}
	r, err := a.analyze()
	if err != nil {
		return nil, st.unshift(err)
	}
	if i := slices.Index(a.params, nil); i >= 0 {
		return nil, sqlerr.New(sqlerr.IndeterminateDatatype, "could not determine data type of parameter $%d", i+1)
	}
	if st.fixed && !old.transient && !slices.EqualFunc(old.columns, r.columns, sameColumn) {
		return nil, sqlerr.New(sqlerr.FeatureNotSupported, "cached plan must not change result type")
	}
	r.params = a.params
	st.routine, st.stamp = r, now
	st.share()
	return r, nil
}

func sameColumn(a, b plan.Output) bool {
	return a.Name == b.Name && a.Type.OID == b.Type.OID && a.Modifier == b.Modifier
}

// An analysis turns one statement into a routine, and infers the types of its parameters.
type analysis struct {
	x *execution
	*statement
	params []*types.Type
	open   bool
}

func (x *execution) bindOptions() bind.Options {
	return bind.Options{
		Functions: x.session.handler.config.Functions, Resolver: &x.names, Env: &x.env, HasSchema: x.names.HasSchema,
	}
}

func (a *analysis) bind(tree *pg.Node) (*query, error) {
	options := a.x.bindOptions()
	options.Params, options.MoreParams = a.params, a.open
	bound, err := bind.Query(tree, options)
	if err != nil {
		return nil, err
	}
	a.params = bound.Params
	return &query{bound: bound}, nil
}

func (a *analysis) analyze() (*routine, error) {
	if a.own != nil {
		return a.ownStatement()
	}
	switch node := a.tree.GetNode().(type) {
	case nil:
		return action("", func(*execution) error { return nil }), nil
	case *pg.Node_SelectStmt, *pg.Node_InsertStmt, *pg.Node_UpdateStmt, *pg.Node_DeleteStmt, *pg.Node_ExecuteStmt:
		return a.queryStatement(a.tree)
	case *pg.Node_TransactionStmt:
		return transactionControl(node.TransactionStmt)
	case *pg.Node_VariableSetStmt:
		return setStatement(node.VariableSetStmt), nil
	case *pg.Node_VariableShowStmt:
		return a.showStatement(node.VariableShowStmt.Name)
	case *pg.Node_DiscardStmt:
		return discardStatement(node.DiscardStmt.Target), nil
	case *pg.Node_PrepareStmt:
		return a.prepareStatement(node.PrepareStmt), nil
	case *pg.Node_DeallocateStmt:
		return deallocateStatement(node.DeallocateStmt.Name), nil
	case *pg.Node_DeclareCursorStmt:
		return a.declareStatement(node.DeclareCursorStmt)
	case *pg.Node_FetchStmt:
		return a.fetchStatement(node.FetchStmt), nil
	case *pg.Node_ClosePortalStmt:
		return closeStatement(node.ClosePortalStmt.Portalname), nil
	case *pg.Node_CopyStmt:
		return a.copyStatement(node.CopyStmt)
	case *pg.Node_ExplainStmt:
		return a.explainStatement(node.ExplainStmt)
	case *pg.Node_ListenStmt:
		return action("LISTEN", func(x *execution) error { return x.session.listen(node.ListenStmt.Conditionname) }), nil
	case *pg.Node_UnlistenStmt:
		return action("UNLISTEN", func(x *execution) error { return x.session.unlisten(node.UnlistenStmt.Conditionname) }), nil
	case *pg.Node_NotifyStmt:
		return action("NOTIFY", func(x *execution) error {
			return x.session.post(node.NotifyStmt.Conditionname, node.NotifyStmt.Payload)
		}), nil
	}
	return a.definition()
}

// unsupported names a statement by its first words.
func (a *analysis) unsupported() error {
	scanner := lex.Scanner{Text: a.text}
	first, _ := scanner.Next()
	words := first.Text
	for more := first.Is("CREATE") || first.Is("ALTER") || first.Is("DROP"); more; {
		token, _ := scanner.Next()
		words += " " + token.Text
		more = slices.ContainsFunc([]string{"OR", "REPLACE", "MATERIALIZED", "FOREIGN", "TEMP", "TEMPORARY"}, token.Is)
	}
	return sqlerr.Unsupported("%s", strings.ToUpper(words))
}
