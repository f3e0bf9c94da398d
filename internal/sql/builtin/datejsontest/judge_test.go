package datejsontest

import (
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/plumbline-db/plumbline/internal/sql/builtin"
	"github.com/plumbline-db/plumbline/internal/sql/calendar"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/testserver"
)

var registry = func() *fn.Registry {
	r := fn.NewRegistry()
	builtin.Register(r)
	return r
}()

// A judge holds a PostgreSQL session and an Env with the same settings.
type judge struct {
	*testing.T
	*rand.Rand
	conn     *pgx.Conn
	env      *fn.Env
	failures map[string]int
}

func newJudge(t *testing.T) *judge {
	server := testserver.Judge(t)
	env := &fn.Env{Env: types.DefaultEnv(), Context: t.Context(), Memory: &fn.Budget{Limit: 1 << 30, MaxValue: 1 << 26}}
	env.Now = time.Now()
	return &judge{t, rand.New(rand.NewPCG(15, 0)), server.Database("postgres").Connect(t), env, map[string]int{}}
}

func rounds(n int) int {
	factor, _ := strconv.Atoi(os.Getenv("PLUMBLINE_TEST_ROUNDS"))
	return n * max(factor, 1)
}

func (j *judge) pick(from ...string) string { return from[j.IntN(len(from))] }

// shuffleSettings changes both sessions alike.
func (j *judge) shuffleSettings() {
	zone := j.pick("UTC", "America/Los_Angeles", "europe/moscow", "Australia/Lord_Howe", "-1.5", "abc7def,M4.1.0,M10.5.0", "Asia/Kolkata")
	j.env.DateStyle, j.env.DateOrder = j.pick("ISO", "SQL", "Postgres", "German"), j.pick("MDY", "DMY", "YMD")
	j.env.IntervalStyle = j.pick("postgres", "postgres_verbose", "sql_standard", "iso_8601")
	var err error
	if j.env.TimeZone, err = types.LoadTimeZone(zone); err != nil {
		j.Fatal(err)
	}
	if _, err := j.conn.Exec(j.Context(), "SELECT set_config('TimeZone', $1, false), set_config('DateStyle', $2, false), set_config('IntervalStyle', $3, false)",
		zone, j.env.DateStyle+", "+j.env.DateOrder, j.env.IntervalStyle); err != nil {
		j.Fatal(err)
	}
}

// ask returns PostgreSQL's rows, or its SQLSTATE. A nil argument is NULL.
func (j *judge) ask(sql string, format int16, args ...[]byte) string {
	result := j.conn.PgConn().ExecParams(j.Context(), sql, args, nil, nil, []int16{format}).Read()
	var refusal *pgconn.PgError
	if errors.As(result.Err, &refusal) {
		return refusal.Code
	}
	if result.Err != nil {
		j.Fatal(result.Err)
	}
	return show(result.Rows, nil)
}

func show(rows [][][]byte, err error) string {
	if err != nil {
		return string(sqlerr.From(err).Code)
	}
	var out strings.Builder
	for _, row := range rows {
		for _, value := range row {
			if value == nil {
				out.WriteString("NULL")
			} else {
				fmt.Fprintf(&out, "%q", value)
			}
		}
		out.WriteString(";")
	}
	return out.String()
}

func (j *judge) text(t *types.Type, v types.Value) []byte {
	if v.IsNull() {
		return nil
	}
	return t.AppendText(j.env.Env, []byte{}, v)
}

// agree reports the first few differences of each subject.
func (j *judge) agree(subject string, args [][]byte, got, want string) {
	if got == want {
		return
	}
	if j.failures[subject]++; j.failures[subject] <= 5 {
		j.Errorf("%s %q under %s %s %s %s: got %s, want %s", subject, args,
			j.env.TimeZone, j.env.DateStyle, j.env.DateOrder, j.env.IntervalStyle, got, want)
	}
}

// call compares one call, whose arguments are in text form. It leaves out arguments that are not valid.
func (j *judge) call(f *fn.Function, args ...[]byte) {
	c := &fn.Call{Env: j.env, Result: f.Result}
	values, placeholders := make([]types.Value, len(args)), make([]string, len(args))
	for i, arg := range f.Args {
		c.ArgTypes, placeholders[i] = append(c.ArgTypes, arg.Type), fmt.Sprintf("$%d::%s", i+1, arg.Type.Name)
		if f.Variadic && i == len(args)-1 {
			placeholders[i] = "VARIADIC " + placeholders[i]
		}
		if args[i] != nil {
			var err error
			if values[i], err = arg.Type.Parse(j.env.Env, string(args[i])); err != nil {
				return
			}
		}
	}
	sql := fmt.Sprintf("SELECT * FROM pg_catalog.%s(%s)", f.Name, strings.Join(placeholders, ", "))
	got, want := show(j.run(f, c, values)), j.ask(sql, pgx.TextFormatCode, args...)
	if wrapsInPostgres(f, values) {
		want = string(sqlerr.DatetimeFieldOverflow)
	}
	j.agree(sql, args, got, want)
}

// wrapsInPostgres reports the calls that PostgreSQL 15 answers with an overflowed number, and Plumbline with an error.
func wrapsInPostgres(f *fn.Function, args []types.Value) bool {
	switch f.Name {
	case "age":
		return calendar.Infinite(args[0].Int()) || calendar.Infinite(args[1].Int())
	case "timestamp_mi", "timestamptz_mi":
		return !new(big.Int).Sub(big.NewInt(args[0].Int()), big.NewInt(args[1].Int())).IsInt64()
	}
	return false
}

func (j *judge) run(f *fn.Function, c *fn.Call, args []types.Value) (rows [][][]byte, err error) {
	if f.Set == nil {
		v, err := f.Scalar(c, args)
		if err != nil {
			return nil, err
		}
		return [][][]byte{{j.text(f.Result, v)}}, nil
	}
	err = f.Set(c, args, func(values []types.Value) error {
		row := make([][]byte, len(values))
		for i, v := range values {
			if len(values) > 1 {
				row[i] = j.text(f.Outputs[i].Type, v)
			} else {
				row[i] = j.text(f.Result, v)
			}
		}
		rows = append(rows, row)
		return nil
	})
	return rows, err
}
