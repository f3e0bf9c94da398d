package calendar

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	posixName   = `(<[^>]*>|[^<0-9,+-][^0-9,+-]*)`
	posixOffset = `([+-]?\d+(?::\d+){0,2})`
	posixChange = `,(?:J\d{1,3}|\d{1,3}|M(?:0?[1-9]|1[0-2])\.[1-5]\.[0-6])(?:/[+-]?\d{1,3}(?::[0-5]?\d){0,2})?`

	maxZoneName = 255

	// beforeRules is the abbreviation that a POSIX zone with daylight saving shows before 1970, where package time
	// misapplies rules. Such an instant is looked up whole Gregorian cycles later.
	beforeRules    = "before rules"
	gregorianCycle = 146097 * 86400
)

var posixRule = regexp.MustCompile(
	`^` + posixName + `?` + posixOffset + `(?:` + posixName + posixOffset + `?(` + posixChange + posixChange + `)?)?$`)

// posixZone makes the zone of a POSIX rule. Daylight saving without dates follows those of the United States.
func posixZone(rule string) (*time.Location, bool) {
	if len(rule) > maxZoneName {
		return nil, false
	}
	parts := posixRule.FindStringSubmatch(rule)
	if parts == nil {
		return nil, false
	}
	standard, summer := strings.Trim(parts[1], "<>"), strings.Trim(parts[3], "<>")
	west, ok := posixSeconds(parts[2])
	if _, summerOK := posixSeconds(parts[4]); !ok || !summerOK {
		return nil, false
	}
	data := zoneFile(standard, -west, "")
	if summer != "" {
		data = zoneFile(beforeRules, -west, fmt.Sprintf("<%s>%s<%s>%s%s", standard, parts[2], summer, parts[4], parts[5]))
	}
	zone, err := time.LoadLocationFromTZData(rule, data)
	return zone, err == nil
}

func posixSeconds(offset string) (seconds int64, ok bool) {
	if offset == "" {
		return 0, true
	}
	units, limits := [...]int64{3600, 60, 1}, [...]int64{167, 59, 60}
	for i, part := range strings.Split(strings.TrimLeft(offset, "+-"), ":") {
		n, err := strconv.ParseInt(part, 10, 64)
		if err != nil || n > limits[i] {
			return 0, false
		}
		seconds += n * units[i]
	}
	if offset[0] == '-' {
		seconds = -seconds
	}
	return seconds, true
}

// zoneFile writes a zone in the TZif format (RFC 8536), the only way to give package time a rule. The zone has one
// state, and from 1970 on follows the rule if there is one.
func zoneFile(abbreviation string, offset int64, rule string) []byte {
	header := func(dst []byte, transitions, states, letters int) []byte {
		dst = append(append(dst, "TZif2"...), make([]byte, 15)...)
		for _, count := range []int{0, 0, 0, transitions, states, letters} {
			dst = binary.BigEndian.AppendUint32(dst, uint32(count))
		}
		return dst
	}
	transitions := min(len(rule), 1)
	data := header(header(nil, 0, 0, 0), transitions, 1, len(abbreviation)+1)
	data = append(data, make([]byte, 9*transitions)...)
	data = append(binary.BigEndian.AppendUint32(data, uint32(offset)), 0, 0)
	return fmt.Appendf(data, "%s\x00\n%s\n", abbreviation, rule)
}
