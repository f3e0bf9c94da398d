package console

import (
	"slices"
	"testing"
	"time"
)

func TestAChartHoldsEachCountUntilTheNext(t *testing.T) {
	start := time.Date(2026, 1, 2, 3, 0, 0, 0, time.UTC)
	c := newChart([]sample{{start, 0, 0}, {start.Add(time.Hour), 1000, 2000}, {start.Add(2 * time.Hour), 1000, 0}}, start.Add(4*time.Hour), bounded, requested)
	if c.Line != "M0 1000H250V500H1000" || c.Other != "M0 1000H250V0H500V1000H1000" {
		t.Errorf("the lines are %s and %s", c.Line, c.Other)
	}
	if want := []tick{{"100%", "0"}, {"75%", "500"}, {"50%", "1,000"}, {"25%", "1,500"}, {"0%", "2,000"}}; !slices.Equal(c.CountTicks, want) {
		t.Errorf("the counts are %v", c.CountTicks)
	}
	if want := (tick{"50%", "05:00"}); c.TimeTicks[2] != want {
		t.Errorf("the times are %v", c.TimeTicks)
	}
	if flat := newChart([]sample{{at: start}}, start, bounded, requested); flat.Line != "M0 1000H1000" {
		t.Errorf("one clean report gives %s", flat.Line)
	}
}
