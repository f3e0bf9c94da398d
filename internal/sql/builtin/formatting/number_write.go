package formatting

import (
	"bytes"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A numberWriter lays a number's digits over a template.
type numberWriter struct {
	*numberTemplate
	out      []byte
	digits   string // with the point and no sign, or #s when they do not fit
	negative bool
	blanks   int // the template's whole digits that the number does not fill
	// lastKept is the position in digits after which FM drops zeros, or -1.
	lastKept int
	// closeAfter is how many places are written before a trailing sign or bracket.
	closeAfter int

	place, next     int // in the template's digits, and in the number's
	signed, inDigit bool
}

func newNumberWriter(t *numberTemplate, text string) *numberWriter {
	w := &numberWriter{numberTemplate: t, lastKept: -1}
	if w.digits, w.negative = strings.CutPrefix(text, "-"); t.roman {
		return w
	}
	t.whole += t.shift
	whole, _, _ := strings.Cut(w.digits, ".")
	if w.blanks = t.whole - len(whole); w.blanks < 0 {
		w.blanks, w.digits = 0, strings.Repeat("#", t.whole)+"."+strings.Repeat("#", t.fraction)
	}
	t.brackets = t.brackets && (w.negative || !t.fill || t.plus || t.minus)
	t.signFirst = t.signFirst && t.whole != t.digitsBeforeSign
	w.signed = t.minus || !t.plus && !w.negative && t.fill && !t.anchored
	if t.fill && t.point && strings.Contains(w.digits, ".") {
		w.lastKept = max(len(strings.TrimRight(w.digits, "0"))-1, min(len(w.digits)-1, t.zeroTo-w.blanks))
	}
	if w.closeAfter = t.whole + t.fraction - 1; !w.signed || w.blanks > 0 {
		w.closeAfter++
	}
	if t.point {
		w.closeAfter++
	}
	return w
}

// endOfText is written for a place that has no digit left, and ends the result there, as in PostgreSQL.
const endOfText = 0

func (w *numberWriter) write() (string, error) {
	for _, it := range w.items {
		switch it.pattern {
		case "":
			w.out = append(w.out, it.text...)
		case "9", "0", ".", "D":
			if !w.roman {
				w.writePlace(it.pattern == "0")
			}
		case ",", "G":
			w.writeOrPad(w.inDigit, ',')
		case "L":
			w.out = append(w.out, ' ')
		case "MI":
			w.writeOrPad(w.negative, '-')
		case "PL":
			w.writeOrPad(!w.negative && !w.roman, '+')
		case "SG":
			w.out = append(w.out, w.sign())
		case "RN":
			for range romanWidth - len(w.digits) {
				w.pad()
			}
			w.out = append(w.out, inCaseOf(it.text, w.digits)...)
		case "TH":
			if w.roman || w.digits[0] == '#' || w.negative || w.point {
				continue
			}
			if !isDigit(w.digits[len(w.digits)-1]) {
				return "", sqlerr.New(sqlerr.InvalidTextRepresentation, `"%s" is not a number`, w.digits)
			}
			w.out = append(w.out, ordinalSuffix(it.text, w.digits)...)
		}
	}
	text, _, _ := bytes.Cut(w.out, []byte{endOfText})
	return string(text), nil
}

func (w *numberWriter) sign() byte {
	switch {
	case w.roman:
		return endOfText
	case w.negative:
		return '-'
	}
	return '+'
}

func (w *numberWriter) pad() {
	if !w.fill {
		w.out = append(w.out, ' ')
	}
}

func (w *numberWriter) writeOrPad(shown bool, c byte) {
	if shown {
		w.out = append(w.out, c)
	} else {
		w.pad()
	}
}

// atLoneZero reports whether the next digit is the 0 of 0.5, which a 9 does not show.
func (w *numberWriter) atLoneZero() bool {
	return w.zeroFrom < 0 && w.next == 0 && w.digits[0] == '0' && w.fraction != 0
}

func (w *numberWriter) endsAtPoint() bool { return w.lastKept >= 0 && w.digits[w.lastKept] == '.' }

func (w *numberWriter) writePlace(forced bool) {
	if !w.signed && (w.place >= w.blanks || w.place == w.zeroFrom) && (!w.atLoneZero() || w.endsAtPoint()) {
		w.writeLeadingSign()
	}
	if w.place < w.blanks {
		w.inDigit = w.zeroFrom >= 0 && w.zeroFrom <= w.place
		w.writeOrPad(w.inDigit, '0')
	} else {
		w.writeDigit(forced)
	}
	if w.place++; w.place != w.closeAfter || w.lastKept == w.next {
		return
	}
	switch {
	case w.signed && w.brackets && w.negative:
		w.out = append(w.out, '>')
	case w.signed && w.brackets:
		w.out = append(w.out, ' ')
	case w.anchored && !w.signFirst:
		w.out = append(w.out, w.sign())
	}
}

func (w *numberWriter) writeLeadingSign() {
	switch {
	case w.anchored && !w.signFirst:
		return
	case w.anchored:
		w.out = append(w.out, w.sign())
	case w.brackets:
		w.writeOrPad(w.negative, '<')
	default:
		w.writeOrPad(w.negative, '-')
	}
	w.signed = true
}

func (w *numberWriter) writeDigit(forced bool) {
	digit := byte(endOfText)
	if w.next < len(w.digits) {
		digit = w.digits[w.next]
	}
	switch w.inDigit = false; {
	case digit == '.':
		w.out = append(w.out, digit)
	case w.lastKept >= 0 && w.next > w.lastKept && !forced:
	case w.atLoneZero():
		w.writeOrPad(w.endsAtPoint(), '0')
	default:
		w.out, w.inDigit = append(w.out, digit), true
	}
	w.next = min(w.next+1, len(w.digits))
}
