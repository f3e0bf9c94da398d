package formatting

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/plumbline-db/plumbline/internal/sql/calendar"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

var dateSyntax = newSyntax(`A.D. A.M. AD AM B.C. BC CC DAY DDD DD DY D FF1 FF2 FF3 FF4 FF5 FF6 FX HH24 HH12 HH
	IDDD ID IW IYYY IYY IY I J MI MM MONTH MON MS OF P.M. PM Q RM SSSSS SSSS SS TZH TZM TZ US WW W Y,YYY YYYY YYY YY Y`,
	"Day Dy Month Mon", true)

// A moment is what to_char writes: a timestamp on some clock, or the fields of an interval, which may be negative.
type moment struct {
	calendar.Civil
	zone       calendar.ZoneState
	yearDay    int64
	isInterval bool
}

// timestampToChar takes a nil zone for a timestamp without one.
func timestampToChar(c *fn.Call, zone *time.Location, args []types.Value) (types.Value, error) {
	t := args[0].Int()
	if calendar.Infinite(t) {
		return types.Null, nil
	}
	m := moment{Civil: calendar.CivilOf(t)}
	if zone != nil {
		m.Civil, m.zone = calendar.Local(zone, t)
	}
	m.yearDay = m.YearDay()
	return m.write(c, args[1].Text())
}

func intervalToChar(c *fn.Call, args []types.Value) (types.Value, error) {
	span := args[0].Span()
	m := moment{Civil: span.Civil(), yearDay: int64(span.Months)*calendar.DaysPerMonth + int64(span.Days), isInterval: true}
	return m.write(c, args[1].Text())
}

func (m *moment) write(c *fn.Call, template string) (types.Value, error) {
	items, err := dateSyntax.parse(c, template)
	if err != nil || template == "" {
		return types.Null, err
	}
	var out strings.Builder
	for _, it := range items {
		if m.isInterval && needsCalendar(it.pattern) {
			return types.Null, badInput("invalid format specification for an interval value").
				WithHint("Intervals are not tied to specific calendar dates.")
		}
		if it.pattern == "" {
			out.WriteString(it.text)
		} else if number := m.number(it); number == "" {
			out.WriteString(m.word(it))
		} else if out.WriteString(number); it.ordinal != "" {
			out.WriteString(ordinalSuffix(it.ordinal, number))
		}
	}
	return types.NewText(out.String()), nil
}

func needsCalendar(pattern string) bool {
	switch pattern {
	case "A.D.", "B.C.", "AD", "BC", "MONTH", "MON", "DAY", "DY", "D", "ID", "TZ", "TZH", "TZM", "OF":
		return true
	}
	return false
}

// padded writes n with zeros up to a width that includes its sign.
func (it item) padded(n int64, width int) string {
	if it.fill {
		width = 0
	}
	return fmt.Sprintf("%0*d", width, n)
}

// signed is padded with room for a minus when the field that n comes from is negative.
func (it item) signed(n, field int64, width int) string {
	if field < 0 {
		width++
	}
	return it.padded(n, width)
}

// number writes a numeric pattern, and nothing for any other.
func (m *moment) number(it item) string {
	switch it.pattern {
	case "HH", "HH12":
		return it.signed(cmp.Or(m.Hour%12, 12), m.Hour, 2)
	case "HH24":
		return it.signed(m.Hour, m.Hour, 2)
	case "MI":
		return it.signed(m.Minute, m.Minute, 2)
	case "SS":
		return it.signed(m.Second, m.Second, 2)
	case "SSSS", "SSSSS":
		return it.padded(m.Clock()/calendar.Second, 0)
	case "MS", "US", "FF1", "FF2", "FF3", "FF4", "FF5", "FF6":
		width := fractionDigits(it.pattern)
		return fmt.Sprintf("%0*d", width, m.Micro/powerOfTen(6-width))
	case "MM":
		return it.signed(m.Month, m.Month, 2)
	case "DD":
		return it.padded(m.Day, 2)
	case "DDD":
		return it.padded(m.yearDay, 3)
	case "D":
		return it.padded(calendar.Weekday(m.Date())+1, 0)
	case "W":
		return it.padded((m.Day-1)/7+1, 0)
	case "WW":
		return it.padded((m.yearDay-1)/7+1, 2)
	case "J":
		return it.padded(m.Date()+calendar.JulianOffset, 0)
	case "Q":
		if m.Month != 0 {
			return it.padded((m.Month-1)/3+1, 0)
		}
	case "CC":
		return it.signed(m.century(), m.century(), 2)
	case "Y,YYY":
		year := m.shownYear(m.Year)
		return fmt.Sprintf("%d,%03d", year/1000, year%1000)
	case "YYYY", "YYY", "YY", "Y":
		return m.yearDigits(it, m.Year)
	case "IYYY", "IYY", "IY", "I", "IW", "ID", "IDDD":
		return m.isoNumber(it)
	}
	return ""
}

func (m *moment) isoNumber(it item) string {
	// An interval's days can run on for years, and are then counted from the year after its own.
	year, _ := calendar.ISOWeek(m.Date())
	year = min(max(year, m.Year-1), m.Year+1)
	week := (m.Date()-calendar.ISOWeekStart(year, 1))/7 + 1
	switch it.pattern {
	case "IW":
		return it.padded(week, 2)
	case "ID":
		return it.padded(calendar.ISOWeekday(m.Date()), 0)
	case "IDDD":
		return it.padded(m.Date()-calendar.ISOWeekStart(year, 1)+1, 3)
	}
	return m.yearDigits(it, year)
}

func fractionDigits(pattern string) int {
	switch pattern {
	case "MS":
		return 3
	case "US":
		return 6
	}
	return int(pattern[2] - '0')
}

func powerOfTen(n int) int64 { return int64(math.Pow10(n)) }

func (m *moment) shownYear(year int64) int64 {
	if m.isInterval {
		return year
	}
	return calendar.Civil{Year: year}.EraYear()
}

func (m *moment) yearDigits(it item, year int64) string {
	year, width := m.shownYear(year), len(it.pattern)
	if width < 4 {
		year %= powerOfTen(width)
	}
	return it.signed(year, m.shownYear(m.Year)*int64(min(width-1, 1)), width)
}

func (m *moment) century() int64 {
	switch {
	case m.isInterval:
		return m.Year / 100
	case m.Year > 0:
		return (m.Year-1)/100 + 1
	}
	return m.Year/100 - 1
}

// The words that a pattern stands for, in order.
var (
	monthNames   = strings.Fields("January February March April May June July August September October November December")
	weekdayNames = strings.Fields("Sunday Monday Tuesday Wednesday Thursday Friday Saturday")
	pairs        = map[string][]string{
		"AM": {"AM", "PM"}, "PM": {"AM", "PM"}, "A.M.": {"A.M.", "P.M."}, "P.M.": {"A.M.", "P.M."},
		"AD": {"AD", "BC"}, "BC": {"AD", "BC"}, "A.D.": {"A.D.", "B.C."}, "B.C.": {"A.D.", "B.C."},
	}
)

func (m *moment) word(it item) string {
	name := func(word string, width int) string {
		if it.fill || it.native && it.pattern != "RM" {
			width = 0
		}
		return fmt.Sprintf("%-*s", width, inCaseOf(it.text, word))
	}
	either := func(second bool) string {
		if second {
			return name(pairs[it.pattern][1], 0)
		}
		return name(pairs[it.pattern][0], 0)
	}
	switch it.pattern {
	case "AM", "PM", "A.M.", "P.M.":
		return either(m.Hour%24 >= 12)
	case "AD", "BC", "A.D.", "B.C.":
		return either(m.Year <= 0)
	case "MONTH":
		return name(monthNames[m.Month-1], 9)
	case "MON":
		return name(monthNames[m.Month-1][:3], 0)
	case "DAY":
		return name(weekdayNames[calendar.Weekday(m.Date())], 9)
	case "DY":
		return name(weekdayNames[calendar.Weekday(m.Date())][:3], 0)
	case "RM":
		// A negative interval counts back from December.
		switch {
		case m.Month > 0:
			return name(roman(m.Month), 4)
		case m.Month < 0:
			return name(roman(13+m.Month), 4)
		case m.Year > 0:
			return name("XII", 4)
		case m.Year < 0:
			return name("I", 4)
		}
	case "TZ":
		return inCaseOf(it.text, m.zone.Abbreviation)
	case "TZH", "TZM", "OF":
		return offsetText(it, m.zone.Offset)
	}
	return ""
}

func offsetText(it item, offset int64) string {
	sign := "+"
	if offset < 0 {
		sign, offset = "-", -offset
	}
	minutes := fmt.Sprintf("%02d", offset/60%60)
	switch {
	case it.pattern == "TZM":
		return minutes
	case it.pattern == "TZH":
		return fmt.Sprintf("%s%02d", sign, offset/3600)
	case offset%3600 != 0:
		return sign + it.padded(offset/3600, 2) + ":" + minutes
	}
	return sign + it.padded(offset/3600, 2)
}
