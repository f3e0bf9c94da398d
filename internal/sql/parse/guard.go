package parse

import (
	"strings"
	"sync/atomic"

	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// MaxDepth is the deepest that a statement may nest, in tokens. The C code that serialises a tree recurses without a
// check, and overflows a thread's stack at about six times this.
const MaxDepth = 4000

// DepthLimit is the depth that this process allows, at most MaxDepth.
var DepthLimit = new(atomic.Int64)

func init() { DepthLimit.Store(MaxDepth) }

func tooDeep() error {
	return sqlerr.New(sqlerr.StatementTooComplex, "statement is nested too deeply").
		WithDetail("An expression, or a chain of joins or set operations, may be at most %d tokens deep.", DepthLimit.Load()).
		WithHint("Split the statement, or use IN, ANY or VALUES in place of a long chain.")
}

// screen reads text once, before the C parser does.
func screen(text string) error {
	depth, err := measure(text)
	if int64(depth) > DepthLimit.Load() {
		return tooDeep()
	}
	return err
}

// measure gauges text, or as much as it takes to pass MaxDepth, and checks its numbers on the way.
func measure(text string) (depth int, _ error) {
	var room [16]level
	g := gauge{levels: room[:1]}
	s := lex.Scanner{Text: text}
	for !g.isPastLimit() {
		// An unterminated string reads as the end. The parser stops there too, and words the error as PostgreSQL does.
		t, _ := s.Next()
		if t.Kind == lex.End {
			break
		}
		if err := checkJunk(t, s); err != nil {
			return 0, err
		}
		g = g.add(t)
	}
	return g.total(), nil
}

// checkJunk refuses 0x1F, 1_000 and $1a, which the grammar reads and PostgreSQL 15 does not. rest stands after t.
func checkJunk(t lex.Token, rest lex.Scanner) error {
	const message = `trailing junk after %s at or near "%s"`
	switch {
	case t.Kind == lex.Number && strings.ContainsAny(t.Text, "_xXoObB"):
		return sqlerr.New(sqlerr.SyntaxError, message, "numeric literal", t.Text).At(t.Start)
	case t.Kind == lex.Param:
		if next, _ := rest.Next(); next.Kind == lex.Word && next.Start == t.Start+len(t.Text) {
			return sqlerr.New(sqlerr.SyntaxError, message, "parameter", t.Text+next.Text).At(t.Start)
		}
	}
	return nil
}

// A gauge bounds the depth of the tree that tokens can parse to.
//
// A level is what stands in one pair of brackets, or between CASE and END. Its tokens fall into runs, which the
// grammar keeps side by side in a list: commas, AND, OR and WHEN part them. A run is at most as deep as it is long,
// plus the deepest level inside it. Joins and set operators nest across runs, so they are counted apart.
type gauge struct {
	levels   []level
	afterDot bool // any keyword is a name here
}

type level struct {
	isCase   bool
	betweens int // BETWEENs whose AND is still to come
	chain    int // joins and set operators
	run      int // tokens in the current run
	inner    int // the deepest level inside the current run
	deepest  int // the deepest finished run
}

func (l *level) endRun() {
	l.deepest = max(l.deepest, l.run+l.inner)
	l.run, l.inner = 0, 0
}

// add takes and returns the gauge by value, which keeps a shallow statement's levels on the stack.
func (g gauge) add(t lex.Token) gauge {
	isKeyword := t.Kind == lex.Word && !g.afterDot
	g.afterDot = t.Text == "."
	top := &g.levels[len(g.levels)-1]
	top.run++
	switch {
	case isKeyword:
		return g.addWord(t, top)
	case t.Kind != lex.Punct:
	case t.Text == "(", t.Text == "[":
		g.levels = append(g.levels, level{})
	case t.Text == ")", t.Text == "]":
		return g.leaveCases().leave()
	case t.Text == ",", t.Text == ";":
		g = g.leaveCases()
		g.levels[len(g.levels)-1].endRun()
	}
	return g
}

func (g gauge) addWord(t lex.Token, top *level) gauge {
	switch {
	case t.Is("case"):
		g.levels = append(g.levels, level{isCase: true})
	case t.Is("end") && top.isCase:
		return g.leave()
	case t.Is("between"):
		top.betweens++
	case t.Is("and") && top.betweens > 0:
		top.betweens--
	case t.Is("and"), t.Is("or"), t.Is("when") && top.isCase:
		top.endRun()
	case t.Is("join"), t.Is("union"), t.Is("intersect"), t.Is("except"):
		g = g.leaveCases()
		top = &g.levels[len(g.levels)-1]
		top.chain++
		if !t.Is("join") {
			top.endRun()
		}
	}
	return g
}

// leaveCases closes the levels that were opened by a column label spelled "case".
func (g gauge) leaveCases() gauge {
	for g.levels[len(g.levels)-1].isCase {
		g = g.leave()
	}
	return g
}

func (g gauge) leave() gauge {
	last := len(g.levels) - 1
	if last == 0 {
		return g
	}
	closed, outer := &g.levels[last], &g.levels[last-1]
	closed.endRun()
	outer.inner = max(outer.inner, closed.chain+closed.deepest)
	g.levels = g.levels[:last]
	return g
}

// isPastLimit reports what is plain before the end: that total will pass MaxDepth.
func (g gauge) isPastLimit() bool {
	top := &g.levels[len(g.levels)-1]
	return len(g.levels)-1+top.chain+top.run > MaxDepth
}

func (g gauge) total() int {
	for len(g.levels) > 1 {
		g = g.leave()
	}
	g.levels[0].endRun()
	return g.levels[0].chain + g.levels[0].deepest
}
