// Package fault keeps a bug that one upstream's answer brings out from ending the server.
package fault

import (
	"fmt"
	"log/slog"
	"runtime/debug"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Contain turns a panic of call into an error about what, such as "the checker". The panic's value may quote a secret
// or an upstream, so users do not see it. Each goroutine needs a Contain of its own: errgroup recovers nothing.
func Contain(what string, call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error(what+" panicked", "panic", fmt.Sprint(cause), "stack", string(debug.Stack()))
			err = sqlerr.New(sqlerr.InternalError, "%s failed unexpectedly", what).WithHint("The server's log has the details.")
		}
	}()
	return call()
}
