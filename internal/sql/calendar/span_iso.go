package calendar

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// An isoHalf describes the date or the time of an ISO 8601 duration.
type isoHalf struct {
	designators map[byte]Unit
	order       [3]Unit // in the alternative format
	separator   byte
	basicWidth  int // the digits of the alternative format without separators
}

var (
	isoDate = &isoHalf{
		map[byte]Unit{'Y': UnitYear, 'M': UnitMonth, 'W': UnitWeek, 'D': UnitDay},
		[3]Unit{UnitYear, UnitMonth, UnitDay}, '-', 8,
	}
	isoTime = &isoHalf{
		map[byte]Unit{'H': UnitHour, 'M': UnitMinute, 'S': UnitSecond},
		[3]Unit{UnitHour, UnitMinute, UnitSecond}, ':', 6,
	}
	isoNumber = regexp.MustCompile(`^-?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?`)
)

// readISO reads P1Y2M3DT4H5M6S, or the alternative formats P0001-02-03T04:05:06 and P00010203T040506.
func (t *tally) readISO(text string) error {
	if len(text) < 2 || text[0] != 'P' {
		return errFormat
	}
	half, designated := isoDate, false
	for s := text[1:]; s != "" && !t.overflowed; {
		if s[0] == 'T' {
			half, designated, s = isoTime, false, s[1:]
			continue
		}
		n, fraction, rest, err := cutISONumber(s)
		if err != nil {
			return err
		}
		if unit, found := half.designators[peek(rest, 0)]; found {
			t.add(unit, n, fraction)
			designated, s = true, rest[1:]
			continue
		}
		if designated {
			return errFormat
		}
		if s, err = t.readAlternative(half, s); err != nil {
			return err
		}
	}
	return t.err()
}

func (h *isoHalf) endsAt(rest string) bool { return rest == "" || h == isoDate && rest[0] == 'T' }

func (t *tally) readAlternative(half *isoHalf, s string) (string, error) {
	for i, unit := range half.order {
		n, fraction, rest, err := cutISONumber(s)
		if err != nil {
			return "", err
		}
		if i == 0 && half.endsAt(rest) && skip(strings.TrimPrefix(s, "-"), 0, digits) == half.basicWidth {
			t.add(half.order[0], n/10000, 0)
			t.add(half.order[1], n/100%100, 0)
			t.add(half.order[2], n%100, 0)
			if half == isoDate {
				t.addMicrosFraction(fraction, Day)
			} else {
				t.addMicrosFraction(fraction, 1)
			}
			return rest, nil
		}
		if t.add(unit, n, fraction); half.endsAt(rest) {
			return rest, nil
		}
		if rest[0] != half.separator {
			break
		}
		s = rest[1:]
	}
	return "", errFormat
}

func cutISONumber(s string) (n int64, fraction float64, rest string, err error) {
	text := isoNumber.FindString(s)
	f, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return 0, 0, "", errFormat
	}
	if math.Abs(f) > 1e15 {
		return 0, 0, "", errField
	}
	whole, fraction := math.Modf(f)
	return int64(whole), fraction, s[len(text):], nil
}
