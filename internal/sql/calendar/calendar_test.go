package calendar

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func TestParseDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"5s": 5 * time.Second, "100ms": 100 * time.Millisecond, "1h 30m": 90 * time.Minute, "PT1M": time.Minute,
		"1 mon -1 day": 29 * 24 * time.Hour, "2 seconds ago": -2 * time.Second,
	} {
		if got, err := ParseDuration(text); err != nil || got != want {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
	for text, want := range map[string]sqlerr.Code{"soon": sqlerr.InvalidDatetimeFormat, "300 years": sqlerr.DatetimeFieldOverflow} {
		if _, err := ParseDuration(text); !sqlerr.Is(err, want) {
			t.Errorf("%q: got %v, want SQLSTATE %s", text, err, want)
		}
	}
}

func TestEveryListedZoneLoadsInAnyCase(t *testing.T) {
	for _, name := range ZoneNames() {
		if zone, found := FindZone(strings.ToUpper(name)); !found || zone.String() != name {
			t.Errorf("%s: got %v, %v", name, zone, found)
		}
	}
	for line := range strings.Lines(abbreviationList) {
		words := strings.Fields(line)
		if zone, err := ResolveZone(words[0]); err != nil || (zone.location != nil) != strings.Contains(words[1], "/") {
			t.Errorf("%s: got %v, %v", words[0], zone, err)
		}
	}
}

func TestZoneNameIsNeverAPath(t *testing.T) {
	for _, name := range []string{"Local", "localtime", "../zoneinfo/UTC", "/usr/share/zoneinfo/UTC", ""} {
		if _, err := SessionZone(name); !sqlerr.Is(err, sqlerr.InvalidParameterValue) {
			t.Errorf("%q: got %v, want a refusal", name, err)
		}
	}
}

func TestTimestampsSurviveTheirText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	zone, _ := FindZone("Europe/Lisbon")
	settings := Settings{Zone: zone, Style: "ISO", Order: "MDY"}
	for range 5000 {
		want := firstTimestamp + random.Int64N(endTimestamp>>random.IntN(8))
		text := string(AppendTimestamp(nil, settings, want, true))
		if got, err := ParseTimestamp(settings, text, true); err != nil || got != want {
			t.Fatalf("%s: got %d, %v; want %d", text, got, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"1999-01-08 04:05:06.7 MSK", "J2451187.5 t0405-08", "1-2 -3 4:05:06 ago", "P1Y2M3DT4:5:6", "a1b,J1,2/3"} {
		f.Add(seed)
	}
	settings := Settings{Zone: time.UTC, Style: "ISO", Order: "MDY", Now: time.Now()}
	f.Fuzz(func(t *testing.T, text string) {
		date, dateErr := ParseDate(settings, text)
		clock, timeErr := ParseTime(settings, text)
		stamp, stampErr := ParseTimestamp(settings, text, true)
		_, spanErr := ParseInterval(text, -1, "sql_standard")
		for _, err := range []error{dateErr, timeErr, stampErr, spanErr} {
			if err != nil && sqlerr.From(err).Code == sqlerr.InternalError {
				t.Errorf("an error with no SQLSTATE: %v", err)
			}
		}
		if !ValidDate(date) && !InfiniteDate(date) || !within(clock, 0, Day) || !ValidTimestamp(stamp) && !Infinite(stamp) {
			t.Errorf("out of range: %d, %d, %d", date, clock, stamp)
		}
	})
}
