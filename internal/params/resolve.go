package params

import (
	"strconv"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/params/rules"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// An origin says who decided a value.
type origin string

// From the weakest to the strongest.
const (
	fromDefault  origin = "default"
	fromSystem   origin = "system"
	fromSync     origin = "sync"
	fromFeatures origin = "features"
	fromRule     origin = "rule"
)

// A setting is a value in force, and why.
type setting struct {
	value  string
	origin origin
	rule   string
}

// inEnvironment returns the value that holds wherever nothing narrower does.
func (p *Parameter) inEnvironment(r catalog.Reader) setting {
	if ruling := rulings.Get(r, environmentKey); ruling != nil {
		if text, given := ruling.Values[p.Name]; given {
			if value, err := p.parse(text); err == nil {
				return setting{value: value, origin: fromSync}
			}
		}
	}
	if set := systemValues.Get(r, p.Name); set != nil {
		return setting{value: set.Value, origin: fromSystem}
	}
	return setting{value: p.Default, origin: fromDefault}
}

// layers are what one object lays over the environment.
type layers struct {
	overrides map[string]ruled
	pins      map[string]string
}

func layersOf(r catalog.Reader, kind rules.Kind, objectID string) (l layers) {
	if kind == rules.Environment {
		return l
	}
	l.overrides = scopeOf(kind).of(r, objectID)
	if f := pins.Get(r, objectID); f != nil {
		l.pins = f.Values
	}
	return l
}

func (l layers) over(name string, environment setting) setting {
	if o, found := l.overrides[name]; found {
		return setting{o.Value, fromRule, o.Rule}
	}
	if value, found := l.pins[name]; found {
		return setting{value: value, origin: fromFeatures}
	}
	return environment
}

// on returns the value in force on an object of the parameter's scope.
func (p *Parameter) on(r catalog.Reader, objectID string) setting {
	return layersOf(r, p.Scope, objectID).over(p.Name, p.inEnvironment(r))
}

// Watched are the collections that the look-ups below read.
var Watched = []catalog.Declared{declarations, systemValues, rulings, pins, clusterScope.working, replicaScope.working}

// Value returns a parameter's value in the environment, for SHOW.
func Value(r catalog.Reader, name string) (value string, found bool) {
	p := find(r, name)
	if p == nil {
		return "", false
	}
	return p.inEnvironment(r).value, true
}

// CheckInterval returns source_check_interval on a cluster.
func CheckInterval(r catalog.Reader, clusterID string) time.Duration {
	return checkInterval.on(r, clusterID).duration()
}

// CheckTimeout returns source_check_timeout on a cluster.
func CheckTimeout(r catalog.Reader, clusterID string) time.Duration {
	return checkTimeout.on(r, clusterID).duration()
}

// CheckConcurrency returns source_check_concurrency on a replica.
func CheckConcurrency(r catalog.Reader, replicaID string) int {
	n, _ := strconv.Atoi(checkConcurrency.on(r, replicaID).value) // parsed before it was stored
	return n
}

func (s setting) duration() time.Duration {
	value, _ := types.Interval.Parse(formats, s.value) // parsed before it was stored
	d, _ := durationOf(value.Span())
	return d
}
