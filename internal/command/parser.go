package command

import (
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A Parser reads one statement. It keeps its first error and then behaves as if the text had ended, so that callers
// need not check each step. Its errors point at the text and never quote it, since it may be a secret.
type Parser struct {
	scanner   lex.Scanner
	token     lex.Token
	orReplace bool
	err       *sqlerr.Error
}

func (p *Parser) advance() {
	if p.err != nil {
		return
	}
	var err error
	if p.token, err = p.scanner.Next(); err != nil {
		p.err = sqlerr.From(err)
	}
}

// Peek returns the next token without taking it.
func (p *Parser) Peek() lex.Token { return p.token }

// Offset returns where the next token starts, for FailAt and sqlerr.Error.At.
func (p *Parser) Offset() int { return p.token.Start }

// Rest takes the rest of the statement, as it was written.
func (p *Parser) Rest() string {
	if p.token.Kind == lex.End {
		return ""
	}
	rest := p.scanner.Text[p.token.Start:]
	p.scanner.Offset = len(p.scanner.Text)
	p.advance()
	return rest
}

// Defer takes the rest of the statement, where its grammar depends on the catalog. The result parses it with read.
func (p *Parser) Defer() func(read func(*Parser)) error {
	start := *p
	p.Rest()
	return func(read func(*Parser)) error {
		p := start
		read(&p)
		if p.expectEnd(); p.err != nil {
			return p.err
		}
		return nil
	}
}

func (p *Parser) expectEnd() {
	if p.token.Kind != lex.End {
		p.Expected("the end of the statement")
	}
}

// FailAt records an error at an offset, unless there is one already.
func (p *Parser) FailAt(offset int, err error) {
	if p.err == nil {
		p.err, p.token = sqlerr.From(err).At(offset), lex.Token{}
	}
}

// Failed reports whether there has been an error, after which values read are meaningless.
func (p *Parser) Failed() bool { return p.err != nil }

// Expected records a syntax error at the next token.
func (p *Parser) Expected(what string) {
	p.FailAt(p.Offset(), sqlerr.New(sqlerr.SyntaxError, "syntax error: expected %s", what))
}

// Accept takes keywords or punctuation, separated by spaces, if they are all next.
func (p *Parser) Accept(words string) bool {
	ahead := *p
	for word := range strings.SplitSeq(words, " ") {
		if !ahead.token.Is(word) {
			return false
		}
		ahead.advance()
	}
	*p = ahead
	return true
}

// At reports whether Accept would succeed.
func (p *Parser) At(words string) bool {
	ahead := *p
	return ahead.Accept(words)
}

// Expect is Accept, or an error.
func (p *Parser) Expect(words string) {
	if !p.Accept(words) {
		p.Expected(words)
	}
}

// OneOf takes the first of the choices that is next, and returns it. It is an error if none is.
func (p *Parser) OneOf(choices ...string) string {
	for _, choice := range choices {
		if p.Accept(choice) {
			return choice
		}
	}
	p.Expected(Alternatives(choices))
	return ""
}

// Alternatives lists choices in words: "a, b or c".
func Alternatives(choices []string) string {
	last := len(choices) - 1
	if last < 1 {
		return strings.Join(choices, "")
	}
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}

func (p *Parser) acceptPrefix(prefix string) bool {
	if rest, creates := strings.CutPrefix(prefix, "CREATE "); creates && p.Accept("CREATE OR REPLACE") {
		p.orReplace = true
		return p.Accept(rest)
	}
	return p.Accept(prefix)
}

func (p *Parser) contains(words string) bool {
	for ahead := *p; words != "" && !ahead.Accept(words); ahead.advance() {
		if ahead.token.Kind == lex.End {
			return false
		}
	}
	return true
}

// CreateMode says what CREATE does when the name is taken.
type CreateMode int

// The modes.
const (
	CreateNew CreateMode = iota
	IfNotExists
	OrReplace
)

// CreateMode reads IF NOT EXISTS, and tells whether the prefix had OR REPLACE.
func (p *Parser) CreateMode() CreateMode {
	offset := p.Offset()
	switch ifNotExists := p.Accept("IF NOT EXISTS"); {
	case ifNotExists && p.orReplace:
		p.FailAt(offset, sqlerr.New(sqlerr.SyntaxError, "OR REPLACE and IF NOT EXISTS cannot be combined"))
	case ifNotExists:
		return IfNotExists
	case p.orReplace:
		return OrReplace
	}
	return CreateNew
}

// maxName is far more than any upstream allows, and far less than the store's limit on a key.
const maxName = 1024

// Name reads an identifier. An unquoted one is folded to lower case.
func (p *Parser) Name() string {
	name, isName := lex.NameOf(p.token)
	switch {
	case !isName:
		p.Expected("a name")
	case len(name) > maxName:
		p.FailAt(p.Offset(), sqlerr.New(sqlerr.NameTooLong, "a name may have at most %d bytes", maxName))
	}
	p.advance()
	return name
}

// Path reads names separated by dots.
func (p *Parser) Path() []string {
	path := []string{p.Name()}
	for p.Accept(".") {
		path = append(path, p.Name())
	}
	return path
}

// Text reads a string literal.
func (p *Parser) Text() string {
	if p.token.Kind != lex.String {
		p.Expected("a string in single quotes")
		return ""
	}
	text, err := lex.StringOf(p.token)
	if err != nil {
		p.FailAt(p.Offset(), err)
	}
	p.advance()
	return text
}

// Integer reads a whole number, with an optional minus sign.
func (p *Parser) Integer() int64 {
	offset := p.Offset()
	n, err := strconv.ParseInt(p.Literal(), 10, 64)
	if err != nil {
		p.FailAt(offset, sqlerr.New(sqlerr.SyntaxError, "syntax error: expected a whole number that fits a bigint"))
	}
	return n
}

// Literal reads a string, a signed number or a bare word, and returns its text.
func (p *Parser) Literal() string {
	sign := ""
	if p.Accept("-") {
		sign = "-"
	}
	switch token := p.token; {
	case token.Kind == lex.Number:
		p.advance()
		return sign + token.Text
	case sign != "":
		p.Expected("a number")
	case token.Kind == lex.String:
		return p.Text()
	case token.Kind == lex.Word, token.Kind == lex.QuotedName:
		return p.Name()
	default:
		p.Expected("a value")
	}
	return ""
}

// Commas calls item for each of one or more items separated by commas.
func (p *Parser) Commas(item func()) {
	for item(); p.Accept(","); {
		item()
	}
}

// List is Commas in parentheses, which may be empty.
func (p *Parser) List(item func()) {
	if p.Expect("("); p.Accept(")") {
		return
	}
	if p.Commas(item); !p.Accept(")") {
		p.Expected("a comma or )")
	}
}
