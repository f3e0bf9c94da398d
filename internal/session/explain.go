package session

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/explain"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func (a *analysis) explainStatement(node *pg.ExplainStmt) (*routine, error) {
	options, err := explainOptions(node.Options)
	if err != nil {
		return nil, err
	}
	switch node.Query.Node.(type) {
	case *pg.Node_SelectStmt, *pg.Node_InsertStmt, *pg.Node_UpdateStmt, *pg.Node_DeleteStmt, *pg.Node_ExecuteStmt:
	default:
		return nil, sqlerr.Unsupported("EXPLAIN of this statement").WithHint("Explain its query alone.")
	}
	inner, err := a.queryStatement(node.Query)
	switch {
	case err != nil:
		return nil, err
	case inner.query == nil:
		return nil, sqlerr.Unsupported("EXPLAIN of this prepared statement")
	case options.Analyze && inner.query.bound.Change != nil:
		return nil, sqlerr.Unsupported("EXPLAIN ANALYZE of a statement that changes rows")
	case a.explainView && inner.query.bound.Tables[0].View == nil:
		return nil, sqlerr.New(sqlerr.WrongObjectType, `"%s" is not a view`, inner.query.bound.Tables[0].Name)
	}
	r := &routine{tag: "EXPLAIN", returnsRows: true, columns: textColumns("QUERY PLAN"), transient: inner.transient}
	if options.JSON {
		r.columns[0].Type = types.JSON
	}
	r.run = func(x *execution, emit emitter) error {
		args, err := inner.argumentsIn(x)
		if err != nil {
			return err
		}
		lines, err := explain.Query(&x.env, inner.query.bound, args, options)
		for i := 0; err == nil && i < len(lines); i++ {
			err = emit([]types.Value{types.NewText(lines[i])})
		}
		return err
	}
	return r, nil
}

func explainOptions(list []*pg.Node) (options explain.Options, err error) {
	given := map[string]bool{}
	for _, node := range list {
		option := node.GetDefElem()
		switch word := strings.ToLower(option.Arg.GetString_().GetSval()); option.Defname {
		case "analyze", "verbose", "costs", "timing", "summary", "buffers", "wal", "settings":
			if given[option.Defname], err = optionFlag(option, word); err != nil {
				return options, err
			}
		case "format":
			if word == "xml" || word == "yaml" {
				return options, sqlerr.Unsupported("EXPLAIN in the format %s", word).WithHint("Use text or json.")
			}
			if options.JSON = word == "json"; word != "json" && word != "text" {
				return options, sqlerr.New(sqlerr.InvalidParameterValue, `unrecognized value for EXPLAIN option "format": "%s"`, word).At(int(option.Location))
			}
		default:
			return options, sqlerr.New(sqlerr.SyntaxError, `unrecognized EXPLAIN option "%s"`, option.Defname).At(int(option.Location))
		}
	}
	flag := func(name string, fallback bool) bool {
		on, set := given[name]
		return on || !set && fallback
	}
	options.Analyze, options.Verbose, options.Costs = given["analyze"], given["verbose"], flag("costs", true)
	options.Timing, options.Summary = flag("timing", options.Analyze), flag("summary", options.Analyze)
	if options.Timing && !options.Analyze {
		return options, sqlerr.New(sqlerr.InvalidParameterValue, "EXPLAIN option TIMING requires ANALYZE")
	}
	return options, nil
}

func optionFlag(option *pg.DefElem, word string) (bool, error) {
	switch number := option.Arg.GetInteger(); {
	case option.Arg == nil, word == "true", word == "on", number.GetIval() == 1:
		return true, nil
	case word == "false", word == "off", number != nil && number.Ival == 0:
		return false, nil
	}
	return false, sqlerr.New(sqlerr.SyntaxError, "%s requires a Boolean value", option.Defname)
}
