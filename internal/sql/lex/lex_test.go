package lex_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/lex"
)

func TestSplit(t *testing.T) {
	for script, want := range map[string][]string{
		"":                                  nil,
		" ;; -- only a comment":             nil,
		"a;b ; c":                           {"a", "b", "c"},
		"/* x; /* y; */ z; */ a -- b;\n c;": {"a -- b;\n c"},
		`';' ";" $$;$$ $x$;$$;$x$; b`:       {`';' ";" $$;$$ $x$;$$;$x$`, "b"},
		`'\'; E'\';'; b`:                    {`'\'`, `E'\';'`, "b"},
		"E'a'\n'\\';'; b":                   {"E'a'\n'\\';'", "b"},
		"a$b$; $1; 1+--;\n2":                {"a$b$", "$1", "1+--;\n2"},
	} {
		statements, err := lex.Split(script)
		var got []string
		for _, s := range statements {
			if got = append(got, s.Text); !strings.HasPrefix(script[s.Start:], s.Text) {
				t.Errorf("%q does not start at %d", s.Text, s.Start)
			}
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("Split(%q) = %q, %v", script, got, err)
		}
	}
}

func TestAnUnterminatedTokenIsNotQuoted(t *testing.T) {
	for _, script := range []string{"'hunter2", `"hunter2`, "$$hunter2$", "/* hunter2", `E'hunter2\'`} {
		if _, err := lex.Split(script); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("Split(%q): %v", script, err)
		}
	}
}

// FuzzScanner holds the scanner to PostgreSQL's own: the depth guard is sound only if both see the same brackets, commas
// and strings, and a secret is right only if both read its text alike.
func FuzzScanner(f *testing.F) {
	for _, seed := range []string{
		`select (a[1], 'it''s', E'\n\x41\101\u00e9\q', "x""(", $1, $t$($t$, b'01', U&'\0041') /* ( /* ) */ */ -- )`,
		"'a' -- ,\n'b', 1.5e+3, 1..2, a<=-1, a@-(1), a*/*(*/2; e'\\''\n'\\''", "n'(', x'1f'\n'2e', $a, a$$(",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		theirs, err := pg.Scan(text)
		if err != nil || strings.ContainsRune(text, 0) || !utf8.ValidString(text) {
			return
		}
		var want, got []int
		for _, token := range theirs.Tokens {
			if strings.ContainsRune("()[],;", rune(token.Token)) {
				want = append(want, int(token.Start))
			}
		}
		for s := (lex.Scanner{Text: text}); ; {
			token, err := s.Next()
			if err != nil {
				t.Fatalf("PostgreSQL scans it, and we say %v", err)
			}
			if token.Kind == lex.End {
				break
			}
			if token.Kind == lex.Punct && strings.ContainsAny(token.Text, "()[],;") {
				got = append(got, token.Start)
			} else if token.Kind == lex.String {
				compareString(t, token)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("punctuation at %v, want %v", got, want)
		}
	})
}

func compareString(t *testing.T, token lex.Token) {
	t.Helper()
	got, err := lex.StringOf(token)
	tree, theirErr := pg.Parse("select " + token.Text)
	if err != nil || theirErr != nil {
		return
	}
	if want := tree.Stmts[0].Stmt.GetSelectStmt().TargetList[0].GetResTarget().Val.GetAConst().GetSval().GetSval(); got != want {
		t.Errorf("%s reads as %q, want %q", token.Text, got, want)
	}
}

func TestQuotingRoundTrips(t *testing.T) {
	for _, text := range []string{"plain", "Upper", "two words", `"`, "'", `\`, "1st", "é", "a;b", " a", "e'"} {
		s := lex.Scanner{Text: lex.QuoteName(text) + " " + lex.QuoteString(text)}
		first, _ := s.Next()
		second, _ := s.Next()
		name, _ := lex.NameOf(first)
		if literal, _ := lex.StringOf(second); name != text || literal != text {
			t.Errorf("%s reads as %q and %q", s.Text, name, literal)
		}
	}
}
