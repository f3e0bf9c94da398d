package datejsontest

import (
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

func list(s string) []string { return strings.Split(strings.NewReplacer("\n\t", "").Replace(s), "|") }

var (
	dates = list(`1999-01-08|2000-02-29|2001-02-29|January 8, 1999|1/8/1999|18/1/99|01/02/03|19990108|990108|1999.008|J2451187|J2451187.5|
	99-Jan-08|08-Jan-1999|Jan-08-99|99 Jan 08|08 Jan 1999|99-08-Jan|1999 08 01|01 08 99|Feb 16 0097 BC|4714-11-24 BC|4714-11-23 BC|
	294276-12-31|294277-01-01|5874897-12-31|5874898-01-01|2021-03-14|2021-11-07|2014-10-26|2011-03-27|1883-11-18|1960-10-30|Mon Feb 10 1997|
	y2001m02d04|0001-01-01|0001-12-31 BC|0000-01-01|2005-01-01|2008-12-29|27.12.2001|2100-03-31|1997.041|epoch|infinity|-infinity`)
	clocks = list(`04:05|04:05:06.789|040506|0405|T040506|t04:05:06|040506.25-08|02:30|01:30:00|12:00 am|12:01 PM|13:00 pm|24:00:00|24:00:00.01|
	23:59:60|23:59:59.9999999|25:00|10:61|h04mm05s06.5|allballs|5:6.7|00:00|17:32:01.5`)
	zones = list(`PST|pdt|MSK|Z|utc|+03|-0800|-08:00:15|+16|America/New_York|europe/PRAGUE|Mars/Base|EST5EDT|GMT+8|UTC-2:30|MET DST|
	Japan|CLT|VET|LHDT|Etc/GMT+3|foo|BC|at|on|+5.5`)
	spans = list(`0|1 day|-1 day|1 mon|-13 mons|1.5 weeks|1 year 2 mons 3 days 04:05:06.699999|-1 days +02:03|1-2|-1-2 +3 -4:05:06|3 4:05:06|
	@ 14 seconds ago|25 hours|-00:00:00.000001|15 minutes|1 mon -1 hour|P1Y2M3DT4H5M6.7S|P0001-02-03T04:05:06|P00010203T040506|PT-0.1S|P1.5W|
	P1.5|PT1:2|P2Y-3|P1e2D|1.75 months|0.7 decades|2 centuries 1 millennium|4 ms 5.5 us|100000 days|1:02.5|-35 days|- 1 min 1 sec|41 mon 12 days 360:00`)
	hugeSpans = list(`2147483647 days|2147483648 days|-2147483648 months|178956971 years|9223372036854775807 us|-9223372036854775808 us|
	2562047788:00:54.775807|2562047789 hours|ago|1 qtr|day|5|.|1.|PT2562047788H54.775807S|P2147483648D|0.1 second`)
	units = list(`microseconds|milliseconds|second|MINUTE|hour|day|week|month|quarter|year|decade|century|millennium|dow|isodow|doy|isoyear|julian|
	epoch|timezone|timezone_h|timezone_minute|fortnight|now|mm|ago`)
	dateTemplate = list(`YYYY|YYY|YY|Y|Y,YYY|IYYY|IY|I|CC|MM|Month|MON|mon|RM|rm|DD|DDD|IDDD|D|ID|Day|DY|W|WW|IW|Q|J|HH|HH12|HH24|MI|SS|SSSS|MS|US|
	FF1|FF3|ff5|AM|p.m.|BC|a.d.|TZ|tz|TZH|TZM|OF|YYYY|MM|DD|FX`)
	numberTemplate = list(`9|9|99|999|9999|0|00|09|.|D|.99|.00|,|G|S|MI|PL|SG|PR|FM|FM|L|TH|th|V9|RN|rn|EEEE| |"x\"y"|B`)
	numbers        = list(`0|1|-1|2|12|-485|3999|0.5|-0.05|0.001|12.345|-34338492.215397047|99.995|1234567|100|7.70|1e-7`)
	jsonScalars    = list(`null|true|false|0|1|1.0|-0.50|1e2|12.5E-3|70000|"a"|"b"|"aa"|""|"1"|"\u00e9\n\/"|"\ud83d\ude04"|"é"`)
	jsonJunk       = list(`|,|:|]|}|[|{|"|01|1.|-|.1|1e|tru|nulls|"\u0000"|"\ud83d"|"\ude04"|"\u12"|"\v"|'a'|1e1000000| `)
)

func (j *judge) join(count int, separator func() string, part func() string) string {
	text := part()
	for range count - 1 {
		text += separator() + part()
	}
	return text
}

func (j *judge) from(choices ...string) func() string {
	return func() string { return j.pick(choices...) }
}

func (j *judge) timestamp() string {
	return j.pick(dates...) + j.pick("", " "+j.pick(clocks...), " "+j.pick(clocks...)) + j.pick("", "", " "+j.pick(zones...))
}

func (j *judge) json(depth int) string {
	count := 1 + j.IntN(3)
	switch j.IntN(2 + 2*depth) {
	case 0, 1:
		return j.pick(j.pick(jsonScalars...), j.pick(jsonScalars...), j.pick(jsonScalars...), j.pick("[]", "{ }"))
	case 2, 4:
		return "[" + j.join(count, j.from(",", " , "), func() string { return j.json(depth - 1) }) + "]"
	}
	return " {" + j.join(count, j.from(",", ",\n"), func() string { return j.pick(`"a"`, `"b"`, `"aa"`, `"1"`) + ": " + j.json(depth-1) }) + "}"
}

// wild returns input that is often not valid.
func (j *judge) wild(t *types.Type) string {
	switch {
	case t == types.Interval:
		return j.join(1+j.IntN(2), j.from(" "), j.from(slices.Concat(spans, hugeSpans)...))
	case t == types.JSON || t == types.JSONB:
		text := []rune(j.json(2))
		at := j.IntN(len(text) + 1)
		return string(text[:at]) + j.pick("", j.pick(jsonJunk...)) + string(text[at:])
	case j.IntN(3) == 0:
		return j.join(1+j.IntN(3), j.from(" ", " ", "", "-"), j.from(slices.Concat(dates, clocks, zones)...))
	case t == types.Time:
		return j.pick("", j.pick(dates...)+" ") + j.pick(clocks...) + j.pick("", " "+j.pick(zones...))
	}
	return j.timestamp()
}

// sample returns a likely argument of a function.
func (j *judge) sample(f *fn.Function, position int) string {
	switch f.Args[position].Type {
	case types.Date:
		return j.pick(dates...)
	case types.Time:
		return j.pick(clocks...)
	case types.Timestamp, types.TimestampTZ:
		return j.timestamp()
	case types.Interval:
		return j.pick(spans...)
	case types.JSON, types.JSONB:
		return j.json(j.IntN(3))
	case types.Bool:
		return j.pick("t", "f")
	case types.Int4:
		return j.pick("0", "1", "2", "-1", "3", "6", "12", "-2", "30", "2020")
	case types.Text.Array:
		return "{" + j.pick("", "{a,b},{1,NULL}", j.join(1+j.IntN(3), j.from(","), j.from("a", "b", "0", "1", "-1", "5", "-7", "NULL")), "a", "0") + "}"
	case types.Text:
		return j.sampleText(f.Name, position)
	}
	return j.pick(numbers...)
}

func (j *judge) sampleText(function string, position int) string {
	switch {
	case strings.HasPrefix(function, "json"):
		return j.pick("a", "b", "aa", "1", "", "delete_key", "use_json_null", "return_target", "raise_exception")
	case function == "timezone" || position > 0:
		return j.pick(zones...)
	}
	return j.pick(units...)
}
