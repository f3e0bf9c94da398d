package formatting

import (
	"cmp"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/decimal"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A numberReader picks a number's sign and digits out of input, one place of a template at a time.
type numberReader struct {
	*numberTemplate
	rest         string
	sign         string
	digits       []byte // with the point
	count        int    // of digits
	pastPoint    bool
	fractionRead int
}

func toNumber(c *fn.Call, args []types.Value) (types.Value, error) {
	t, err := parseNumberTemplate(c, args[1].Text())
	switch {
	case err != nil || args[1].Text() == "":
		return types.Null, err
	case t.scientific:
		return types.Null, sqlerr.New(sqlerr.FeatureNotSupported, `"EEEE" not supported for input`)
	case t.roman:
		return types.Null, sqlerr.New(sqlerr.FeatureNotSupported, `"RN" not supported for input`)
	}
	r := numberReader{numberTemplate: t, rest: args[0].Text()}
	for _, it := range t.items {
		r.readItem(it)
	}
	d, err := r.result()
	if err != nil {
		return types.Null, err
	}
	return types.NewNumeric(d), nil
}

func (r *numberReader) result() (*decimal.Decimal, error) {
	d, err := decimal.Parse(cmp.Or(r.sign, " ") + strings.TrimSuffix(string(r.digits), "."))
	if err != nil {
		return nil, err
	}
	if !d.IsZero() && d.Magnitude() > r.whole+r.shift {
		return nil, sqlerr.New(sqlerr.NumericValueOutOfRange, "numeric field overflow")
	}
	if !r.shifted {
		return d, nil
	}
	scale, err := decimal.FromInt(10).Pow(decimal.FromInt(int64(-r.shift)))
	if err != nil {
		return nil, err
	}
	return d.Mul(scale), nil
}

func (r *numberReader) readItem(it item) {
	switch it.pattern {
	case "9", "0", ".", "D":
		r.readPlace(it.pattern == "9" || it.pattern == "0")
		r.skip()
	case "":
		r.skip()
	case ",", "G":
		if !r.fill {
			r.rest = strings.TrimPrefix(r.rest, ",")
		}
	case "L":
		r.skipDecoration()
	case "TH":
		if !r.point {
			r.skipDecoration()
			r.skipDecoration()
		}
	case "MI", "PL", "SG":
		if taken := it.pattern != "PL" && r.takeSign("-") || it.pattern != "MI" && r.takeSign("+"); !taken {
			r.skipDecoration()
		}
	}
}

func (r *numberReader) skip() { _, r.rest = cutCharacter(r.rest) }

// skipDecoration skips a character that cannot be part of a number.
func (r *numberReader) skipDecoration() {
	if r.rest != "" && !strings.ContainsAny(r.rest[:1], "0123456789.,+-") {
		r.skip()
	}
}

func (r *numberReader) takeSign(signs ...string) bool {
	sign, rest := cutAny(r.rest, signs...)
	r.sign, r.rest = cmp.Or(strings.Replace(sign, "<", "-", 1), r.sign), rest
	return sign != ""
}

// readPlace stops on the last character that it has used.
func (r *numberReader) readPlace(isDigitPlace bool) {
	r.rest = strings.TrimPrefix(r.rest, " ")
	if r.sign == "" && isDigitPlace && r.count == 0 && !r.takeSign("-", "+") && r.brackets {
		r.takeSign("<")
	}
	if r.rest == "" {
		return
	}
	c, used := r.rest[0], true
	switch {
	case isDigit(c) && r.pastPoint && r.fractionRead == r.fraction:
		return
	case isDigit(c):
		if r.count++; r.pastPoint {
			r.fractionRead++
		}
	case c == '.' && r.point && !r.pastPoint:
		r.pastPoint = true
	default:
		used = false
	}
	if used {
		r.digits = append(r.digits, c)
	}
	if r.sign != "" || r.count == 0 {
		return
	}
	if r.anchored && used {
		if r.sign, _ = cutAny(r.rest[1:], "-", "+"); r.sign != "" {
			r.skip()
		}
	} else if !used && (r.plus || r.minus) {
		r.sign, _ = cutAny(r.rest, "-", "+")
	}
}
