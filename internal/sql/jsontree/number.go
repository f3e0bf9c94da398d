package jsontree

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// The digits that a numeric may have before and after its point.
const (
	maxWholeDigits    = 131072
	maxFractionDigits = 16383
)

var errNumberRange = sqlerr.New(sqlerr.NumericValueOutOfRange, "value overflows numeric format")

// plainNumber writes a JSON number as numeric does: with no exponent, and no sign on zero.
func plainNumber(literal string) (string, error) {
	unsigned, negative := strings.CutPrefix(literal, "-")
	var exponent int64
	if e := strings.IndexAny(unsigned, "eE"); e >= 0 {
		var err error
		if exponent, err = strconv.ParseInt(unsigned[e+1:], 10, 31); err != nil {
			return "", errNumberRange
		}
		unsigned = unsigned[:e]
	}
	whole, fraction, _ := strings.Cut(unsigned, ".")
	digits, scale := strings.TrimLeft(whole+fraction, "0"), len(fraction)-int(exponent)
	if digits == "" {
		negative, scale = false, max(scale, 0)
	}
	if scale > maxFractionDigits || len(digits)-scale > maxWholeDigits {
		return "", errNumberRange
	}
	digits = strings.Repeat("0", max(scale+1-len(digits), 0)) + digits + strings.Repeat("0", max(-scale, 0))
	if scale > 0 {
		digits = digits[:len(digits)-scale] + "." + digits[len(digits)-scale:]
	}
	if negative {
		return "-" + digits, nil
	}
	return digits, nil
}

// trimNumber drops the zeros of a plain number that do not change its value.
func trimNumber(plain string) string {
	if !strings.Contains(plain, ".") {
		return plain
	}
	return strings.TrimSuffix(strings.TrimRight(plain, "0"), ".")
}

func compareNumbers(a, b string) int {
	a, aNegative := strings.CutPrefix(trimNumber(a), "-")
	b, bNegative := strings.CutPrefix(trimNumber(b), "-")
	switch {
	case aNegative && bNegative:
		a, b = b, a
	case aNegative:
		return -1
	case bNegative:
		return 1
	}
	aWhole, _, _ := strings.Cut(a, ".")
	bWhole, _, _ := strings.Cut(b, ".")
	return cmp.Or(cmp.Compare(len(aWhole), len(bWhole)), strings.Compare(a, b))
}
