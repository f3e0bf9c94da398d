// Package datetime declares the casts, operators and functions of dates, times and intervals.
package datetime

import (
	"strings"
	"time"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Register declares them all.
func Register(r *fn.Registry) {
	registerCasts(r)
	registerComparisons(r)
	registerArithmetic(r)
	registerRanges(r)
	registerConstructors(r)
	registerClocks(r)
	registerZones(r)
	registerExtract(r)
	for _, s := range stamps {
		s.registerArithmetic(r)
		s.registerTruncation(r)
	}
	registerTruncation(r)
}

// A stamp is timestamp or timestamptz. They share their code: a timestamp behaves as a timestamptz does in UTC.
type stamp struct{ *types.Type }

var (
	plain  = stamp{types.Timestamp}
	zoned  = stamp{types.TimestampTZ}
	stamps = []stamp{plain, zoned}
)

func (s stamp) zone(c *fn.Call) *time.Location {
	if s == zoned {
		return c.TimeZone
	}
	return time.UTC
}

// spell puts the type's name in place of each $ of a signature.
func (s stamp) spell(signature string) string { return strings.ReplaceAll(signature, "$", s.Name) }

// usesZone marks a function that calls s.zone.
func (s stamp) usesZone(f *fn.Function) *fn.Function {
	if s == zoned {
		return f.Stable()
	}
	return f
}

func intResult(n int64, err error) (types.Value, error) { return types.NewInt(n), err }

func spanResult(s types.Span, err error) (types.Value, error) { return types.NewSpan(s), err }

// swapped is f with its two arguments the other way round.
func swapped(f fn.Scalar) fn.Scalar {
	return func(c *fn.Call, args []types.Value) (types.Value, error) {
		return f(c, []types.Value{args[1], args[0]})
	}
}

func outOfRange(format string, args ...any) error {
	return sqlerr.New(sqlerr.DatetimeFieldOverflow, format, args...)
}
