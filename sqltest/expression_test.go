package sqltest_test

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// TestGeneratedExpressions calls every built-in function, operator and cast with edge values, on both servers.
func TestGeneratedExpressions(t *testing.T) {
	t.Parallel()
	j := newJudge(t)
	g := newExpressionGenerator(j)
	j.mayRefuse = func(sql string, got answer) bool {
		return got.sqlState == string(sqlerr.DatetimeFieldOverflow) && wrapsInPostgres.MatchString(sql) ||
			got.sqlState == string(sqlerr.UndefinedFunction) && comparesJSONArrays.MatchString(sql)
	}
	for round := range 2 * *rounds {
		j.exec(sessionSettings[round%len(sessionSettings)])
		for _, f := range g.registry.Functions() {
			if g.repeatable(f) {
				j.compare(g.query(f))
			}
		}
		for _, op := range g.registry.Operators() {
			j.compare("SELECT " + g.operation(op))
		}
		for _, cast := range g.registry.Casts() {
			j.compare("SELECT " + g.cast(g.value(cast.From, "", 1), cast.To))
		}
		for _, t := range g.concrete {
			for range 4 {
				j.compare("SELECT " + g.cast(lex.QuoteString(g.mutate(g.text(t, ""))), t))
				j.compare("SELECT " + g.cast(g.value(t, "", 0), pickOne(g.Rand, g.concrete)))
			}
		}
	}
}

// wrapsInPostgres matches the calls whose overflow PostgreSQL 15 does not notice, and answers with a wrong value.
var wrapsInPostgres = regexp.MustCompile(`age\(.*infinity|make_interval\(.*(214748364|e\d\d)|(_mi\(| - ).*294276|294276.* - `)

// comparesJSONArrays matches what PostgreSQL refuses only once it has two elements to compare.
var comparesJSONArrays = regexp.MustCompile(`"_json" [<=>]+ `)

// TestGeneratedBinaryInput sends PostgreSQL's binary form of each type as a parameter, whole or damaged.
func TestGeneratedBinaryInput(t *testing.T) {
	t.Parallel()
	j := newJudge(t)
	g := newExpressionGenerator(j)
	for _, typ := range slices.Repeat(g.concrete, 3**rounds) {
		result := j.postgres.ExecParams(t.Context(), "SELECT "+g.literal(typ, ""), nil, nil, nil, []int16{pgx.BinaryFormatCode}).Read()
		must(t, result.Err)
		data, sql := result.Rows[0][0], "SELECT $1::"+typeName(typ)
		j.compare(sql, data)
		if len(data) > 0 {
			j.compare(sql, data[:g.IntN(len(data))])
			j.compare(sql, append(data, 'x'))
		}
	}
}

// TestGeneratedPatterns matches random patterns against short texts of the same few letters.
func TestGeneratedPatterns(t *testing.T) {
	t.Parallel()
	j := newJudge(t)
	g := newExpressionGenerator(j)
	for range 200 * *rounds {
		texts := fmt.Sprintf("unnest(ARRAY[%s, %s, %s]) s", g.subject(), g.subject(), g.subject())
		pattern, flags := lex.QuoteString(g.pattern(3)), pickOne(g.Rand, []string{"", "", "", "", "i", "n", "w", "p", "x", "b"})
		j.compare(fmt.Sprintf(`SELECT s ~ %s, regexp_match(s, %[1]s, '%s'), regexp_replace(s, %[1]s, '<\&>', 'g%[2]s') FROM %s`,
			pattern, flags, texts))
		j.compare(fmt.Sprintf("SELECT s LIKE %s, s NOT ILIKE %[1]s ESCAPE 'b' FROM %s", g.scramble(`a a b % % _ \ é A`, 6), texts))
		j.compare(fmt.Sprintf("SELECT s SIMILAR TO %s ESCAPE '#', substring(s SIMILAR %[1]s ESCAPE '#') FROM %s",
			g.scramble(`a a b % % _ #" #" (a|b) * + ? [ab] [^a] {1,2} | . #%`, 6), texts))
	}
}

var sessionSettings = []string{
	"SET timezone = 'UTC'; SET datestyle = 'ISO, MDY'; SET intervalstyle = postgres; SET extra_float_digits = 1; SET bytea_output = hex",
	"SET timezone = 'America/New_York'; SET intervalstyle = iso_8601",
	"SET timezone = 'Asia/Kolkata'; SET datestyle = 'SQL, DMY'; SET intervalstyle = sql_standard; SET bytea_output = escape",
	"SET timezone = 'Europe/Berlin'; SET datestyle = 'Postgres, MDY'; SET intervalstyle = postgres_verbose; SET extra_float_digits = 0",
}
