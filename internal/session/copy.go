package session

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/session/copydata"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/pgwire"
)

func (a *analysis) copyStatement(node *pg.CopyStmt) (*routine, error) {
	switch {
	case node.Filename != "" || node.IsProgram:
		return nil, sqlerr.Unsupported("COPY with a file or a program on the server").WithHint(`Use STDIN or STDOUT, or psql's \copy.`)
	case node.WhereClause != nil:
		return nil, sqlerr.Unsupported("COPY with WHERE")
	case a.x.session.conn == nil:
		return nil, errNoClient("COPY")
	case node.Relation == nil:
		return a.copyTo(node, node.Query)
	}
	table, err := a.x.relationNamed(node.Relation)
	if err != nil {
		return nil, err
	}
	columns, err := copiedColumns(table, node.Attlist)
	if err != nil {
		return nil, err
	}
	if node.IsFrom {
		return a.copyFrom(node, columns)
	}
	query := &pg.SelectStmt{Op: pg.SetOperation_SETOP_NONE, FromClause: []*pg.Node{{Node: &pg.Node_RangeVar{RangeVar: node.Relation}}}}
	for _, column := range columns {
		reference := pg.MakeColumnRefNode([]*pg.Node{pg.MakeStrNode(column.Name)}, -1)
		query.TargetList = append(query.TargetList, pg.MakeResTargetNodeWithVal(reference, -1))
	}
	return a.copyTo(node, &pg.Node{Node: &pg.Node_SelectStmt{SelectStmt: query}})
}

func copiedColumns(table *plan.Table, named []*pg.Node) (columns []types.Field, err error) {
	for _, c := range table.UserColumns() {
		columns = append(columns, types.Field{Name: c.Name, Type: c.Type})
	}
	if len(named) == 0 {
		return columns, nil
	}
	var chosen []types.Field
	for _, node := range named {
		name := node.GetString_().GetSval()
		i := slices.IndexFunc(columns, func(c types.Field) bool { return c.Name == name })
		if i < 0 {
			return nil, sqlerr.New(sqlerr.UndefinedColumn, `column "%s" of relation "%s" does not exist`, name, table.Name)
		}
		if slices.Contains(chosen, columns[i]) {
			return nil, sqlerr.New(sqlerr.DuplicateColumn, `column "%s" specified more than once`, name)
		}
		chosen = append(chosen, columns[i])
	}
	return chosen, nil
}

func (a *analysis) copyTo(node *pg.CopyStmt, query *pg.Node) (*routine, error) {
	inner, err := a.queryStatement(query)
	if err != nil {
		return nil, err
	}
	if !inner.returnsRows {
		return nil, sqlerr.New(sqlerr.FeatureNotSupported, "COPY query must have a RETURNING clause")
	}
	columns := make([]types.Field, len(inner.columns))
	for i, c := range inner.columns {
		columns[i] = types.Field{Name: c.Name, Type: c.Type}
	}
	format, err := copydata.NewFormat(node, columns)
	if err != nil {
		return nil, err
	}
	return countedAction("COPY", func(x *execution) error {
		out := x.session.conn.CopyOut(format.Binary(), len(columns))
		writer, err := format.NewWriter(out, &x.format)
		if err != nil {
			return err
		}
		sent := 0
		err = inner.run(x, func(row []types.Value) error {
			sent++
			return writer.Write(row)
		})
		if x.affected = sent; err != nil {
			return err
		}
		return errors.Join(writer.Finish(), out.Close())
	}), nil
}

// copyFrom passes each row through an INSERT, which supplies the defaults and applies the type modifiers.
func (a *analysis) copyFrom(node *pg.CopyStmt, columns []types.Field) (*routine, error) {
	format, err := copydata.NewFormat(node, columns)
	if err != nil {
		return nil, err
	}
	insert, inner := &pg.InsertStmt{Relation: node.Relation}, analysis{x: a.x}
	var values []*pg.Node
	for i, column := range columns {
		insert.Cols = append(insert.Cols, pg.MakeResTargetNodeWithName(column.Name, -1))
		values, inner.params = append(values, pg.MakeParamRefNode(int32(i+1), -1)), append(inner.params, column.Type)
	}
	if len(values) > 0 {
		rows := &pg.SelectStmt{Op: pg.SetOperation_SETOP_NONE, ValuesLists: []*pg.Node{pg.MakeListNode(values)}}
		insert.SelectStmt = &pg.Node{Node: &pg.Node_SelectStmt{SelectStmt: rows}}
	}
	q, err := inner.bind(&pg.Node{Node: &pg.Node_InsertStmt{InsertStmt: insert}})
	if err != nil {
		return nil, err
	}
	return countedAction("COPY", func(x *execution) error {
		defer x.interruptReads()()
		return x.load(q, format.NewReader(x.session.conn.CopyIn(format.Binary(), len(columns)), &x.env))
	}), nil
}

// interruptReads makes statement_timeout reach a statement that is waiting for its client, until stop is called.
func (x *execution) interruptReads() (stop func()) {
	done := make(chan struct{})
	prevent := context.AfterFunc(x.env.Context, func() {
		defer close(done)
		x.session.conn.Cancel()
	})
	return func() {
		if !prevent() {
			<-done
		}
	}
}

func (x *execution) load(insert *query, reader *copydata.Reader) error {
	s, table := x.session, insert.bound.Change.Table.Name
	edit := s.space.Edit(&x.env, s.temporary, table)
	add := edit.Insert
	for ; ; x.affected++ {
		row, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return s.setTemporary(edit.Finish())
		}
		if err == nil {
			err = insert.run(x, row, add)
		}
		if wire, failed := errors.AsType[*pgwire.Error](toWire(err)); failed {
			located := *wire
			located.Where = fmt.Sprintf("COPY %s, line %d", table, reader.Line())
			return &located
		}
	}
}

func countedAction(tag string, run func(*execution) error) *routine {
	r := action(tag, run)
	r.counted = true
	return r
}
