package exec_test

import (
	"context"
	"fmt"
	"sort"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/sql/bind"
	"github.com/plumbline-db/plumbline/internal/sql/builtin"
	"github.com/plumbline-db/plumbline/internal/sql/exec"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/optimize"
	"github.com/plumbline-db/plumbline/internal/sql/parse"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// A table has the columns id (0, 1, 2 and so on, with an index), k (id % 100) and s (one of ten texts).
type table struct {
	size int
	// sloppy makes the index yield every row, as a Source may.
	sloppy bool
	// read counts the rows of which a column was read.
	read int
}

var labels = strings.Fields("oslo lyon porto ghent turin malmo graz brno cork split")

func (t *table) Rows(*fn.Env) int { return t.size }

func (t *table) Scan(_ *fn.Env, lookup *plan.Lookup, yield func(plan.Block) error) error {
	if lookup == nil || t.sloppy {
		return yield(&block{t, 0, t.size})
	}
	lower, upper := lookup.Lower, lookup.Upper
	if len(lookup.Equal) > 0 {
		lower, upper = lookup.Equal[0], lookup.Equal[0]
	}
	start := sort.Search(t.size, func(id int) bool { return lower.IsNull() || int64(id) >= lower.Int() })
	end := sort.Search(t.size, func(id int) bool { return !upper.IsNull() && int64(id) > upper.Int() })
	return yield(&block{t, start, max(start, end)})
}

type block struct {
	table      *table
	start, end int
}

func (b *block) Len() int { return b.end - b.start }

func (b *block) Read(column, from int, out []types.Value) {
	b.table.read += len(out)
	for i := range out {
		switch id := b.start + from + i; column {
		case 0:
			out[i] = types.NewInt(int64(id))
		case 1:
			out[i] = types.NewInt(int64(id % 100))
		default:
			out[i] = types.NewText(labels[id*7/3%len(labels)])
		}
	}
}

// An engine runs SQL over the tables big and small. Its function tick() is volatile, and counts its calls.
type engine struct {
	tb         testing.TB
	env        *fn.Env
	functions  *fn.Registry
	big, small table
	ticks      int64
}

func newEngine(tb testing.TB, bigRows int) *engine {
	e := &engine{tb: tb, functions: fn.NewRegistry(), big: table{size: bigRows}, small: table{size: 10}}
	e.env = &fn.Env{Env: types.DefaultEnv(), Context: context.Background(), Memory: &fn.Budget{Limit: 1 << 30, MaxValue: 1 << 28}}
	builtin.Register(e.functions)
	e.functions.Scalar("tick() int8", "counts its calls", func(*fn.Call, []types.Value) (types.Value, error) {
		e.ticks++
		return types.NewInt(e.ticks), nil
	}).Volatile()
	return e
}

func (e *engine) Table(_, name string) (*plan.Table, error) {
	source := map[string]*table{"big": &e.big, "small": &e.small}[name]
	if source == nil {
		return nil, fmt.Errorf("no table is named %s", name)
	}
	column := func(name string, t *types.Type) plan.TableColumn {
		return plan.TableColumn{Name: name, Type: t, Modifier: types.NoModifier}
	}
	return &plan.Table{
		Name: name, Source: source,
		Columns: []plan.TableColumn{column("id", types.Int8), column("k", types.Int4), column("s", types.Text)},
		Indexes: []plan.Index{{Name: name + "_id", Columns: []int{0}, Unique: true, Ordered: true}},
	}, nil
}

func (e *engine) must(err error) {
	if err != nil {
		e.tb.Helper()
		e.tb.Fatal(err)
	}
}

func (e *engine) bind(sql string) *plan.Query {
	e.tb.Helper()
	statement, err := parse.Statement(sql)
	e.must(err)
	q, err := bind.Query(statement, bind.Options{Functions: e.functions, Resolver: e, Env: e.env, MoreParams: true})
	e.must(err)
	return q
}

func (e *engine) compile(q *plan.Query) *exec.Program {
	q, err := optimize.Query(e.env, q)
	e.must(err)
	program, err := exec.Compile(q)
	e.must(err)
	return program
}

// A prepared query gives its rows as text: values between commas, and rows between spaces.
type prepared func(params ...int64) (string, error)

func (e *engine) prepare(sql string) prepared {
	e.tb.Helper()
	q := e.bind(sql)
	program := e.compile(q)
	return func(params ...int64) (string, error) {
		var values []types.Value
		for _, n := range params {
			values = append(values, types.NewInt(n))
		}
		var rows []string
		err := program.Run(e.env, values, func(row []types.Value) error {
			texts := make([]string, len(row))
			for i, v := range row {
				if !v.IsNull() {
					texts[i] = q.Outputs[i].Type.Text(e.env.Env, v)
				}
			}
			rows = append(rows, strings.Join(texts, ","))
			return nil
		})
		return strings.Join(rows, " "), err
	}
}

func (e *engine) expect(query prepared, want string, params ...int64) {
	e.tb.Helper()
	if got, err := query(params...); err != nil || got != want {
		e.tb.Errorf("got %q, %v; want %q", got, err, want)
	}
}
