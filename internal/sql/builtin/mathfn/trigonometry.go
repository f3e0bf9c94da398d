package mathfn

import (
	"math"

	"github.com/plumbline-db/plumbline/internal/sql/builtin/libm"
	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

const radiansPerDegree = math.Pi / 180

var errInputRange = sqlerr.New(sqlerr.NumericValueOutOfRange, "input is out of range")

func registerTrigonometry(r *fn.Registry) {
	declare := func(name, doc string, lowest, highest float64, f func(float64) float64) {
		r.Scalar(unary(name, types.Float8), doc, lift.Try1(func(x float64) (float64, error) {
			switch {
			case math.IsNaN(x):
				return x, nil
			case x < lowest || x > highest:
				return 0, errInputRange
			}
			return f(x), nil
		}))
	}
	const huge = math.MaxFloat64
	inf := math.Inf(1)
	declare("sin", "sine", -huge, huge, libm.Sin)
	declare("cos", "cosine", -huge, huge, libm.Cos)
	declare("tan", "tangent", -huge, huge, libm.Tan)
	declare("cot", "cotangent", -huge, huge, func(x float64) float64 { return 1 / libm.Tan(x) })
	declare("asin", "inverse sine", -1, 1, libm.Asin)
	declare("acos", "inverse cosine", -1, 1, libm.Acos)
	declare("atan", "inverse tangent", -inf, inf, libm.Atan)
	declare("sinh", "hyperbolic sine", -inf, inf, libm.Sinh)
	declare("cosh", "hyperbolic cosine", -inf, inf, libm.Cosh)
	declare("tanh", "hyperbolic tangent", -inf, inf, libm.Tanh)
	declare("asinh", "inverse hyperbolic sine", -inf, inf, libm.Asinh)
	declare("acosh", "inverse hyperbolic cosine", 1, inf, libm.Acosh)
	declare("atanh", "inverse hyperbolic tangent", -1, 1, libm.Atanh)
	declare("sind", "sine of degrees", -huge, huge, sinDegrees)
	declare("cosd", "cosine of degrees", -huge, huge, cosDegrees)
	declare("tand", "tangent of degrees", -huge, huge, ratioDegrees(firstQuadrantSin, firstQuadrantCos))
	declare("cotd", "cotangent of degrees", -huge, huge, ratioDegrees(firstQuadrantCos, firstQuadrantSin))
	declare("asind", "inverse sine, in degrees", -1, 1, asinDegrees)
	declare("acosd", "inverse cosine, in degrees", -1, 1, acosDegrees)
	declare("atand", "inverse tangent, in degrees", -inf, inf, func(x float64) float64 { return libm.Atan(x) / atanOne * 45 })
	r.Scalar(binary("atan2", types.Float8), "inverse tangent of y/x", lift.Pure2(libm.Atan2))
	r.Scalar(binary("atan2d", types.Float8), "inverse tangent of y/x, in degrees",
		lift.Pure2(func(y, x float64) float64 { return libm.Atan2(y, x) / atanOne * 45 }))
}

// The functions of degrees are scaled by the library's own answers at 30, 45 and 60 degrees, so they are exact there.
var (
	sin30         = libm.Sin(toRadians(30))
	oneMinusCos60 = 1 - libm.Cos(toRadians(60))
	asinHalf      = libm.Asin(0.5)
	acosHalf      = libm.Acos(0.5)
	atanOne       = libm.Atan(1)
)

func toRadians(degrees float64) float64 { return degrees * radiansPerDegree }

func firstQuadrantSin(x float64) float64 {
	if x <= 30 {
		return libm.Sin(toRadians(x)) / sin30 / 2
	}
	return firstQuadrantCos(90 - x)
}

func firstQuadrantCos(x float64) float64 {
	if x <= 60 {
		return 1 - (1-libm.Cos(toRadians(x)))/oneMinusCos60/2
	}
	return firstQuadrantSin(90 - x)
}

// fold brings an angle into the first quadrant, and returns the signs that its sine and cosine had.
func fold(x float64) (angle, sinSign, cosSign float64) {
	angle, sinSign, cosSign = math.Mod(x, 360), 1, 1
	if angle < 0 {
		angle, sinSign = -angle, -sinSign
	}
	if angle > 180 {
		angle, sinSign = 360-angle, -sinSign
	}
	if angle > 90 {
		angle, cosSign = 180-angle, -cosSign
	}
	return angle, sinSign, cosSign
}

func sinDegrees(x float64) float64 {
	angle, sign, _ := fold(x)
	return sign * firstQuadrantSin(angle)
}

func cosDegrees(x float64) float64 {
	angle, _, sign := fold(x)
	return sign * firstQuadrantCos(angle)
}

func ratioDegrees(above, below func(float64) float64) func(float64) float64 {
	at45 := above(45) / below(45)
	return func(x float64) float64 {
		angle, sinSign, cosSign := fold(x)
		if ratio := above(angle) / below(angle) / at45; ratio != 0 {
			return sinSign * cosSign * ratio
		}
		return 0
	}
}

func asinDegrees(x float64) float64 {
	switch {
	case x < 0:
		return -asinDegrees(-x)
	case x <= 0.5:
		return float64(libm.Asin(x) / asinHalf * 30)
	}
	return 90 - acosDegrees(x)
}

func acosDegrees(x float64) float64 {
	if x <= 0.5 {
		return 90 - asinDegrees(x)
	}
	return float64(libm.Acos(x) / acosHalf * 60)
}
