package calendar

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// What can be wrong with input. explain turns them into a client's error.
var (
	errFormat       = errors.New("bad format")
	errField        = errors.New("field out of range")
	errMonthOrDay   = errors.New("month or day out of range")
	errDisplacement = errors.New("zone offset out of range")
)

func explain(err error, typeName, text string) error {
	switch {
	case errors.Is(err, errFormat):
		return sqlerr.New(sqlerr.InvalidDatetimeFormat, `invalid input syntax for type %s: "%s"`, typeName, text)
	case errors.Is(err, errField):
		return FieldOutOfRange(text)
	case errors.Is(err, errMonthOrDay):
		return FieldOutOfRange(text).WithHint(`Perhaps you need a different "datestyle" setting.`)
	case errors.Is(err, errDisplacement):
		return DisplacementOutOfRange(text)
	}
	return err
}

// FieldOutOfRange is the error for input with a part, such as a 13th month, that cannot be.
func FieldOutOfRange(text string) *sqlerr.Error {
	return sqlerr.New(sqlerr.DatetimeFieldOverflow, `date/time field value out of range: "%s"`, text)
}

// DisplacementOutOfRange is the error for input with a zone offset that cannot be.
func DisplacementOutOfRange(text string) *sqlerr.Error {
	return sqlerr.New(sqlerr.InvalidTimeZoneDisplacement, `time zone displacement out of range: "%s"`, text)
}

// A shape is what a token looks like, which leaves open what it means.
type shape byte

const (
	shapeNumber shape = iota // 19990108, 1.5, 1999.008
	shapeDate                // 1999-01-08, jan/8/99, america/new_york
	shapeClock               // 04:05:06.7
	shapeSigned              // -08:00, +3
	shapeWord                // monday, -infinity
)

// A token's text is in lower case.
type token struct {
	shape shape
	text  string
}

const (
	digits  = "0123456789"
	letters = "abcdefghijklmnopqrstuvwxyz"
	spaces  = " \t\n\v\f\r"

	maxTokens = 25
)

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c && c <= 'z' }

// peek returns the byte at i, or 0 past the end.
func peek(s string, i int) byte {
	if i < len(s) {
		return s[i]
	}
	return 0
}

// skip returns the first position from i on whose byte is not in set.
func skip(s string, i int, set string) int {
	for i < len(s) && strings.IndexByte(set, s[i]) >= 0 {
		i++
	}
	return i
}

// tokenize splits input. The tokens, with one more byte each, may take room bytes.
func tokenize(text string, room int) ([]token, error) {
	if strings.ContainsFunc(text, func(r rune) bool { return r > '~' }) {
		return nil, errFormat
	}
	tokens := make([]token, 0, 4)
	for s := strings.ToLower(text); s != ""; {
		var t token
		switch c := s[0]; {
		case isDigit(c):
			t, s = scanNumeric(s)
		case isLetter(c):
			t, s = scanWord(s)
		case c == '.':
			t, s = cutToken(shapeNumber, s, skip(s, 1, digits))
		case c == '+' || c == '-':
			if t, s = scanSigned(s); len(t.text) == 1 {
				return nil, errFormat
			}
		case c < ' ' && strings.IndexByte(spaces, c) < 0:
			return nil, errFormat
		default:
			s = s[1:]
			continue
		}
		if room -= len(t.text) + 1; room < 0 || len(tokens) == maxTokens {
			return nil, errFormat
		}
		tokens = append(tokens, t)
	}
	return tokens, nil
}

func cutToken(kind shape, s string, end int) (token, string) { return token{kind, s[:end]}, s[end:] }

func scanNumeric(s string) (token, string) {
	end := skip(s, 0, digits)
	switch separator := peek(s, end); separator {
	case ':':
		return cutToken(shapeClock, s, skip(s, end, digits+":."))
	case '-', '/', '.':
		if !isDigit(peek(s, end+1)) {
			return cutToken(shapeDate, s, skip(s, end, digits+letters+string(separator)))
		}
		end = skip(s, end+1, digits)
		if separator != '.' || peek(s, end) == '.' {
			return cutToken(shapeDate, s, skip(s, end, digits+string(separator)))
		}
	}
	return cutToken(shapeNumber, s, end)
}

func scanWord(s string) (token, string) {
	end := skip(s, 0, letters)
	next := peek(s, end)
	_, isKeyword := keywords[s[:end]]
	if next == '-' || next == '/' || next == '.' || (next == '+' || isDigit(next)) && !isKeyword {
		return cutToken(shapeDate, s, skip(s, end, digits+letters+"+-/_.:"))
	}
	return cutToken(shapeWord, s, end)
}

func scanSigned(s string) (token, string) {
	start := skip(s, 1, spaces)
	kind, set := shapeWord, letters
	if isDigit(peek(s, start)) {
		kind, set = shapeSigned, digits+":.-"
	}
	end := skip(s, start, set)
	return token{kind, s[:1] + s[start:end]}, s[end:]
}

// cutInt reads a signed integer of so many bits. Without digits it is 0 and takes nothing.
func cutInt(s string, bits int) (n int64, rest string, err error) {
	start := 0
	if c := peek(s, 0); c == '+' || c == '-' {
		start = 1
	}
	end := skip(s, start, digits)
	if end == start {
		return 0, s, nil
	}
	if n, err = strconv.ParseInt(s[:end], 10, bits); err != nil {
		return 0, s, errField
	}
	return n, s[end:], nil
}

// parseFraction reads nothing, or a point and any digits.
func parseFraction(s string) (float64, error) {
	if s == "" {
		return 0, nil
	}
	if s[0] != '.' || skip(s, 1, digits) != len(s) {
		return 0, errFormat
	}
	return strconv.ParseFloat("0"+s, 64)
}

func parseMicros(fraction string) (int64, error) {
	f, err := parseFraction(fraction)
	return int64(math.RoundToEven(f * 1e6)), err
}

// parseClock reads h:m, h:m:s.f or m:s.f, with hours of any size. With minutesFirst, two parts are always m:s.
func parseClock(s string, minutesFirst bool) (c Civil, err error) {
	if c.Hour, s, err = cutInt(s, 64); err != nil {
		return c, err
	}
	if peek(s, 0) != ':' {
		return c, errFormat
	}
	if c.Minute, s, err = cutInt(s[1:], 32); err != nil {
		return c, err
	}
	if peek(s, 0) == ':' {
		if c.Second, s, err = cutInt(s[1:], 32); err != nil {
			return c, err
		}
	} else if s != "" || minutesFirst {
		c.Hour, c.Minute, c.Second = 0, c.Hour, c.Minute
	}
	if c.Micro, err = parseMicros(s); err != nil {
		return c, err
	}
	if c.Hour < 0 || !within(c.Minute, 0, 59) || !within(c.Second, 0, 60) {
		return c, errField
	}
	return c, nil
}

// parseOffset reads ±h, ±hhmm, ±h:m or ±h:m:s as seconds east of Greenwich.
func parseOffset(text string) (int64, error) {
	if c := peek(text, 0); c != '+' && c != '-' {
		return 0, errFormat
	}
	var parts [3]int64
	rest, count := text, 0
	for ; count == 0 || count < len(parts) && peek(rest, 0) == ':'; count++ {
		var err error
		if parts[count], rest, err = cutInt(rest[1:], 32); err != nil {
			return 0, errDisplacement
		}
	}
	if count == 1 && rest == "" && len(text) > 3 {
		parts[0], parts[1] = parts[0]/100, parts[0]%100
	}
	switch {
	case !within(parts[0], 0, 15) || !within(parts[1], 0, 59) || !within(parts[2], 0, 59):
		return 0, errDisplacement
	case rest != "":
		return 0, errFormat
	}
	seconds := parts[0]*3600 + parts[1]*60 + parts[2]
	if text[0] == '-' {
		return -seconds, nil
	}
	return seconds, nil
}

// ResolveOffsetOrZone is ResolveZone, except that a signed number counts east of Greenwich, as in a timestamp.
func ResolveOffsetOrZone(name string) (Zone, error) {
	if isDigit(peek(name, 0)) {
		return Zone{}, sqlerr.New(sqlerr.InvalidParameterValue, `invalid input syntax for type numeric time zone: "%s"`, name).
			WithHint(`Numeric time zones must have "-" or "+" as first character.`)
	}
	offset, err := parseOffset(name)
	switch {
	case errors.Is(err, errDisplacement):
		return Zone{}, sqlerr.New(sqlerr.InvalidParameterValue, `numeric time zone "%s" out of range`, name)
	case err != nil:
		return ResolveZone(name)
	}
	return FixedZone(offset), nil
}
