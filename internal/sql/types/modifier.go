package types

import (
	"fmt"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

const (
	// modifierOffset is added to the modifiers of strings and numerics: once it was the size of their header.
	modifierOffset      = 4
	maxDeclaredLength   = 10485760
	maxNumericPrecision = 1000
	maxSecondsPrecision = 6

	allIntervalFields = 0x7FFF
	anyIntervalDigits = 0xFFFF
)

// intervalFieldNames is keyed by the parser's masks: month 2, year 4, day 8, hour 1024, minute 2048, second 4096.
var intervalFieldNames = map[int32]string{
	4: " year", 2: " month", 8: " day", 1024: " hour", 2048: " minute", 4096: " second",
	6: " year to month", 1032: " day to hour", 3080: " day to minute", 7176: " day to second",
	3072: " hour to minute", 7168: " hour to second", 6144: " minute to second", allIntervalFields: "",
}

func invalidModifier(format string, args ...any) (int32, error) {
	return NoModifier, sqlerr.New(sqlerr.InvalidParameterValue, format, args...)
}

// Modifier encodes the numbers written after the name of t, or of its element. Those of an interval are the parser's:
// a mask of fields, and perhaps a precision. A precision of seconds above 6 is lowered to 6.
func Modifier(t *Type, args []int32) (int32, error) {
	if len(args) == 0 {
		return NoModifier, nil
	}
	if t.Elem != nil && t.Elem.Array == t {
		t = t.Elem
	}
	switch t {
	case BPChar, Varchar:
		return lengthModifier(strings.TrimPrefix(t.Name, "bp"), args)
	case Numeric:
		return numericModifier(args)
	case Time, Timestamp, TimestampTZ:
		return secondsModifier(t, args)
	case Interval:
		return intervalModifier(args)
	}
	return NoModifier, sqlerr.New(sqlerr.SyntaxError, `type modifier is not allowed for type "%s"`, t.Name)
}

func lengthModifier(name string, args []int32) (int32, error) {
	switch {
	case len(args) != 1:
		return invalidModifier("invalid type modifier")
	case args[0] < 1:
		return invalidModifier("length for type %s must be at least 1", name)
	case args[0] > maxDeclaredLength:
		return invalidModifier("length for type %s cannot exceed %d", name, maxDeclaredLength)
	}
	return args[0] + modifierOffset, nil
}

func numericModifier(args []int32) (int32, error) {
	precision, scale := args[0], int32(0)
	if len(args) > 1 {
		scale = args[1]
	}
	switch {
	case len(args) > 2:
		return invalidModifier("invalid NUMERIC type modifier")
	case precision < 1 || precision > maxNumericPrecision:
		return invalidModifier("NUMERIC precision %d must be between 1 and %d", precision, maxNumericPrecision)
	case scale < -maxNumericPrecision || scale > maxNumericPrecision:
		return invalidModifier("NUMERIC scale %d must be between -%[2]d and %[2]d", scale, maxNumericPrecision)
	}
	return (precision<<16 | scale&0x7FF) + modifierOffset, nil
}

func secondsModifier(t *Type, args []int32) (int32, error) {
	switch {
	case len(args) != 1:
		return invalidModifier("invalid type modifier")
	case args[0] < 0:
		return invalidModifier("%s(%d) precision must not be negative", strings.ToUpper(t.Name), args[0])
	}
	return min(args[0], maxSecondsPrecision), nil
}

func intervalModifier(args []int32) (int32, error) {
	fields := args[0]
	if _, known := intervalFieldNames[fields]; !known || len(args) > 2 {
		return invalidModifier("invalid INTERVAL type modifier")
	}
	if len(args) == 2 {
		precision, err := secondsModifier(Interval, args[1:])
		return fields<<16 | precision, err
	}
	if fields == allIntervalFields {
		return NoModifier, nil
	}
	return fields<<16 | anyIntervalDigits, nil
}

// DeclaredLength decodes the modifier of a char or a varchar. It is negative when there is none.
func DeclaredLength(modifier int32) int { return int(modifier) - modifierOffset }

// DeclaredDigits decodes the modifier of a numeric. The precision is negative when there is none.
func DeclaredDigits(modifier int32) (precision, scale int) {
	packed := int(modifier) - modifierOffset
	return packed >> 16, (packed&0x7FF ^ 0x400) - 0x400
}

// Format returns a type's name with its modifier, such as character varying(10)[].
func Format(t *Type, modifier int32) string {
	if modifier < 0 {
		return t.SQLName
	}
	if t.Elem != nil && t.Elem.Array == t {
		return Format(t.Elem, modifier) + "[]"
	}
	switch t {
	case BPChar, Varchar:
		if length := DeclaredLength(modifier); length > 0 {
			return fmt.Sprintf("%s(%d)", t.SQLName, length)
		}
	case Numeric:
		if precision, scale := DeclaredDigits(modifier); precision >= 0 {
			return fmt.Sprintf("numeric(%d,%d)", precision, scale)
		}
	case Time, Timestamp, TimestampTZ:
		return strings.Replace(t.SQLName, " ", fmt.Sprintf("(%d) ", modifier), 1)
	case Interval:
		name := t.SQLName + intervalFieldNames[modifier>>16]
		if precision := modifier & anyIntervalDigits; precision != anyIntervalDigits {
			return fmt.Sprintf("%s(%d)", name, precision)
		}
		return name
	case Bool, Int2, Int4, Int8, Float4, Float8:
	default:
		return fmt.Sprintf("%s(%d)", t.SQLName, modifier)
	}
	return t.SQLName
}
