package lex_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/sql/lex"
)

// In each case the literals that are to be taken stand in «».
func TestTemplate(t *testing.T) {
	for _, marked := range []string{
		`SELECT 1 FROM t WHERE a = «1» AND t."b"<>«'it''s'»OR NOT (c >= «999999999999999999») ORDER BY 1 LIMIT 1`,
		`select a = 1 from t join u on b = 2 where f(c < «3») group by a = 1 having d = 4`,
		`SELECT 1 FROM t WHERE a = «1» AND b IN (SELECT c = 2 FROM u WHERE d = 3 GROUP BY (c = 2)) AND e = 4`,
		`SELECT 1 FROM t WHERE a = «1» UNION SELECT (b = 2) FROM u WHERE c = «3»`,
		`SELECT 1 FROM t WHERE a = «1» AND CASE WHEN (b = 2) THEN true END`,
		`SELECT count(*) FILTER (WHERE a = 1), 1 AS where, t.where, (b = 2) FROM t`,
		`SELECT 1 FROM t WHERE a = -1 OR a = 1.0 OR a = 0x1 OR a = 1_0 OR a = 1000000000000000000 OR a = E'x' OR a = $$x$$`,
		`SELECT 1 FROM t WHERE a = 1 + 1 OR a = '1'::int OR a = 'x' LIKE 'y' OR a = 'x' COLLATE "C" OR a ~ 'x'`,
		`SELECT 1 FROM t WHERE 1 = 1 OR 1::int = 1 OR true = 't' OR NULL = 1 OR a + b = 1 OR f(a) = 1`,
		`SELECT 1 FROM t WHERE a = 1 AND b = $1`,
		`SELECT 1 FROM t WHERE a = 1 AND b = 'open`,
		`DELETE FROM t WHERE a = 1`,
	} {
		var text, want string
		pieces := strings.Split(strings.ReplaceAll(marked, "»", "«"), "«")
		for i, piece := range pieces {
			if text += piece; i%2 == 1 {
				piece = "$" + strconv.Itoa(1+i/2) + " "
			}
			want += piece
		}
		got, literals := lex.Template(text)
		if got != want || len(literals) != len(pieces)/2 {
			t.Fatalf("got %s with %v\nwant %s", got, literals, want)
		}
		for i, literal := range literals {
			if literal.Text != pieces[2*i+1] {
				t.Errorf("literal %d of %s is %s", i+1, text, literal.Text)
			}
		}
	}
}
