// Package metrics serves Prometheus metrics. Labels come from fixed lists and never name a user's object, so the number
// of series does not depend on what is declared.
package metrics

import (
	"log/slog"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/plumbline-db/plumbline/internal/buildinfo"
	"github.com/plumbline-db/plumbline/internal/httpauth"
	"github.com/plumbline-db/plumbline/internal/session"
)

const (
	prefix = "plumbline_"
	// maxScrapes is how many run at once. Others get 503.
	maxScrapes = 8
)

// Handler serves the metrics. A scrape whose queries fail is an error, never a set of zeros.
func Handler(sessions *session.Handler, guard *httpauth.Guard, log *slog.Logger) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		stateCollector{sessions},
		gaugeFunc("build_info", "1, with the version as a label.", prometheus.Labels{"version": buildinfo.Version}, func() float64 { return 1 }),
	)
	registry.MustRegister(queryMetrics(sessions.Stats)...)
	registry.MustRegister(loginMetrics(guard.Stats)...)
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelError), MaxRequestsInFlight: maxScrapes,
	})
}

func queryMetrics(stats func() session.Stats) []prometheus.Collector {
	return []prometheus.Collector{
		gaugeFunc("sessions", "Open SQL connections.", nil, func() float64 { return float64(stats().Sessions) }),
		gaugeFunc("statement_memory_bytes", "Memory counted against --max-total-memory.", nil, func() float64 { return float64(stats().Memory) }),
		counterFunc("statements_total", "Statements that SQL clients have started.", nil, func() float64 { return float64(stats().Statements) }),
		counterFunc("statement_errors_total", "Errors sent to SQL clients, also for statements that never started.", nil,
			func() float64 { return float64(stats().Failures) }),
		counterFunc("statement_seconds_total", "Time spent answering SQL clients.", nil, func() float64 { return stats().Busy.Seconds() }),
	}
}

func loginMetrics(stats func() httpauth.Stats) []prometheus.Collector {
	logins := func(result string, count func() int64) prometheus.Collector {
		return counterFunc("http_logins_total", "HTTP requests whose password was not remembered, by result.",
			prometheus.Labels{"result": result}, func() float64 { return float64(count()) })
	}
	return []prometheus.Collector{
		logins("accepted", func() int64 { return stats().Accepted }),
		logins("refused", func() int64 { return stats().Refused }),
		logins("throttled", func() int64 { return stats().Throttled }),
	}
}

func gaugeFunc(name, help string, labels prometheus.Labels, value func() float64) prometheus.Collector {
	return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: prefix + name, Help: help, ConstLabels: labels}, value)
}

func counterFunc(name, help string, labels prometheus.Labels, value func() float64) prometheus.Collector {
	return prometheus.NewCounterFunc(prometheus.CounterOpts{Name: prefix + name, Help: help, ConstLabels: labels}, value)
}
