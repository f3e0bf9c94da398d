package calendar

import (
	"strconv"
	"strings"
)

// readLabelled reads the number after a label, as in J2451187 or y2001m02d04.
func (r *reading) readLabelled(text string) (parts, error) {
	label := r.label
	r.label, r.isSpecial = NoUnit, false
	n, fraction, err := cutInt(text, 32)
	if err != nil {
		return 0, err
	}
	if fraction != "" && label != UnitJulian && label != unitClock && label != UnitSecond {
		return 0, errFormat
	}
	if label == UnitMonth && r.seen.all(hasMonth|hasHour) {
		label = UnitMinute
	}
	switch label {
	case UnitYear:
		r.Year = n
		return hasYear, nil
	case UnitMonth:
		r.Month = n
		return hasMonth, nil
	case UnitDay:
		r.Day = n
		return hasDay, nil
	case UnitHour:
		r.Hour = n
		return hasHour, nil
	case UnitMinute:
		r.Minute = n
		return hasMinute, nil
	case UnitSecond:
		if r.Second = n; fraction == "" {
			return hasSecond, nil
		}
		r.Micro, err = parseMicros(fraction)
		return hasSecond | hasFraction, err
	case UnitJulian:
		r.SetDate(n - JulianOffset)
		if r.julian = true; fraction == "" {
			return hasDate, nil
		}
		ofDay, err := parseFraction(fraction)
		r.SetClock(int64(ofDay * float64(Day)))
		return hasDate | hasClock, err
	case unitClock:
		return r.readRunTogether(text, r.seen|hasDate)
	}
	return 0, errFormat
}

func (r *reading) readDateNumber(text string) (parts, error) {
	point := strings.IndexByte(text, '.')
	switch {
	case point >= 0 && !r.seen.some(hasDate):
		return r.readDate(text)
	case point > 2, len(text) >= 6 && (!r.seen.some(hasDate) || !r.seen.some(hasClock)):
		return r.readRunTogether(text, r.seen)
	}
	return r.readNumber(text, r.seen, r.monthByName)
}

func (r *reading) readTimeNumber(i int) (parts, error) {
	text := r.tokens[i].text
	point := strings.IndexByte(text, '.')
	switch {
	case point >= 0 && r.startsWithDate(i):
		return r.readDate(text)
	case within(int64(point), 0, 2):
		return 0, errFormat
	}
	return r.readRunTogether(text, r.seen|hasDate)
}

// readDate reads a whole date whose parts have separators. A month's name is taken first, as it settles the others.
func (r *reading) readDate(text string) (parts, error) {
	known, monthByName := r.seen, false
	numbers := make([]string, 0, 3)
	for i := 0; i < len(text); i++ {
		for i < len(text) && !isDigit(text[i]) && !isLetter(text[i]) {
			i++
		}
		start := i
		if i = skip(text, start, digits); i > start {
			numbers = append(numbers, text[start:i])
			continue
		}
		i = skip(text, start, letters)
		k := keywords[text[start:i]]
		if k.role != roleMonth || known.some(hasMonth) {
			return 0, errFormat
		}
		r.Month, monthByName = k.value, true
		known |= hasMonth
	}
	for _, number := range numbers {
		given, err := r.readNumber(number, known, monthByName)
		if err != nil {
			return 0, err
		}
		if known.some(given) {
			return 0, errFormat
		}
		known |= given
	}
	if known&^(hasYearDay|hasZone) != hasDate {
		return 0, errFormat
	}
	return known &^ r.seen, nil
}

// readNumber reads the next part of a date, or a time once the date is whole.
func (r *reading) readNumber(text string, known parts, monthByName bool) (parts, error) {
	n, fraction, err := cutInt(text, 32)
	if err != nil {
		return 0, err
	}
	if fraction == text {
		return 0, errFormat
	}
	if fraction != "" {
		if r.Micro, err = parseMicros(fraction); err != nil {
			return 0, err
		}
	}
	likeYear := len(text) >= 3 || r.Order == "YMD"
	switch date := known & hasDate; {
	case date == hasDate:
		return r.readRunTogether(text, known)
	case date == hasYear|hasDay:
		return 0, errFormat
	case date == hasYear && len(text) == 3 && within(n, 1, 366):
		r.yearDay = n
		return hasYearDay | hasMonth | hasDay, nil
	case date == hasMonth|hasDay, likeYear && (date == 0 || date == hasMonth && monthByName):
		r.Year, r.twoDigitYear = n, len(text) <= 2
		return hasYear, nil
	case date == hasYear, date == hasDay, date == 0 && r.Order != "DMY":
		r.Month = n
		return hasMonth, nil
	case date == hasYear|hasMonth && monthByName && len(text) >= 3 && r.twoDigitYear:
		// The number that was taken for the year is the day, as in 08-Jan-1999 under YMD.
		r.Day, r.Year, r.twoDigitYear = r.Year, n, false
		return hasDay, nil
	}
	r.Day = n
	return hasDay, nil
}

// readRunTogether reads a date or a time with no separators: 19990108, 990108, 040506.7 or 0405.
func (r *reading) readRunTogether(text string, known parts) (parts, error) {
	number := func(s string) int64 {
		n, _ := strconv.ParseInt(s[:skip(s, 0, digits)], 10, 32) // at its limit when too large, which no type takes
		return n
	}
	if point := strings.IndexByte(text, '.'); point >= 0 {
		var err error
		if r.Micro, err = parseMicros(text[point:skip(text, point+1, digits)]); err != nil {
			return 0, err
		}
		text = text[:point]
	} else if n := len(text); n >= 6 && !known.all(hasDate) {
		r.Year, r.Month, r.Day = number(text[:n-4]), number(text[n-4:n-2]), number(text[n-2:])
		r.twoDigitYear = r.twoDigitYear || n == 6
		return hasDate, nil
	}
	if known.all(hasClock) || len(text) != 4 && len(text) != 6 {
		return 0, errFormat
	}
	r.Hour, r.Minute, r.Second = number(text[:2]), number(text[2:4]), number(text[4:])
	return hasClock, nil
}
