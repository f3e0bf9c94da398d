package formatting

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/decimal"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func numberToChar(c *fn.Call, of *types.Type, args []types.Value) (types.Value, error) {
	t, err := parseNumberTemplate(c, args[1].Text())
	if err != nil {
		return types.Null, err
	}
	var text string
	switch {
	case t.scientific:
		return types.NewText(t.scientificText(of, args[0])), nil
	case t.roman:
		text, err = romanText(of, args[0])
	case isFloat(of):
		text = t.floatText(of, args[0].Float())
	default:
		text, err = t.exactText(of, args[0])
	}
	if err != nil {
		return types.Null, err
	}
	text, err = newNumberWriter(t, text).write()
	return types.NewText(text), err
}

func isFloat(t *types.Type) bool { return t == types.Float4 || t == types.Float8 }

func exactValue(of *types.Type, v types.Value) *decimal.Decimal {
	if of == types.Numeric {
		return v.Numeric()
	}
	return decimal.FromInt(v.Int())
}

// checkInteger fails unless d fits the integer type t.
func checkInteger(t *types.Type, d *decimal.Decimal) (int64, error) {
	if !d.IsFinite() {
		return 0, sqlerr.New(sqlerr.FeatureNotSupported, "cannot convert %s to integer", d)
	}
	n, fits := d.Int64()
	if !fits || t == types.Int4 && n != int64(int32(n)) {
		return 0, sqlerr.New(sqlerr.NumericValueOutOfRange, "%s out of range", t.SQLName)
	}
	return n, nil
}

func romanText(of *types.Type, v types.Value) (string, error) {
	if !isFloat(of) {
		n, err := checkInteger(types.Int4, exactValue(of, v))
		return roman(n), err
	}
	if f := math.RoundToEven(v.Float()); math.Abs(f) < math.MaxInt32 {
		return roman(int64(f)), nil
	}
	return roman(0), nil
}

func (t *numberTemplate) exactText(of *types.Type, v types.Value) (string, error) {
	d := exactValue(of, v)
	if t.shift > 0 {
		d = d.Mul(decimal.FromBig(big.NewInt(1), -t.shift))
		if of != types.Numeric {
			if _, err := checkInteger(of, d); err != nil {
				return "", err
			}
		}
	}
	return d.Round(t.fraction).String(), nil
}

// floatText gives up the template's fraction digits that the type does not have.
func (t *numberTemplate) floatText(of *types.Type, f float64) string {
	significant, scale := 15, math.Pow10(t.shift)
	if of == types.Float4 {
		significant, f = 6, float64(float32(f)*float32(scale))
	} else {
		f *= scale
	}
	format := func(f float64, fraction int) string {
		if math.IsNaN(f) || math.IsInf(f, 0) {
			return decimal.FromFloat(f, 1).String()
		}
		return strconv.FormatFloat(f, 'f', fraction, 64)
	}
	t.fraction = max(min(t.fraction, significant-len(format(math.Abs(f), 0))), 0)
	return format(f, t.fraction)
}

func (t *numberTemplate) scientificText(of *types.Type, v types.Value) string {
	notFinite := " " + strings.Repeat("#", t.whole) + "." + strings.Repeat("#", t.fraction+4)
	if isFloat(of) || of == types.Int4 {
		f := v.Float()
		if of == types.Int4 {
			f = float64(v.Int())
		}
		if math.IsNaN(f) || math.IsInf(f, 0) {
			return notFinite
		}
		return fmt.Sprintf("% .*e", t.fraction, f)
	}
	d, exponent, sign := exactValue(of, v), 0, " "
	if !d.IsFinite() {
		return notFinite
	}
	if !d.IsZero() {
		exponent = d.Magnitude() - 1
	}
	if d.Sign() < 0 {
		sign = ""
	}
	return fmt.Sprintf("%s%se%+03d", sign, decimal.FromBig(d.Coefficient(), d.Scale()+exponent).Round(t.fraction), exponent)
}
