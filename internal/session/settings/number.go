package settings

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

type multiple struct {
	name string
	size float64
}

// multiples lists what a value in each unit may be written in, largest first.
var multiples = map[string][]multiple{
	"ms": {{"d", 86400000}, {"h", 3600000}, {"min", 60000}, {"s", 1000}, {"ms", 1}, {"us", 0.001}},
	"kB": {{"TB", 1 << 30}, {"GB", 1 << 20}, {"MB", 1 << 10}, {"kB", 1}, {"B", 1.0 / 1024}},
}

// PostgreSQL reads a setting with C's strtol and strtod, so 010 is an integer in octal, and 0x10 one in hexadecimal.
var (
	leadingInteger = regexp.MustCompile(`^[+-]?(0[xX][[:xdigit:]]+|0[0-7]*|[0-9]+)`)
	leadingReal    = regexp.MustCompile(`^[+-]?(0[xX][[:xdigit:]]+|([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?)`)
)

// cutNumber returns the number that text begins with, which is NaN if there is none, and what follows it.
func (s *Setting) cutNumber(text string) (n float64, rest string) {
	digits := leadingInteger.FindString(text)
	whole := s.Kind == Integer && strings.IndexAny(text[len(digits):], ".eE") != 0
	if !whole {
		digits = leadingReal.FindString(text)
	}
	n, err := strconv.ParseFloat(digits, 64)
	if whole || strings.ContainsAny(digits, "xX") {
		var integer int64
		integer, err = strconv.ParseInt(digits, 0, 64)
		n = float64(integer)
	}
	if err != nil {
		return math.NaN(), ""
	}
	return n, text[len(digits):]
}

// convert returns n of the written unit in the setting's own, or NaN if it has no such multiple. A fraction is rounded
// to the next smaller unit.
func (s *Setting) convert(n float64, unit string) float64 {
	units := multiples[s.Unit]
	switch i := slices.IndexFunc(units, func(m multiple) bool { return m.name == unit }); {
	case unit == "":
		return n
	case i < 0:
		return math.NaN()
	case i == len(units)-1:
		return n * units[i].size
	default:
		return math.RoundToEven(n*units[i].size/units[i+1].size) * units[i+1].size
	}
}

func (s *Setting) parseNumber(text string) (string, error) {
	n, unit := s.cutNumber(strings.TrimSpace(text))
	if n = s.convert(n, strings.TrimSpace(unit)); s.Kind == Integer {
		n = math.RoundToEven(n) + 0 // adding zero drops the sign of a negative zero
	}
	if math.IsNaN(n) || s.Kind == Integer && math.Abs(n) > math.MaxInt32 {
		return "", invalidValue(s.Name, text)
	}
	if n < s.Min || n > s.Max {
		return "", sqlerr.New(sqlerr.InvalidParameterValue, "%s is outside the valid range for parameter %q (%s .. %s)",
			strings.TrimSpace(s.Number(n)+" "+s.Unit), s.Name, s.Number(s.Min), s.Number(s.Max))
	}
	return s.Number(n), nil
}

// Number writes a value or a bound of a numeric setting.
func (s *Setting) Number(n float64) string {
	if s.Kind == Integer {
		return strconv.FormatInt(int64(n), 10)
	}
	return strconv.FormatFloat(n, 'g', 6, 64)
}

// Display returns a value as SHOW prints it, in the largest unit that fits exactly.
func (s *Setting) Display(value string) string {
	if n, _ := strconv.ParseFloat(value, 64); s.Unit != "" && n > 0 {
		for _, m := range multiples[s.Unit] {
			if math.Mod(n, m.size) == 0 {
				return s.Number(n/m.size) + m.name
			}
		}
	}
	return value
}
