package cli

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/plumbline-db/plumbline/internal/server"
	"github.com/plumbline-db/plumbline/internal/session"
)

// addLimitFlags declares the flags that bound what clients can make the server hold.
func addLimitFlags(cmd *cobra.Command, config *server.Config) {
	config.Limits, config.AuthTimeout, config.WriteTimeout = session.DefaultLimits, 10*time.Second, time.Minute
	flags, limits := cmd.Flags(), &config.Limits
	flags.Var((*positiveCount)(&limits.Connections), "max-connections", "the most clients at one time")
	flags.Var((*positiveDuration)(&config.AuthTimeout), "auth-timeout", "how long a client has to authenticate")
	flags.Var((*positiveDuration)(&config.WriteTimeout), "write-timeout", "how long a client may leave its answer unread")
	flags.Var((*positiveDuration)(&limits.IdleInTransaction), "idle-in-transaction-timeout", "how long a session may be idle in a transaction")
	flags.Var((*byteSize)(&limits.StatementMemory), "max-statement-memory", "the memory of one statement, and of one session's temporary tables")
	flags.Var((*byteSize)(&limits.TotalMemory), "max-total-memory", "the memory of all statements and temporary tables together")
	flags.Var((*byteSize)(&limits.ValueSize), "max-value-size", "the size of one value")
	flags.Var((*positiveCount)(&limits.PreparedStatements), "max-prepared-statements", "the most prepared statements in a session")
	flags.Var((*positiveCount)(&limits.Cursors), "max-cursors", "the most cursors in a session")
	flags.Var((*positiveCount)(&limits.TemporaryTables), "max-temporary-tables", "the most temporary tables and views in a session")
	config.MessageSize = 16 << 20
	flags.Var((*byteSize)(&config.MessageSize), "max-message-size", "the size of one message from a client, such as a statement")
	addDepthLimitFlags(cmd)
	addUpstreamLimitFlags(cmd)
}

type positiveCount int

func (*positiveCount) Type() string     { return "count" }
func (c *positiveCount) String() string { return strconv.Itoa(int(*c)) }

func (c *positiveCount) Set(text string) error {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil || n < 1 {
		return errors.New("want a whole number above 0")
	}
	*c = positiveCount(n)
	return nil
}

type positiveDuration time.Duration

func (*positiveDuration) Type() string { return "duration" }

func (d *positiveDuration) String() string {
	if *d == 0 {
		return "" // no default to show
	}
	return time.Duration(*d).String()
}

func (d *positiveDuration) Set(text string) error {
	parsed, err := time.ParseDuration(text)
	if err != nil || parsed < time.Millisecond {
		return errors.New("want a duration above 0, such as 30s")
	}
	*d = positiveDuration(parsed)
	return nil
}

// A byteSize is written with a binary unit. As in PostgreSQL, MB means MiB.
type byteSize int64

var sizeShifts = map[string]int{"": 0, "b": 0, "kb": 10, "kib": 10, "mb": 20, "mib": 20, "gb": 30, "gib": 30, "tb": 40, "tib": 40}

func (*byteSize) Type() string { return "size" }

func (s *byteSize) String() string {
	n, units := int64(*s), []string{"B", "KiB", "MiB", "GiB", "TiB"}
	for ; n != 0 && n%1024 == 0 && len(units) > 1; units = units[1:] {
		n /= 1024
	}
	return strconv.FormatInt(n, 10) + units[0]
}

func (s *byteSize) Set(text string) error {
	unit := strings.TrimLeft(text, "0123456789")
	n, err := strconv.ParseInt(strings.TrimSuffix(text, unit), 10, 64)
	shift, known := sizeShifts[strings.ToLower(strings.TrimSpace(unit))]
	if err != nil || !known || n < 1 || n > math.MaxInt64>>(shift+1) {
		return errors.New("want a size above 0, such as 512MiB")
	}
	*s = byteSize(n << shift)
	return nil
}
