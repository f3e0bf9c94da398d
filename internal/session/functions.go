package session

import (
	"fmt"
	"math"
	"runtime"
	"time"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/pgwire"
)

// A function is an fn.Scalar that needs the session.
type function func(x *execution, args []types.Value) (types.Value, error)

func declareFunctions(r *fn.Registry) {
	scalar := func(signature, doc string, f function) *fn.Function {
		return r.Scalar(signature, doc, func(c *fn.Call, args []types.Value) (types.Value, error) { return f(executionOf(c.Env), args) }).Stable()
	}
	fact := func(signature, doc string, get func(*execution) types.Value) *fn.Function {
		return scalar(signature, doc, func(x *execution, _ []types.Value) (types.Value, error) { return get(x), nil })
	}

	fact("version() text", "the version of PostgreSQL that the server follows, and its own", version)
	fact("current_database() name", "the name of the database", func(*execution) types.Value { return types.NewText(plan.Database) })
	for _, name := range []string{"current_user", "session_user", "getpgusername"} {
		fact(name+"() name", "the session's role", func(x *execution) types.Value { return types.NewText(x.names.Role.Name) })
	}
	fact("current_schema() name", "the first schema of the search path that exists", currentSchema)
	scalar("current_schemas(bool) name[]", "the schemas of the search path, with the implicit ones if asked", currentSchemas)
	fact("pg_backend_pid() int4", "the id of this session", func(x *execution) types.Value { return types.NewInt(int64(x.session.id())) })
	fact("pg_postmaster_start_time() timestamptz", "when the server started", func(x *execution) types.Value {
		return types.NewTimestamp(x.session.handler.started)
	})
	for _, side := range []string{"client", "server"} {
		fact("inet_"+side+"_addr() text", "the "+side+"'s address", func(x *execution) types.Value { return x.peerOf(x.session).host(side == "server") })
		fact("inet_"+side+"_port() int4", "the "+side+"'s port", func(x *execution) types.Value { return x.peerOf(x.session).port(side == "server") })
	}

	scalar("current_setting(text) text", "the value of a setting", currentSetting)
	scalar("current_setting(text, bool) text", "the value of a setting, or NULL if it may be missing and is", currentSetting)
	scalar("set_config(text, text, bool) text", "changes a setting, for the transaction alone if asked", setConfig).Volatile().WithNulls()

	fact("txid_current() int8", "a number for this transaction, which grows while the server runs", transactionID)
	fact("txid_current_if_assigned() int8", "that number if it has been asked for", func(x *execution) types.Value {
		if x.session.tx.id == 0 {
			return types.Null
		}
		return transactionID(x)
	})
	fact("pg_advisory_unlock_all() void", "releases the session's advisory locks, of which there are never any",
		func(*execution) types.Value { return types.VoidValue }).Volatile()

	scalar("pg_cancel_backend(int4) bool", "cancels a session's statement", cancelBackend).Volatile()
	scalar("pg_terminate_backend(pid int4, timeout int8 = 0) bool", "ends a session, and waits for that for up to timeout milliseconds",
		terminateBackend).Volatile()
	scalar("pg_sleep(float8) void", "waits for that many seconds", func(x *execution, args []types.Value) (types.Value, error) {
		return types.VoidValue, x.sleep(args[0].Float())
	}).Volatile()
	scalar("pg_sleep_for(interval) void", "waits for that long", func(x *execution, args []types.Value) (types.Value, error) {
		span := args[0].Span()
		return types.VoidValue, x.sleep(float64(span.Micros)/1e6 + (float64(span.Days)+30*float64(span.Months))*86400)
	}).Volatile()
	scalar("pg_sleep_until(timestamptz) void", "waits until then", func(x *execution, args []types.Value) (types.Value, error) {
		return types.VoidValue, x.sleep((float64(args[0].Int()) - float64(types.NewTimestamp(time.Now()).Int())) / 1e6)
	}).Volatile()

	scalar("pg_notify(text, text) void", "sends a notification at the commit", func(x *execution, args []types.Value) (types.Value, error) {
		return types.VoidValue, x.session.post(textOrEmpty(args[0]), textOrEmpty(args[1]))
	}).Volatile().WithNulls()
	r.Set("pg_listening_channels() text", "the channels that the session listens to", listeningChannels).Stable()
}

func textOrEmpty(v types.Value) string {
	if v.IsNull() {
		return ""
	}
	return v.Text()
}

func version(x *execution) types.Value {
	return types.NewText(fmt.Sprintf("PostgreSQL 15.0 (plumbline %s) on %s-%s, compiled by %s",
		x.session.handler.config.Version, runtime.GOARCH, runtime.GOOS, runtime.Version()))
}

func currentSchema(x *execution) types.Value {
	if path := x.names.SearchPath(false); len(path) > 0 {
		return types.NewText(path[0])
	}
	return types.Null
}

func currentSchemas(x *execution, args []types.Value) (types.Value, error) {
	return textArray(types.Name, x.names.SearchPath(args[0].Bool())), nil
}

func textArray(element *types.Type, texts []string) types.Value {
	values := make([]types.Value, len(texts))
	for i, text := range texts {
		values[i] = types.NewText(text)
	}
	return types.NewArray(element, values)
}

func currentSetting(x *execution, args []types.Value) (types.Value, error) {
	_, value, err := x.show(args[0].Text())
	if len(args) > 1 && args[1].Bool() && sqlerr.Is(err, sqlerr.UndefinedObject) {
		return types.Null, nil
	}
	return types.NewText(value), err
}

func setConfig(x *execution, args []types.Value) (types.Value, error) {
	if args[0].IsNull() {
		return types.Null, sqlerr.New(sqlerr.NullValueNotAllowed, "SET requires parameter name")
	}
	var text *string
	if !args[1].IsNull() {
		text = new(args[1].Text())
	}
	if err := x.session.setByName(args[0].Text(), text, args[2].Bool()); err != nil {
		return types.Null, err
	}
	x.followSettings()
	return currentSetting(x, args[:1])
}

func transactionID(x *execution) types.Value {
	const firstID = 3 // lower ones are special in PostgreSQL
	s := x.session
	if s.tx.id == 0 {
		s.tx.id = s.handler.lastTransaction.Add(1) + firstID - 1
	}
	return types.NewInt(s.tx.id)
}

func cancelBackend(x *execution, args []types.Value) (types.Value, error) {
	sent, err := x.signal(args[0].Int(), "cancel the statement of", (*pgwire.Conn).Cancel)
	return types.NewBool(sent), err
}

func terminateBackend(x *execution, args []types.Value) (types.Value, error) {
	const pollInterval = 0.005
	id, timeout := args[0].Int(), args[1].Int()
	if timeout < 0 {
		return types.Null, sqlerr.New(sqlerr.NumericValueOutOfRange, `"timeout" must not be negative`)
	}
	sent, err := x.signal(id, "terminate", func(c *pgwire.Conn) { c.Terminate(errTerminated) })
	for start := time.Now(); sent && err == nil && timeout > 0 && x.session.handler.sessionWithID(id) != nil; err = x.sleep(pollInterval) {
		if time.Since(start).Milliseconds() >= timeout {
			x.session.tell(sqlerr.New(sqlerr.Warning, "backend with PID %d did not terminate within %d milliseconds", id, timeout))
			return types.NewBool(false), nil
		}
	}
	return types.NewBool(sent), err
}

func (x *execution) sleep(seconds float64) error {
	const forever = 1e9
	if seconds <= 0 || math.IsNaN(seconds) {
		return nil
	}
	select {
	case <-time.After(time.Duration(min(seconds, forever) * float64(time.Second))):
	case <-x.env.Context.Done():
	}
	return x.env.Stopped()
}

func listeningChannels(c *fn.Call, _ []types.Value, emit func([]types.Value) error) error {
	for _, channel := range executionOf(c.Env).session.tx.before.channels {
		if err := emit([]types.Value{types.NewText(channel)}); err != nil {
			return err
		}
	}
	return nil
}
