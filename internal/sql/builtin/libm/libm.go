// Package libm calls the C library's mathematics, as PostgreSQL does. Go's own functions often differ from those in the
// last bit, which the shortest text form of a float shows.
package libm

// #cgo LDFLAGS: -lm
// #include <math.h>
import "C"

// Pow returns x^y.
func Pow(x, y float64) float64 { return float64(C.pow(C.double(x), C.double(y))) }

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float64) float64 { return float64(C.atan2(C.double(y), C.double(x))) }

// Exp returns e^x.
func Exp(x float64) float64 { return float64(C.exp(C.double(x))) }

// Log returns the natural logarithm.
func Log(x float64) float64 { return float64(C.log(C.double(x))) }

// Log10 returns the logarithm to base 10.
func Log10(x float64) float64 { return float64(C.log10(C.double(x))) }

// Cbrt returns the cube root.
func Cbrt(x float64) float64 { return float64(C.cbrt(C.double(x))) }

// Sin returns the sine.
func Sin(x float64) float64 { return float64(C.sin(C.double(x))) }

// Cos returns the cosine.
func Cos(x float64) float64 { return float64(C.cos(C.double(x))) }

// Tan returns the tangent.
func Tan(x float64) float64 { return float64(C.tan(C.double(x))) }

// Asin returns the inverse sine.
func Asin(x float64) float64 { return float64(C.asin(C.double(x))) }

// Acos returns the inverse cosine.
func Acos(x float64) float64 { return float64(C.acos(C.double(x))) }

// Atan returns the inverse tangent.
func Atan(x float64) float64 { return float64(C.atan(C.double(x))) }

// Sinh returns the hyperbolic sine.
func Sinh(x float64) float64 { return float64(C.sinh(C.double(x))) }

// Cosh returns the hyperbolic cosine.
func Cosh(x float64) float64 { return float64(C.cosh(C.double(x))) }

// Tanh returns the hyperbolic tangent.
func Tanh(x float64) float64 { return float64(C.tanh(C.double(x))) }

// Asinh returns the inverse hyperbolic sine.
func Asinh(x float64) float64 { return float64(C.asinh(C.double(x))) }

// Acosh returns the inverse hyperbolic cosine.
func Acosh(x float64) float64 { return float64(C.acosh(C.double(x))) }

// Atanh returns the inverse hyperbolic tangent.
func Atanh(x float64) float64 { return float64(C.atanh(C.double(x))) }
