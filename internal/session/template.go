package session

import (
	"math"
	"strconv"

	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// simpleStatement is statementFor for the simple protocol. A query whose lex.Template the session has seen before runs
// as that template, with its literals as arguments, and so is neither parsed nor planned again.
func (s *Session) simpleStatement(text string) (*statement, error) {
	if len(text) > shortText || s.recent.statements[text] != nil {
		return s.statementFor(text, nil, false)
	}
	template, literals := lex.Template(text)
	if literals == nil {
		return s.statementFor(text, nil, false)
	}
	if s.recent.statements[template] != nil || s.recent.sightedBefore(template) {
		if st, err := s.statementFor(template, typesOfLiterals(literals), false); err == nil && st.isSelect() {
			st.display, st.literals = text, literals
			return st, nil
		}
	}
	return s.parse(text)
}

// typesOfLiterals leaves a string's type to be inferred, as that of the literal would be.
func typesOfLiterals(literals []lex.Token) []*types.Type {
	declared := make([]*types.Type, len(literals))
	for i, literal := range literals {
		if literal.Kind != lex.Number {
			continue
		}
		if n, _ := strconv.ParseInt(literal.Text, 10, 64); n > math.MaxInt32 {
			declared[i] = types.Int8
		} else {
			declared[i] = types.Int4
		}
	}
	return declared
}

// routineWithLiterals is routineOf, and gives the execution a template's arguments. Whatever goes wrong with a template,
// the client's own text is analysed instead, so that an error has the right words and position.
func (x *execution) routineWithLiterals(st *statement) (*routine, error) {
	r, err := x.routineOf(st)
	if st.literals == nil {
		return r, err
	}
	if err == nil {
		if x.args, err = x.readLiterals(st.literals, r.params); err == nil {
			return r, nil
		}
	}
	if st, err = x.session.parse(st.display); err != nil {
		return nil, err
	}
	return x.routineOf(st)
}

func (x *execution) readLiterals(literals []lex.Token, params []*types.Type) (args []types.Value, err error) {
	args = make([]types.Value, len(literals))
	for i, literal := range literals {
		text := literal.Text
		if literal.Kind == lex.String {
			if text, err = lex.StringOf(literal); err != nil {
				return nil, err
			}
		}
		if params[i].Codec == nil {
			return nil, sqlerr.Unsupported("a parameter of type %s", params[i].SQLName)
		}
		if args[i], err = params[i].Parse(&x.format, text); err != nil {
			return nil, err
		}
	}
	return args, nil
}
