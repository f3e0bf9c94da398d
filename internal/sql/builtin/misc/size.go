package misc

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/decimal"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

var sizeUnits = []string{"bytes", "kB", "MB", "GB", "TB", "PB"}

// prettySize picks the first unit in which the size is under 10,240. It counts in half units, in order to round.
func prettySize(size *decimal.Decimal) (string, error) {
	if size.Abs().Cmp(decimal.FromInt(10*1024)) < 0 {
		return size.String() + " bytes", nil
	}
	unit := 1
	halves, err := size.Quo(decimal.FromInt(512))
	for ; err == nil && unit < len(sizeUnits)-1 && halves.Abs().Cmp(decimal.FromInt(20*1024-1)) >= 0; unit++ {
		halves, err = halves.Quo(decimal.FromInt(1024))
	}
	if err != nil {
		return "", err
	}
	return halves.Mul(decimal.New(5, 1)).Round(0).String() + " " + sizeUnits[unit], nil
}

var sizeSyntax = regexp.MustCompile(`(?s)^[[:space:]]*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][[:space:]]*[-+]?\d+)?)[[:space:]]*(.*?)[[:space:]]*$`)

func parseSize(text string) (int64, error) {
	invalid := sqlerr.New(sqlerr.InvalidParameterValue, `invalid size: "%s"`, text)
	parts := sizeSyntax.FindStringSubmatch(text)
	if parts == nil {
		return 0, invalid
	}
	number, err := decimal.Parse(parts[1])
	if err != nil {
		return 0, err
	}
	unit := slices.IndexFunc(sizeUnits, func(name string) bool { return types.Lower(name) == types.Lower(cmp.Or(parts[2], "bytes")) })
	if unit < 0 {
		return 0, invalid.WithDetail(`Invalid size unit: "%s".`, parts[2]).WithHint("The units are %s.", strings.Join(sizeUnits, ", "))
	}
	size, fits := number.Mul(decimal.FromInt(1 << (10 * unit))).Int64()
	if !fits {
		return 0, types.Int8.OutOfRange()
	}
	return size, nil
}
