package cli

import (
	"fmt"
	"strconv"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/plumbline-db/plumbline/internal/sql/jsontree"
	"github.com/plumbline-db/plumbline/internal/sql/parse"
	"github.com/plumbline-db/plumbline/internal/upstream/limit"
)

// addDepthLimitFlags declares limits that can only be lowered, since their defaults are what the stack takes. The least
// of each leaves room for the server's own views and records.
func addDepthLimitFlags(cmd *cobra.Command) {
	cmd.Flags().Var(processCount{parse.DepthLimit, 500, parse.MaxDepth}, "max-sql-depth", "how deeply a statement may nest, in tokens")
	cmd.Flags().Var(processCount{jsontree.DepthLimit, 32, jsontree.MaxDepth}, "max-json-depth", "how deeply a JSON value may nest")
}

func addUpstreamLimitFlags(cmd *cobra.Command) {
	cmd.Flags().Var(processSize{limit.Reply, 1 << 20, 1 << 30}, "max-upstream-reply", "the size of one answer of a database or a broker")
	cmd.Flags().Var(processSize{limit.RegistryReply, 1 << 20, 1 << 30}, "max-registry-reply", "the size of one answer of a schema registry")
	cmd.Flags().Var(processCount{limit.SchemaDepth, 1, 150}, "max-schema-depth", "how deeply the records of a registered schema may nest")
}

// A processCount is a limit that holds for the whole process.
type processCount struct {
	value       *atomic.Int64
	least, most int64
}

func (processCount) Type() string     { return "count" }
func (c processCount) String() string { return strconv.FormatInt(c.value.Load(), 10) }

func (c processCount) Set(text string) error {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < c.least || n > c.most {
		return fmt.Errorf("want a whole number from %d to %d", c.least, c.most)
	}
	c.value.Store(n)
	return nil
}

// A processSize is a processCount of bytes.
type processSize struct {
	value       *atomic.Int64
	least, most byteSize
}

func (processSize) Type() string     { return "size" }
func (s processSize) String() string { return new(byteSize(s.value.Load())).String() }

func (s processSize) Set(text string) error {
	var size byteSize
	if size.Set(text) != nil || size < s.least || size > s.most {
		return fmt.Errorf("want a size from %s to %s", &s.least, &s.most)
	}
	s.value.Store(int64(size))
	return nil
}
