package session

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/parse"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A statement is parsed text, and the routine that it was last analysed into. An empty one has neither tree nor own.
type statement struct {
	text    string
	display string // the text, without any secret
	tree    *pg.Node
	own     *command.Statement
	dialect

	// declared holds the parameters' types as far as the client gave them. If open, there may be more.
	declared []*types.Type
	open     bool
	// literals are set when text is the template of display, and are the values of its parameters.
	literals []lex.Token

	routine *routine
	stamp   stamp
	fixed   bool       // it is prepared, so the types of its parameters and columns may no longer change
	entry   *statement // its copy in the statementCache, if it has one
}

// dialect records where a statement went beyond PostgreSQL's grammar, and was respelled to fit it.
type dialect struct {
	ifNotExists bool // CREATE VIEW IF NOT EXISTS
	explainView bool // EXPLAIN [MATERIALIZED] VIEW name, now EXPLAIN TABLE name
	shift       int  // takes a position in the respelled text back to the client's
}

// parse reads one statement.
func (s *Session) parse(text string) (st *statement, err error) {
	grammar := s.handler.config.Grammar
	st = &statement{text: text, display: text}
	if st.own, err = grammar.Parse(text); st.own != nil {
		st.display = grammar.Display(text)
	}
	if st.own != nil || err != nil {
		return st, err
	}
	st.text, st.dialect = respell(text)
	if st.tree, err = parse.Statement(st.text); err != nil {
		return nil, st.unshift(err)
	}
	st.tree = selectIntoAsCreate(st.tree)
	return st, nil
}

func (d dialect) unshift(err error) error {
	if d.shift == 0 || err == nil {
		return err
	}
	e := sqlerr.From(err)
	return e.At(e.Position - 1 + d.shift)
}

func respell(text string) (string, dialect) {
	scanner := lex.Scanner{Text: text}
	next := func() lex.Token {
		token, _ := scanner.Next() // the parser will report an error
		return token
	}
	switch token := next(); {
	case token.Is("CREATE"):
		if token = next(); token.Is("TEMP") || token.Is("TEMPORARY") {
			token = next()
		}
		if start := scanner.Offset; token.Is("VIEW") && next().Is("IF") && next().Is("NOT") && next().Is("EXISTS") {
			return text[:start] + strings.Repeat(" ", scanner.Offset-start) + text[scanner.Offset:], dialect{ifNotExists: true}
		}
	case token.Is("EXPLAIN"):
		if token = next(); token.Is("(") {
			for token.Kind != lex.End && !token.Is(")") {
				token = next()
			}
			token = next()
		}
		for token.Is("ANALYZE") || token.Is("VERBOSE") {
			token = next()
		}
		start := token.Start
		if token.Is("MATERIALIZED") {
			token = next()
		}
		if token.Is("VIEW") {
			return text[:start] + "TABLE" + text[scanner.Offset:], dialect{explainView: true, shift: scanner.Offset - start - len("TABLE")}
		}
	}
	return text, dialect{}
}

// selectIntoAsCreate turns SELECT ... INTO, in a tree that nobody shares yet, into the CREATE TABLE AS that it means.
func selectIntoAsCreate(tree *pg.Node) *pg.Node {
	first := tree.GetSelectStmt()
	for first.GetLarg() != nil {
		first = first.Larg
	}
	if first.GetIntoClause() == nil {
		return tree
	}
	create := &pg.CreateTableAsStmt{Query: tree, Into: first.IntoClause, Objtype: pg.ObjectType_OBJECT_TABLE, IsSelectInto: true}
	first.IntoClause = nil
	return &pg.Node{Node: &pg.Node_CreateTableAsStmt{CreateTableAsStmt: create}}
}

func (st *statement) isSelect() bool { return st.tree.GetSelectStmt() != nil }

// endsFailure reports whether the statement may run in a transaction that has failed.
func (st *statement) endsFailure() bool {
	switch st.tree.GetTransactionStmt().GetKind() {
	case pg.TransactionStmtKind_TRANS_STMT_COMMIT, pg.TransactionStmtKind_TRANS_STMT_ROLLBACK, pg.TransactionStmtKind_TRANS_STMT_ROLLBACK_TO:
		return true
	}
	return st.tree == nil && st.own == nil
}

// readsData reports whether the statement counts as a transaction's first query, which fixes a repeatable snapshot.
func (st *statement) readsData() bool {
	switch st.tree.GetNode().(type) {
	case nil:
		return st.own != nil && st.own.Run == nil
	case *pg.Node_TransactionStmt, *pg.Node_VariableSetStmt, *pg.Node_VariableShowStmt, *pg.Node_FetchStmt,
		*pg.Node_ListenStmt, *pg.Node_UnlistenStmt, *pg.Node_NotifyStmt:
		return false
	}
	return true
}

// shortText is the length up to which a statement is too small to be worth measuring.
const shortText = 4 << 10

// footprint estimates the memory that a text's parse tree and plan take.
func footprint(text string) int64 {
	const perToken = 256
	tokens := len(text) / 4
	if len(text) > shortText {
		scanner := lex.Scanner{Text: text}
		for tokens = 0; ; tokens++ {
			if token, err := scanner.Next(); err != nil || token.Kind == lex.End {
				break
			}
		}
	}
	return int64(1024 + 2*len(text) + perToken*tokens)
}

// keep counts the footprint of a text against the session, and returns it. A short one that is only passing through is
// free, so that a session at its limit can still say ROLLBACK or DEALLOCATE.
func (s *Session) keep(text string, passing bool) (int64, error) {
	if passing && len(text) <= shortText {
		return 0, nil
	}
	size := footprint(text)
	if s.kept.Reserve(size) == nil {
		return size, nil
	}
	s.forgetRecent()
	return size, s.kept.Reserve(size)
}

func (s *Session) release(size int64) {
	const worthReturning = 1 << 20
	if s.kept.Release(size); size > worthReturning {
		s.kept.Trim()
	}
}
