package pattern

import (
	"fmt"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/regex"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A search is the arguments of one of the regexp_ functions, with defaults for those left out.
type search struct {
	call              *fn.Call
	text, replacement string
	re                *regex.Regexp
	global            bool
	start             int64 // a character position, from 1
	n                 int64 // which match is wanted, from 1; 0 if that was left out, or is all of them
	hasN, wantEnd     bool
	group             int
}

// A searcher declares the overloads of a regexp_ function.
type searcher struct {
	name, result, doc string
	// optional names the arguments after the text and the pattern. Calls may leave out any number from the end.
	optional string
	required int
	// allowsGlobal is whether the flag g is allowed.
	allowsGlobal bool
}

func (f searcher) signatures() (signatures []string) {
	args := "text, text"
	for i, name := range strings.Fields(f.optional + " end") {
		if i >= f.required {
			signatures = append(signatures, fmt.Sprintf("%s(%s) %s", f.name, args, f.result))
		}
		if name == "flags" || name == "replacement" {
			args += ", text"
		} else {
			args += ", int4"
		}
	}
	return signatures
}

func (f searcher) scalar(r *fn.Registry, impl func(*search) (types.Value, error)) {
	names := strings.Fields(f.optional)
	for _, signature := range f.signatures() {
		r.Scalar(signature, f.doc, func(c *fn.Call, args []types.Value) (types.Value, error) {
			s, err := f.read(c, names, args)
			if err != nil {
				return types.Null, err
			}
			return impl(s)
		})
	}
}

func (f searcher) set(r *fn.Registry, impl func(s *search, yield func(types.Value) error) error) {
	names := strings.Fields(f.optional)
	for _, signature := range f.signatures() {
		r.Set(signature, f.doc, func(c *fn.Call, args []types.Value, emit func([]types.Value) error) error {
			s, err := f.read(c, names, args)
			if err != nil {
				return err
			}
			return impl(s, c.Yield(emit))
		})
	}
}

func (f searcher) read(c *fn.Call, names []string, args []types.Value) (s *search, err error) {
	s = &search{call: c, text: args[0].Text(), start: 1}
	var options regex.Options
	for i, arg := range args[2:] {
		n, valid := arg.Int(), true
		switch names[i] {
		case "replacement":
			s.replacement = arg.Text()
		case "flags":
			options, s.global, err = parseFlags(arg.Text())
		case "start":
			s.start, valid = n, n > 0
		case "n":
			s.n, s.hasN, valid = n, true, n > 0 || n == 0 && f.allowsGlobal
		case "endoption":
			s.wantEnd, valid = n == 1, n == 0 || n == 1
		case "subexpr":
			s.group, valid = int(n), n >= 0
		}
		if !valid {
			return nil, sqlerr.New(sqlerr.InvalidParameterValue, `invalid value for parameter "%s": %d`, names[i], n)
		}
	}
	if err != nil {
		return nil, err
	}
	if s.global && !f.allowsGlobal {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, `%s() does not support the "global" option`, f.name)
	}
	s.re, err = compile(c, args[1].Text(), options)
	return s, err
}

func parseFlags(flags string) (options regex.Options, global bool, err error) {
	for _, letter := range flags {
		if letter == 'e' {
			letter = 'b' // whatever its manual says, this is what PostgreSQL does with the flag
		}
		if letter == 'g' {
			global = true
		} else if !options.Set(letter) {
			return options, false, sqlerr.New(sqlerr.InvalidParameterValue, `invalid regular expression option: "%c"`, letter)
		}
	}
	return options, global, nil
}

// each visits the matches in turn, numbered from 1, until visit wants no more.
func (s *search) each(visit func(n int64, spans []regex.Span) (more bool)) error {
	from := types.CharOffset(s.text, s.start-1)
	if from == len(s.text) && s.start-1 > types.CharCount(s.text) {
		return nil
	}
	for n := int64(1); from <= len(s.text); n++ {
		spans, err := s.re.Find(s.text, from, s.call.Step)
		if err != nil || spans == nil || !visit(n, spans) {
			return err
		}
		if from = spans[0].End; from == spans[0].Start {
			from += max(charWidth(s.text[from:]), 1)
		}
	}
	return nil
}

func textOf(text string, span regex.Span) types.Value {
	if span.Start < 0 {
		return types.Null
	}
	return types.NewText(text[span.Start:span.End])
}
