package calendar

import (
	"bytes"
	"strconv"
	"time"
)

// AppendDate writes a date in the session's style.
func AppendDate(dst []byte, s Settings, date int64) []byte {
	if InfiniteDate(date) {
		return appendInfinity(dst, date)
	}
	c := CivilDate(date)
	return appendEra(appendDay(dst, s, c), c)
}

// AppendTime writes a time of day.
func AppendTime(dst []byte, clock int64) []byte {
	var c Civil
	c.SetClock(clock)
	return appendClock(dst, c)
}

// StyleXSD is the style of timestamps in JSON. No session has it.
const StyleXSD = "XSD"

// AppendTimestamp writes a timestamp in the session's style, and with withZone in the session's zone.
func AppendTimestamp(dst []byte, s Settings, t int64, withZone bool) []byte {
	if Infinite(t) {
		return appendInfinity(dst, t)
	}
	var state ZoneState
	if withZone {
		state = StateAt(s.Zone, t)
	}
	c := CivilOf(t + state.Offset*Second)
	switch s.Style {
	case "Postgres":
		dst = appendSpelledOut(dst, s, c)
	case StyleXSD:
		dst = appendClock(append(appendDay(dst, s, c), 'T'), c)
	default:
		dst = appendClock(append(appendDay(dst, s, c), ' '), c)
	}
	switch {
	case !withZone:
	case s.Style == "ISO" || s.Style == StyleXSD:
		dst = appendOffset(dst, state.Offset, s.Style == StyleXSD)
	default:
		dst = append(append(dst, ' '), state.Abbreviation[:min(len(state.Abbreviation), significantLetters)]...)
	}
	return appendEra(dst, c)
}

func appendInfinity(dst []byte, sign int64) []byte {
	if sign < 0 {
		dst = append(dst, '-')
	}
	return append(dst, "infinity"...)
}

func appendDay(dst []byte, s Settings, c Civil) []byte {
	first, second, separator := c.Month, c.Day, byte('-')
	switch s.Style {
	case "SQL":
		separator = '/'
	case "German":
		separator = '.'
	case "Postgres":
	default:
		dst = append(appendPadded(dst, c.EraYear(), 4), '-')
		return appendPadded(append(appendPadded(dst, c.Month, 2), '-'), c.Day, 2)
	}
	if s.Order == "DMY" || s.Style == "German" {
		first, second = second, first
	}
	dst = append(appendPadded(dst, first, 2), separator)
	dst = append(appendPadded(dst, second, 2), separator)
	return appendPadded(dst, c.EraYear(), 4)
}

func appendSpelledOut(dst []byte, s Settings, c Civil) []byte {
	first, second := time.Month(c.Month).String()[:3], string(appendPadded(nil, c.Day, 2))
	if s.Order == "DMY" {
		first, second = second, first
	}
	for _, word := range []string{time.Weekday(Weekday(c.Date())).String()[:3], first, second} {
		dst = append(append(dst, word...), ' ')
	}
	return appendPadded(append(appendClock(dst, c), ' '), c.EraYear(), 4)
}

func appendEra(dst []byte, c Civil) []byte {
	if c.Year <= 0 {
		return append(dst, " BC"...)
	}
	return dst
}

// appendClock leaves out signs.
func appendClock(dst []byte, c Civil) []byte {
	dst = append(appendPadded(dst, abs(c.Hour), 2), ':')
	dst = append(appendPadded(dst, abs(c.Minute), 2), ':')
	return appendSeconds(dst, c, 2)
}

// appendSeconds leaves out the sign, and the fraction's trailing zeros.
func appendSeconds(dst []byte, c Civil, width int) []byte {
	if dst = appendPadded(dst, abs(c.Second), width); c.Micro == 0 {
		return dst
	}
	return bytes.TrimRight(appendPadded(append(dst, '.'), abs(c.Micro), 6), "0")
}

func appendOffset(dst []byte, offset int64, withMinutes bool) []byte {
	sign := byte('+')
	if offset < 0 {
		sign, offset = '-', -offset
	}
	dst = appendPadded(append(dst, sign), offset/3600, 2)
	if withMinutes || offset%3600 != 0 {
		dst = appendPadded(append(dst, ':'), offset/60%60, 2)
	}
	if offset%60 != 0 {
		dst = appendPadded(append(dst, ':'), offset%60, 2)
	}
	return dst
}

// appendPadded writes a number that is not negative, with zeros before it up to width.
func appendPadded(dst []byte, n int64, width int) []byte {
	for limit := int64(10); width > 1; width, limit = width-1, limit*10 {
		if n < limit {
			dst = append(dst, '0')
		}
	}
	return strconv.AppendInt(dst, n, 10)
}

func abs(n int64) int64 { return max(n, -n) }
