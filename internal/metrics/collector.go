package metrics

import (
	"context"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/plumbline-db/plumbline/internal/localsql"
	"github.com/plumbline-db/plumbline/internal/roles"
)

const scrapeTimeout = 30 * time.Second

// A gauge is a query with a column for each label, and one called value. A series for which it has no row is 0.
type gauge struct {
	name, help string
	labels     []label
	sql        string
}

// A label has all the values that it can take.
type label struct {
	name   string
	values []string
}

func (g *gauge) desc() *prometheus.Desc {
	names := make([]string, len(g.labels))
	for i, l := range g.labels {
		names[i] = l.name
	}
	return prometheus.NewDesc(prefix+g.name, g.help, names, nil)
}

// series lists every combination of the labels' values.
func (g *gauge) series() [][]string {
	all := [][]string{nil}
	for _, l := range g.labels {
		var longer [][]string
		for _, values := range all {
			for _, value := range l.values {
				longer = append(longer, append(slices.Clip(values), value))
			}
		}
		all = longer
	}
	return all
}

func (g *gauge) valueOf(series []string, rows []localsql.Row) float64 {
	for _, row := range rows {
		if slices.EqualFunc(g.labels, series, func(l label, value string) bool { return row[l.name] == value }) {
			return row.Float("value")
		}
	}
	return 0
}

// stateCollector reads all gauges from one snapshot.
type stateCollector struct{ sessions localsql.Opener }

func (stateCollector) Describe(descs chan<- *prometheus.Desc) {
	for _, g := range gauges {
		descs <- g.desc()
	}
}

func (c stateCollector) Collect(metrics chan<- prometheus.Metric) {
	if err := c.collect(metrics); err != nil {
		metrics <- prometheus.NewInvalidMetric(prometheus.NewInvalidDesc(err), err)
	}
}

func (c stateCollector) collect(metrics chan<- prometheus.Metric) error {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	reader, err := localsql.Begin(ctx, c.sessions, roles.FirstName) // every role may read what is counted
	if err != nil {
		return err
	}
	defer reader.Close()
	for _, g := range gauges {
		rows, err := reader.Query(ctx, g.sql)
		if err != nil {
			return err
		}
		desc := g.desc()
		for _, series := range g.series() {
			metrics <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, g.valueOf(series, rows), series...)
		}
	}
	return nil
}
