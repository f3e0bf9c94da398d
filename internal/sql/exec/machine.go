package exec

import (
	"errors"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// A machine is the state that all of a Program's closures share.
type machine struct {
	env   *fn.Env // nil between runs
	steps uint32

	calls      []*fn.Call
	arenas     [][]types.Value
	spare      []types.Value // the unused end of the last arena
	coroutines []func()
	holders    []holder
}

// A holder keeps rows during a run. It can be used again after release, which may be called at any time.
type holder interface{ release() }

// scratch returns n values that live as long as the Program, and are NULL at the start of each run.
func (m *machine) scratch(n int) []types.Value {
	if n > len(m.spare) {
		m.spare = make([]types.Value, max(n, 16<<min(len(m.arenas), 4)))
		m.arenas = append(m.arenas, m.spare)
	}
	values := m.spare[:n:n]
	m.spare = m.spare[n:]
	return values
}

func (m *machine) cell() *types.Value { return &m.scratch(1)[0] }

// own has h released at the end of each run, however that ends.
func (m *machine) own(h holder) { m.holders = append(m.holders, h) }

func (m *machine) start(env *fn.Env) {
	m.env = env
	for _, call := range m.calls {
		call.Env = env
	}
}

func (m *machine) finish() {
	for _, stop := range m.coroutines {
		stop()
	}
	for _, h := range m.holders {
		h.release()
	}
	for _, arena := range m.arenas {
		clear(arena)
	}
	m.start(nil)
}

// step is called once per round of every loop over rows.
func (m *machine) step() {
	if m.steps++; m.steps%256 == 0 {
		m.heedCancellation()
	}
}

func (m *machine) heedCancellation() { check(m.env.Stopped()) }

// A failure is an error on its way to recoverFailure.
type failure struct{ err error }

func fail(err error) { panic(failure{err}) }

func check(err error) {
	if err != nil {
		fail(err)
	}
}

func must(v types.Value, err error) types.Value {
	check(err)
	return v
}

func recoverFailure(err *error) {
	switch r := recover().(type) {
	case nil:
	case failure:
		*err = r.err
	default:
		panic(r)
	}
}

// errEnough stops a Source or a set-returning function whose consumer wants no more rows.
var errEnough = errors.New("no more rows are wanted")

// wantsMore reads the result of a Source or a set-returning function.
func wantsMore(err error) bool {
	if err == nil {
		return true
	}
	if !errors.Is(err, errEnough) {
		fail(err)
	}
	return false
}

// An account is one holder's share of the statement's memory.
type account struct {
	m              *machine
	used, reserved int64
}

// accountStep is how far an account reserves ahead, so that most rows cost one addition.
const accountStep = 2 << 10

func (a *account) charge(bytes int64) {
	if a.used += bytes; a.used > a.reserved {
		a.reserve()
	}
}

func (a *account) reserve() {
	more := a.used - a.reserved + accountStep
	check(a.m.env.Memory.Reserve(more))
	a.reserved += more
}

// adopt takes over what a function has reserved since the budget stood at before.
func (a *account) adopt(before int64) {
	grown := a.m.env.Memory.Used() - before
	a.used += grown
	a.reserved += grown
}

func (a *account) release() {
	if a.reserved != 0 {
		a.m.env.Memory.Release(a.reserved)
	}
	a.used, a.reserved = 0, 0
}
