// Package localsql lets parts of the server read the catalog as any client would: by SQL, as a role, from one snapshot.
package localsql

import (
	"context"
	"strconv"

	"github.com/plumbline-db/plumbline/internal/session"
)

// An Opener opens a session as a role.
type Opener interface {
	Local(role string) (*session.Local, error)
}

// A Reader is a read-only transaction, all of whose queries see the same snapshot. One goroutine uses it at a time.
type Reader struct{ local *session.Local }

// Begin returns a Reader, which the caller must close.
func Begin(ctx context.Context, sessions Opener, role string) (*Reader, error) {
	local, err := sessions.Local(role)
	if err != nil {
		return nil, err
	}
	if err := local.Exec(ctx, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"); err != nil {
		local.Close()
		return nil, err
	}
	return &Reader{local}, nil
}

// Close ends the transaction.
func (r *Reader) Close() { r.local.Close() }

// Query runs one statement. args are the text forms of its parameters.
func (r *Reader) Query(ctx context.Context, sql string, args ...string) ([]Row, error) {
	result, err := r.local.Query(ctx, sql, args...)
	if err != nil {
		return nil, err
	}
	rows := make([]Row, len(result.Rows))
	for i, values := range result.Rows {
		rows[i] = make(Row, len(values))
		for j, value := range values {
			if value != nil {
				rows[i][result.Columns[j].Name] = *value
			}
		}
	}
	return rows, nil
}

// A Row has the text form of each value, by column. It has no entry for a NULL.
type Row map[string]string

// Int returns an integer column, or 0 for NULL.
func (r Row) Int(column string) int {
	n, _ := strconv.Atoi(r[column])
	return n
}

// Float returns a numeric column, or 0 for NULL.
func (r Row) Float(column string) float64 {
	n, _ := strconv.ParseFloat(r[column], 64)
	return n
}

// Bool returns a boolean column, or false for NULL.
func (r Row) Bool(column string) bool { return r[column] == "t" }
