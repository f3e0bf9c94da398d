package console

import (
	"slices"
	"testing"
	"time"
)

func TestAChartHoldsEachCountUntilTheNext(t *testing.T) {
	start := time.Date(2026, 1, 2, 3, 0, 0, 0, time.UTC)
	c := newChart([]sample{{start, 0, 0}, {start.Add(time.Hour), 1000, 2000}, {start.Add(2 * time.Hour), 1000, 0}}, start.Add(4*time.Hour), bounded, requested)
	if c.Line != "M64 142H320V77H1088" || c.Other != "M64 142H320V12H576V142H1088" {
		t.Errorf("the lines are %s and %s", c.Line, c.Other)
	}
	if want := []tick{{142, "0"}, {109, "500"}, {77, "1,000"}, {44, "1,500"}, {12, "2,000"}}; !slices.Equal(c.CountTicks, want) {
		t.Errorf("the counts are %v", c.CountTicks)
	}
	if want := (tick{576, "05:00"}); c.TimeTicks[2] != want {
		t.Errorf("the times are %v", c.TimeTicks)
	}
	if flat := newChart([]sample{{at: start}}, start, bounded, requested); flat.Line != "M64 142H1088" {
		t.Errorf("one clean report gives %s", flat.Line)
	}
}
