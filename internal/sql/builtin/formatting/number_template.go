package formatting

import (
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

var numberSyntax = newSyntax(", . 0 9 B C D EEEE FM G L MI PL PR RN SG SP S TH V", "", false)

// A numberTemplate is a template's items, and what they say about the number as a whole.
type numberTemplate struct {
	items           []item
	whole, fraction int // the digits before and after the point
	shift           int // the digits after V
	// zeroFrom is the first whole digit that is a 0, or -1. zeroTo is how many digits there are up to the last 0.
	zeroFrom, zeroTo int

	point, shifted, fill, blank, roman, scientific bool
	plus, minus, brackets                          bool
	anchored                                       bool // S: the sign touches the digits
	signFirst                                      bool // S came before the point
	digitsBeforeSign                               int
}

func parseNumberTemplate(c *fn.Call, template string) (*numberTemplate, error) {
	items, err := numberSyntax.parse(c, template)
	if err != nil {
		return nil, err
	}
	t := &numberTemplate{items: items, zeroFrom: -1}
	for _, it := range items {
		if conflict := t.conflict(it.pattern); conflict != "" {
			return nil, sqlerr.New(sqlerr.SyntaxError, "%s", conflict)
		}
		t.note(it.pattern)
	}
	return t, nil
}

// conflict says why a pattern cannot follow those so far, or nothing.
func (t *numberTemplate) conflict(pattern string) string {
	otherSign := t.plus || t.minus || t.brackets
	switch isPoint := pattern == "." || pattern == "D"; {
	case pattern == "EEEE" && t.scientific:
		return `cannot use "EEEE" twice`
	case pattern != "" && t.scientific:
		return `"EEEE" must be the last pattern used`
	case pattern == "EEEE" && (t.blank || t.fill || t.anchored || otherSign || t.roman || t.shifted):
		return `"EEEE" is incompatible with other formats`
	case (pattern == "9" || pattern == "0") && t.brackets:
		return `"` + pattern + `" must be ahead of "PR"`
	case isPoint && t.point:
		return "multiple decimal points"
	case isPoint && t.shifted, pattern == "V" && t.point:
		return `cannot use "V" and decimal point together`
	case pattern == "S" && t.anchored:
		return `cannot use "S" twice`
	case pattern == "S" && otherSign:
		return `cannot use "S" and "PL"/"MI"/"SG"/"PR" together`
	case (pattern == "MI" || pattern == "PL" || pattern == "SG") && t.anchored:
		return `cannot use "S" and "` + pattern + `" together`
	case pattern == "PR" && (t.anchored || t.plus || t.minus):
		return `cannot use "PR" and "S"/"PL"/"MI"/"SG" together`
	}
	return ""
}

func (t *numberTemplate) note(pattern string) {
	switch pattern {
	case "9", "0":
		t.noteDigit(pattern == "0")
	case ".", "D":
		t.point = true
	case "B":
		t.blank = t.blank || t.whole+t.fraction == 0
	case "FM":
		t.fill = true
	case "S":
		t.anchored, t.signFirst, t.digitsBeforeSign = true, !t.point, t.whole
	case "MI":
		t.minus = true
	case "PL":
		t.plus = true
	case "SG":
		t.plus, t.minus = true, true
	case "PR":
		t.brackets = true
	case "RN":
		t.roman = true
	case "V":
		t.shifted = true
	case "EEEE":
		t.scientific = true
	}
}

func (t *numberTemplate) noteDigit(zero bool) {
	switch {
	case t.shifted && !zero:
		t.shift++
	case t.point:
		t.fraction++
	default:
		if zero && t.zeroFrom < 0 {
			t.zeroFrom = t.whole
		}
		t.whole++
	}
	if zero {
		t.zeroTo = t.whole + t.fraction
	}
}
