package formatting

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func badInput(format string, args ...any) *sqlerr.Error {
	return sqlerr.New(sqlerr.InvalidDatetimeFormat, format, args...)
}

const whitespace = " \t\n\v\f\r"

func isSeparator(c byte) bool {
	return ' ' < c && c < 0x7F && !isDigit(c) && (c|0x20 < 'a' || c|0x20 > 'z')
}

func isSpaceOrSeparator(c byte) bool { return isSeparator(c) || strings.IndexByte(whitespace, c) >= 0 }

// A dateReader follows a template through input. Unless the template says FX, it is lenient about spaces and separators.
type dateReader struct {
	dateFields
	input, rest string
	exact       bool
	surplus     int // the characters skipped since the last field that the template has not accounted for
}

func readDateFields(c *fn.Call, input, template string) (*dateFields, error) {
	items, err := dateSyntax.parse(c, template)
	if err != nil {
		return nil, err
	}
	r := &dateReader{input: input, rest: input}
	for i := 0; i < len(items) && r.rest != ""; i++ {
		it := items[i]
		if it.pattern != "FX" && (it.pattern != "" || i == 0) {
			r.skipSpaces()
		}
		if it.pattern == "" {
			r.skipText(it)
			continue
		}
		if err := cmp.Or(r.noteConvention(it.pattern), r.readField(it, items[i+1:])); err != nil {
			return nil, err
		}
		r.surplus = 0
		r.skipSpaces()
	}
	return &r.dateFields, nil
}

func (r *dateReader) skipSpaces() {
	if !r.exact {
		rest := strings.TrimLeft(r.rest, whitespace)
		r.rest, r.surplus = rest, r.surplus+len(r.rest)-len(rest)
	}
}

func (r *dateReader) skipText(it item) {
	separator := !it.quoted && isSpaceOrSeparator(it.text[0])
	switch {
	case r.exact:
	case separator && (r.rest == "" || !isSpaceOrSeparator(r.rest[0])), !separator && r.surplus > 0:
		r.surplus--
		return
	}
	_, r.rest = cutCharacter(r.rest)
}

func (r *dateReader) noteConvention(pattern string) error {
	switch pattern {
	case "IDDD", "ID", "IW", "IYYY", "IYY", "IY", "I":
		r.iso = true
	case "DDD", "DD", "D", "MM", "MONTH", "MON", "RM", "WW", "W", "Y,YYY", "YYYY", "YYY", "YY", "Y":
		r.gregorian = true
	}
	if r.iso && r.gregorian {
		return badInput("invalid combination of date conventions").
			WithHint("Do not mix Gregorian and ISO week date conventions in a formatting template.")
	}
	return nil
}

// numericField returns where a numeric pattern's value goes and its usual width, or nil.
func (f *dateFields) numericField(pattern string) (field *int64, width int) {
	switch pattern {
	case "HH", "HH12", "HH24":
		return &f.hour, 2
	case "MI":
		return &f.minute, 2
	case "SS":
		return &f.second, 2
	case "MS":
		return &f.milli, 3
	case "US", "FF1", "FF2", "FF3", "FF4", "FF5", "FF6":
		return &f.micro, fractionDigits(pattern)
	case "SSSS", "SSSSS":
		return &f.daySecond, len(pattern)
	case "TZM":
		return &f.zoneMinute, 2
	case "MM":
		return &f.month, 2
	case "DDD", "IDDD":
		return &f.yearDay, 3
	case "DD":
		return &f.day, 2
	case "D", "ID":
		return &f.weekday, 1
	case "WW", "IW":
		return &f.week, 2
	case "W":
		return &f.monthWeek, 1
	case "Q":
		return new(int64), 1 // a quarter does not say which day is meant
	case "CC":
		return &f.century, 2
	case "J":
		return &f.julian, 1
	case "YYYY", "YYY", "YY", "Y", "IYYY", "IYY", "IY", "I":
		return &f.year, len(pattern)
	}
	return nil, 0
}

func (r *dateReader) readField(it item, following []item) error {
	field, width := r.numericField(it.pattern)
	if field == nil {
		return r.readOther(it, following)
	}
	length, err := r.readNumber(it, following, field, width)
	if err != nil {
		return err
	}
	switch {
	case it.pattern == "HH" || it.pattern == "HH12":
		r.twelveHour = true
	case it.pattern == "ID":
		if r.weekday++; r.weekday > 7 {
			r.weekday = 1
		}
	case field == &r.zoneMinute:
		r.zoneSign = cmp.Or(r.zoneSign, 1)
		return nil
	case field == &r.milli:
		r.milli *= powerOfTen(max(3-length, 0))
	case field == &r.micro:
		if r.micro *= powerOfTen(max(6-length, 0)); it.pattern != "US" {
			r.precision = int32(width)
		}
	case field == &r.year:
		if r.yearWidth = width; width < 4 && length < 4 {
			r.year = nearestYear(r.year)
		}
	}
	r.skipOrdinal(it)
	return nil
}

// nearestYear completes a year of under four digits to the one closest to 2020.
func nearestYear(year int64) int64 {
	switch {
	case year < 70, 100 <= year && year < 520:
		return year + 2000
	case year < 100:
		return year + 1900
	}
	return year + 1000
}

func (r *dateReader) skipOrdinal(it item) {
	for range len(it.ordinal) {
		_, r.rest = cutCharacter(r.rest)
	}
}

// numberMayFollow reports whether digits of the template can come right after a field, which then has a fixed width.
func (r *dateReader) numberMayFollow(following []item) bool {
	if len(following) == 0 {
		return false
	}
	next := following[0]
	field, _ := r.numericField(next.pattern)
	return field != nil || next.pattern == "Y,YYY" || isDigit(next.text[0])
}

// leadingInteger returns the signed digits that s begins with.
func leadingInteger(s string) string {
	_, unsigned := cutAny(s, "+", "-")
	rest := strings.TrimLeft(unsigned, "0123456789")
	if rest == unsigned {
		return ""
	}
	return s[:len(s)-len(rest)]
}

// readNumber returns how many bytes it took.
func (r *dateReader) readNumber(it item, following []item, field *int64, width int) (int, error) {
	const hint = `If your source string is not fixed-width, try using the "FM" modifier.`
	s := strings.TrimLeft(r.rest, whitespace)
	shown, number := s[:min(width, len(s))], leadingInteger(s)
	if !it.fill && it.ordinal == "" && r.numberMayFollow(following) {
		if len(s) < width {
			return 0, badInput(`source string too short for "%s" formatting field`, it.text).
				WithDetail("Field requires %d characters, but only %d remain.", width, len(s)).WithHint(hint)
		}
		if number = leadingInteger(shown); number != "" && number != shown {
			return 0, invalidValue(shown, it).
				WithDetail("Field requires %d characters, but only %d could be parsed.", width, len(number)).WithHint(hint)
		}
	}
	if number == "" {
		return 0, invalidValue(shown, it).WithDetail("Value must be an integer.")
	}
	n, err := strconv.ParseInt(number, 10, 32)
	if err != nil {
		return 0, sqlerr.New(sqlerr.DatetimeFieldOverflow, `value for "%s" in source string is out of range`, it.text).
			WithDetail("Value must be in the range %d to %d.", math.MinInt32, math.MaxInt32)
	}
	length := len(r.rest) - len(s) + len(number)
	r.rest = r.rest[length:]
	return length, set(it, field, n)
}

func invalidValue(value string, it item) *sqlerr.Error {
	return badInput(`invalid value "%s" for "%s"`, strings.ToValidUTF8(value, ""), it.text)
}

func set(it item, field *int64, n int64) error {
	if *field != 0 && *field != n {
		return badInput(`conflicting values for "%s" field in formatting string`, it.text).
			WithDetail("This value contradicts a previous setting for the same field type.")
	}
	*field = n
	return nil
}

var romanMonths = strings.Fields("I II III IV V VI VII VIII IX X XI XII")

func (r *dateReader) readOther(it item, following []item) error {
	const wholeName = math.MaxInt
	switch it.pattern {
	case "FX":
		r.exact = true
		return nil
	case "AM", "PM", "A.M.", "P.M.":
		r.twelveHour = true
		return r.readName(it, pairs[it.pattern], wholeName, &r.pm, 0)
	case "AD", "BC", "A.D.", "B.C.":
		return r.readName(it, pairs[it.pattern], wholeName, &r.bc, 0)
	case "MONTH":
		return r.readName(it, monthNames, wholeName, &r.month, 1)
	case "MON":
		return r.readName(it, monthNames, 3, &r.month, 1)
	case "RM":
		return r.readName(it, romanMonths, wholeName, &r.month, 1)
	case "DAY":
		return r.readWeekday(it, wholeName)
	case "DY":
		return r.readWeekday(it, 3)
	case "Y,YYY":
		return r.readGroupedYear(it)
	case "TZH":
		r.readZoneSign()
		_, err := r.readNumber(it, following, &r.zoneHour, 2)
		return err
	}
	return sqlerr.New(sqlerr.FeatureNotSupported, `formatting field "%s" is only supported in to_char`, it.text)
}

// readName takes the first letters of one of names, which are numbered from first. Later names are tried first, as a
// Roman numeral may begin with a smaller one.
func (r *dateReader) readName(it item, names []string, letters int, field *int64, first int64) error {
	for i, name := range slices.Backward(names) {
		name = name[:min(letters, len(name))]
		if len(r.rest) >= len(name) && strings.EqualFold(r.rest[:len(name)], name) {
			r.rest = r.rest[len(name):]
			return set(it, field, first+int64(i))
		}
	}
	word, _, _ := strings.Cut(r.rest, " ")
	return invalidValue(word, it).WithDetail("The given value did not match any of the allowed values for this field.")
}

// readWeekday counts from 1 only after the check for a conflict, so that, as in PostgreSQL, a day is not named twice.
func (r *dateReader) readWeekday(it item, letters int) error {
	err := r.readName(it, weekdayNames, letters, &r.weekday, 0)
	r.weekday++
	return err
}

var groupedYear = regexp.MustCompile(`^\s*([+-]?\d{1,6}),\s*([+-]\d{1,2}|\d{1,3})`)

func (r *dateReader) readGroupedYear(it item) error {
	match := groupedYear.FindStringSubmatch(r.rest)
	if match == nil {
		return badInput(`invalid input string for "Y,YYY"`)
	}
	thousands, _ := strconv.ParseInt(match[1], 10, 64)
	years, _ := strconv.ParseInt(match[2], 10, 64)
	r.rest, r.yearWidth = r.rest[len(match[0]):], 4
	r.skipOrdinal(it)
	return set(it, &r.year, thousands*1000+years)
}

// readZoneSign takes back a minus that was skipped as a separator.
func (r *dateReader) readZoneSign() {
	sign, rest := cutAny(r.rest, "+", "-", " ")
	read := r.input[:len(r.input)-len(r.rest)]
	if r.zoneSign = 1; sign == "-" || sign == "" && r.surplus > 0 && strings.HasSuffix(read, "-") {
		r.zoneSign = -1
	}
	r.rest = rest
}
