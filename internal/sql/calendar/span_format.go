package calendar

import (
	"fmt"
	"strconv"
)

// AppendInterval writes an interval in an IntervalStyle.
func AppendInterval(dst []byte, style string, s Span) []byte {
	switch style {
	case "sql_standard":
		return appendStandardInterval(dst, s)
	case "iso_8601":
		return appendISOInterval(dst, s)
	case "postgres_verbose":
		return appendVerboseInterval(dst, s)
	}
	return appendPostgresInterval(dst, s)
}

var intervalWords = [...]string{"year", "mon", "day", "hour", "min"}

func appendCount(dst []byte, n int64, word string) []byte {
	dst = append(append(strconv.AppendInt(dst, n, 10), ' '), word...)
	if n != 1 {
		dst = append(dst, 's')
	}
	return dst
}

func appendPostgresInterval(dst []byte, s Span) []byte {
	c := s.Civil()
	var previous int64
	begin := func(n int64) {
		if previous != 0 {
			dst = append(dst, ' ')
		}
		if previous < 0 && n > 0 {
			dst = append(dst, '+')
		}
		previous = n
	}
	for i, n := range [...]int64{c.Year, c.Month, c.Day} {
		if n != 0 {
			begin(n)
			dst = appendCount(dst, n, intervalWords[i])
		}
	}
	if s.Micros == 0 && previous != 0 {
		return dst
	}
	if begin(s.Micros); s.Micros < 0 {
		dst = append(dst, '-')
	}
	return appendClock(dst, c)
}

// appendVerboseInterval says "ago" when the first part is negative, and turns every sign to match.
func appendVerboseInterval(dst []byte, s Span) []byte {
	if s == (Span{}) {
		return append(dst, "@ 0"...)
	}
	c := s.Civil()
	var sign int64
	signed := func(n int64) int64 {
		if sign == 0 {
			sign = n / abs(n)
		}
		return n * sign
	}
	dst = append(dst, '@')
	for i, n := range [...]int64{c.Year, c.Month, c.Day, c.Hour, c.Minute} {
		if n != 0 {
			dst = appendCount(append(dst, ' '), signed(n), intervalWords[i])
		}
	}
	if micros := s.Micros % Minute; micros != 0 {
		if dst = append(dst, ' '); signed(micros) < 0 {
			dst = append(dst, '-')
		}
		if dst = append(appendSeconds(dst, c, 1), " sec"...); abs(micros) != Second {
			dst = append(dst, 's')
		}
	}
	if sign < 0 {
		dst = append(dst, " ago"...)
	}
	return dst
}

func appendISOInterval(dst []byte, s Span) []byte {
	if s == (Span{}) {
		return append(dst, "PT0S"...)
	}
	c := s.Civil()
	dst = append(dst, 'P')
	for i, n := range [...]int64{c.Year, c.Month, c.Day, c.Hour, c.Minute} {
		if i == 3 && s.Micros != 0 {
			dst = append(dst, 'T')
		}
		if n != 0 {
			dst = append(strconv.AppendInt(dst, n, 10), "YMDHM"[i])
		}
	}
	if s.Micros%Minute == 0 {
		return dst
	}
	if s.Micros < 0 {
		dst = append(dst, '-')
	}
	return append(appendSeconds(dst, c, 1), 'S')
}

// appendStandardInterval signs every group of a value that the standard cannot express.
func appendStandardInterval(dst []byte, s Span) []byte {
	c := s.Civil()
	negative, positive := s.Months < 0 || s.Days < 0 || s.Micros < 0, s.Months > 0 || s.Days > 0 || s.Micros > 0
	sign := func(n int64) byte {
		if n < 0 {
			return '-'
		}
		return '+'
	}
	switch {
	case !negative && !positive:
		return append(dst, '0')
	case negative && positive, s.Months != 0 && (s.Days != 0 || s.Micros != 0):
		dst = fmt.Appendf(dst, "%c%d-%d %+d %c", sign(int64(s.Months)), abs(c.Year), abs(c.Month), c.Day, sign(s.Micros))
	default:
		if negative {
			dst = append(dst, '-')
		}
		if s.Months != 0 {
			return fmt.Appendf(dst, "%d-%d", abs(c.Year), abs(c.Month))
		}
		if s.Days != 0 {
			dst = fmt.Appendf(dst, "%d ", abs(c.Day))
		}
	}
	return appendSeconds(fmt.Appendf(dst, "%d:%02d:", abs(c.Hour), abs(c.Minute)), c, 2)
}
