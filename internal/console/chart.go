package console

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// plotSize is the width and the height of the viewBox that parts.html stretches over the page's own width.
const plotSize = 1000

// A chart draws counts that hold from one report to the next, and the last one until now.
type chart struct {
	// Summary says in words what the chart shows.
	Summary string
	// Line and Area are SVG paths of the chosen variant, and Other is the line of the other one.
	Line, Area, Other     string
	Variant, OtherName    string
	CountTicks, TimeTicks []tick
}

// A tick is At a percentage of the plot, from its left or its top.
type tick struct{ At, Label string }

func percent(position int) string { return fmt.Sprintf("%g%%", float64(100*position)/plotSize) }

type sample struct {
	at            time.Time
	chosen, other int
}

// newChart takes at least one sample, oldest first.
func newChart(samples []sample, now time.Time, variant, other string) *chart {
	start, latest := samples[0].at, samples[len(samples)-1]
	span := max(now.Sub(start), latest.at.Sub(start), time.Second)
	var peak, highest int
	for _, s := range samples {
		peak, highest = max(peak, s.chosen), max(highest, s.chosen, s.other)
	}
	step := roundStep(highest)
	top := step * max(1, (highest+step-1)/step)
	x := func(at time.Time) int { return scale(float64(at.Sub(start))/float64(span), 0, plotSize) }
	y := func(count int) int { return scale(float64(count)/float64(top), plotSize, 0) }
	path := func(count func(sample) int) string {
		var d strings.Builder
		fmt.Fprintf(&d, "M0 %d", y(count(samples[0])))
		for i, s := range samples[1:] {
			if count(s) != count(samples[i]) {
				fmt.Fprintf(&d, "H%dV%d", x(s.at), y(count(s)))
			}
		}
		return fmt.Sprintf("%sH%d", &d, plotSize)
	}

	c := &chart{
		Variant: variant, OtherName: other,
		Line: path(func(s sample) int { return s.chosen }), Other: path(func(s sample) int { return s.other }),
		Summary: fmt.Sprintf("%s in the latest report, and at most %s over %s.",
			counted(latest.chosen, "violating range", "violating ranges"), number(peak), counted(len(samples), "report", "reports")),
	}
	c.Area = fmt.Sprintf("%sV%dH0Z", c.Line, plotSize)
	for count := 0; count <= top; count += step {
		c.CountTicks = append(c.CountTicks, tick{percent(y(count)), number(count).String()})
	}
	const timeSteps = 4
	for i := range time.Duration(timeSteps + 1) {
		at := start.Add(span / timeSteps * i)
		c.TimeTicks = append(c.TimeTicks, tick{percent(x(at)), at.Format(timeLayout(span))})
	}
	return c
}

func scale(fraction float64, from, to int) int {
	return from + int(math.Round(fraction*float64(to-from)))
}

// roundStep returns the least of 1, 2, 5, 10, 20 and so on that reaches highest in four steps.
func roundStep(highest int) int {
	for power := 1; ; power *= 10 {
		for _, digit := range []int{1, 2, 5} {
			if 4*digit*power >= highest {
				return digit * power
			}
		}
	}
}

func timeLayout(span time.Duration) string {
	switch {
	case span < time.Hour:
		return time.TimeOnly
	case span < 24*time.Hour:
		return "15:04"
	}
	return "2 Jan 15:04"
}
