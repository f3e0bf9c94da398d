package parse

import (
	"strings"
	"testing"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A chain is a statement that grows: head, open n times, core, and shut n times.
type chain struct{ head, open, core, shut string }

func (c chain) of(n int) string {
	return c.head + strings.Repeat(c.open, n) + c.core + strings.Repeat(c.shut, n)
}

// nesting has statements whose trees get deeper as they grow. Several try to pass for flat lists.
var nesting = []chain{
	{"SELECT ", "1+", "1", ""},
	{"SELECT 1", "::int", "", ""},
	{"SELECT ", "- ", "x", ""},
	{"SELECT ", "NOT ", "x", ""},
	{"SELECT x", " IS NULL", "", ""},
	{"SELECT ", "f(1,", "1", ",1)"},
	{"SELECT ARRAY", "[", "1", "]"},
	{"SELECT ", "(SELECT ", "1", ")"},
	{"SELECT ", "f(1,2)+", "1", ""},
	{"SELECT 1,2", " UNION SELECT 1,2", "", ""},
	{"SELECT 1,2", " INTERSECT SELECT 1 OR 1,2", "", ""},
	{"SELECT 1", " AS case EXCEPT SELECT 1 AS end, 1", "", ""},
	{"SELECT FROM a", " JOIN b ON x OR y AND z", "", ""},
	{"SELECT FROM a", " JOIN b", "", " ON x OR y"},
	{"SELECT FROM a", " NATURAL JOIN b", "", ""},
	{"", "WITH a AS (SELECT 1), b AS (", "SELECT 1", ") SELECT 1"},
	{"SELECT ", "CASE WHEN x OR y THEN ", "1", " END"},
	{"SELECT ", "CASE WHEN t.end OR ", "x", " THEN 1 END"},
	{"SELECT ", "CASE WHEN x OR y THEN 1 END + ", "1", ""},
	{"SELECT ", "t.or + t . and + t.when + ", "1", ""},
	{"SELECT x", " BETWEEN 1 AND 2 IS TRUE", "", ""},
	{"SELECT x", " BETWEEN between AND 2 IS TRUE", "", ""},
	{"SELECT 1", "+'--'+E'\\''+$a$'$a$+\"'\"/*'/*,*/,*/", "", ""},
	{"SELECT 1", "+'a'\n'\\'+E'a'\n'\\','", "", ""},
}

// fatalDepth is more than the C parser survives, so a miss ends the test process.
const fatalDepth = 200_000

func TestNestingIsRefused(t *testing.T) {
	for _, c := range nesting {
		if _, err := Statement(c.of(100)); err != nil {
			t.Errorf("%s: %v", c.of(2), err)
		}
		if _, err := Statement(c.of(fatalDepth)); !sqlerr.Is(err, sqlerr.StatementTooComplex) {
			t.Errorf("%s: got %v", c.of(2), err)
		}
	}
}

// TestDeepestAdmitted parses the longest of each chain that the guard lets through.
func TestDeepestAdmitted(t *testing.T) {
	for _, c := range nesting {
		n := 0
		for step := 4096; step > 0; step /= 2 {
			if screen(c.of(n+step)) == nil {
				n += step
			}
		}
		if _, err := Statement(c.of(n)); err != nil && !sqlerr.Is(err, sqlerr.StatementTooComplex) {
			t.Errorf("%s, %d times: %v", c.of(2), n, err)
		}
	}
}

func TestListsAreNotNesting(t *testing.T) {
	for _, c := range []chain{
		{"SELECT x IN (", "1,", "1)", ""},
		{"VALUES ", "(1+1, 'a'),", "(1, 'a')", ""},
		{"SELECT ", "x = 1 AND y BETWEEN 1 AND 2 OR ", "z", ""},
		{"SELECT CASE x", " WHEN 1 THEN 2", " END", ""},
	} {
		if _, err := Statement(c.of(MaxDepth + 1)); err != nil {
			t.Errorf("%s: %v", c.of(2), err)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, c := range []struct {
		text     string
		code     sqlerr.Code
		position int
	}{
		{"SELECT 'é€' FROM FROM", sqlerr.SyntaxError, len("SELECT 'é€' FROM F")},
		{"SELECT 'é' +", sqlerr.SyntaxError, len("SELECT 'é' +") + 1},
		{"SELECT 'open", sqlerr.SyntaxError, len("SELECT '")},
		{"SELECT 0b1", sqlerr.SyntaxError, len("SELECT 0")},
		{"SELECT 1; SELECT 2", sqlerr.SyntaxError, 0},
		{"SELECT 1 \x00 junk", sqlerr.CharacterNotInRepertoire, 0},
		{"SELECT '\xff'", sqlerr.CharacterNotInRepertoire, 0},
	} {
		_, err := Statement(c.text)
		if e := sqlerr.From(err); e.Code != c.code || e.Position != c.position {
			t.Errorf("%q: got %+v", c.text, e)
		}
	}
	if stmt, err := Statement(" ; -- nothing"); stmt != nil || err != nil {
		t.Errorf("an empty statement gave %v, %v", stmt, err)
	}
}

func TestTypeNameIsNothingMore(t *testing.T) {
	if name, err := TypeName("timestamp(3) with time zone[]"); err != nil || len(name.Typmods) != 1 || len(name.ArrayBounds) != 1 {
		t.Errorf("got %v, %v", name, err)
	}
	for _, text := range []string{"", "int + 1", "int::text", "int), (1", "int) FROM t WHERE (true", "int) AS x ORDER BY (1", "int) UNION SELECT (1", "setof int"} {
		if _, err := TypeName(text); !sqlerr.Is(err, sqlerr.SyntaxError) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

// FuzzDepthGuard checks the guard's promise on chains too short to do harm: a tree is at most a few times as deep as
// the gauge says, so one that grows while the gauge stands still is found.
func FuzzDepthGuard(f *testing.F) {
	for _, c := range nesting {
		f.Add(c.head, c.open, c.core, c.shut)
	}
	f.Fuzz(func(t *testing.T, head, open, core, shut string) {
		const repeats, messagesPerToken, slack = 150, 4, 16
		text := chain{head, open, core, shut}.of(repeats)
		stmt, err := Statement(text)
		if err != nil || stmt == nil {
			return
		}
		if gauged, _ := measure(text); depthOf(stmt.ProtoReflect()) > messagesPerToken*gauged+slack {
			t.Errorf("the tree is %d messages deep, and the gauge says %d tokens", depthOf(stmt.ProtoReflect()), gauged)
		}
	})
}

func depthOf(m protoreflect.Message) (deepest int) {
	if _, isLeaf := m.Interface().(*pg.A_Const); isLeaf {
		return 1
	}
	m.Range(func(field protoreflect.FieldDescriptor, v protoreflect.Value) bool {
		switch {
		case field.Message() == nil:
		case field.IsList():
			for i := range v.List().Len() {
				deepest = max(deepest, depthOf(v.List().Get(i).Message()))
			}
		default:
			deepest = max(deepest, depthOf(v.Message()))
		}
		return true
	})
	return deepest + 1
}
