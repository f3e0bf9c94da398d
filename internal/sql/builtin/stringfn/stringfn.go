// Package stringfn declares the functions of strings and binary strings, but for those that match patterns.
package stringfn

import (
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Register declares the chapter.
func Register(r *fn.Registry) {
	registerSlices(r, types.Text, characters)
	registerSlices(r, types.Bytea, octets)
	registerText(r)
	registerSplits(r)
	registerBytes(r)
	registerEncodings(r)
	registerUnicode(r)
	registerFormat(r)
	registerQuoting(r)
}

func invalidParameter(format string, args ...any) *sqlerr.Error {
	return sqlerr.New(sqlerr.InvalidParameterValue, format, args...)
}

func join(c *fn.Call, parts ...string) (string, error) {
	var size int64
	for _, part := range parts {
		size += int64(len(part))
	}
	if err := c.Memory.CheckValue(size); err != nil {
		return "", err
	}
	return strings.Join(parts, ""), nil
}

// asText casts a value to text. That is its text form, but for a boolean and a char(n).
func asText(c *fn.Call, t *types.Type, v types.Value) string {
	switch t {
	case types.Bool:
		return strconv.FormatBool(v.Bool())
	case types.BPChar:
		return types.Unpadded(v).Text()
	}
	return t.Text(c.Env.Env, v)
}
