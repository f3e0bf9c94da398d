// Package params keeps typed parameters and decides their values for the environment, each cluster and each replica.
//
// What people and the source of rules have said is durable. The overrides that follow from it are durable too: each
// transaction that changes an input ends by reconciling them, so a snapshot never shows one without the other.
package params

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/internal/params/rules"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A Parameter is a declaration. Every stored value of it is in the one spelling that parse gives, so text compares.
type Parameter struct {
	Name        string     `json:"name"`
	Type        string     `json:"type"`
	Default     string     `json:"default"`
	Scope       rules.Kind `json:"scope"`
	Description string     `json:"description,omitempty"`

	// least and most bound a built-in parameter.
	least, most string
}

// The types of parameters, by their SQL names.
var typesByName = map[string]*types.Type{
	types.Bool.SQLName: types.Bool, types.Int8.SQLName: types.Int8, types.Float8.SQLName: types.Float8,
	types.Interval.SQLName: types.Interval, types.Text.SQLName: types.Text,
}

var (
	checkConcurrency = &Parameter{
		Name: "source_check_concurrency", Type: "bigint", Scope: rules.Replica, Default: "16", least: "1", most: "10000",
		Description: "How many schema checks a replica runs at once.",
	}
	checkInterval = &Parameter{
		Name: "source_check_interval", Type: "interval", Scope: rules.Cluster, Default: "00:00:10", least: "10ms", most: "365 days",
		Description: "How often a cluster's sources are checked, unless a source has its own CHECK INTERVAL.",
	}
	checkTimeout = &Parameter{
		Name: "source_check_timeout", Type: "interval", Scope: rules.Cluster, Default: "00:00:30", least: "10ms", most: "1 day",
		Description: "How long one schema check may take before it counts as failed.",
	}
	builtins = []*Parameter{checkConcurrency, checkInterval, checkTimeout}
)

func (p *Parameter) builtin() bool { return slices.Contains(builtins, p) }

// find returns the parameter with that name, or nil.
func find(r catalog.Reader, name string) *Parameter {
	for _, p := range builtins {
		if p.Name == name {
			return p
		}
	}
	return declarations.Get(r, name)
}

func named(r catalog.Reader, name string) (*Parameter, error) {
	if p := find(r, name); p != nil {
		return p, nil
	}
	return nil, objects.Missing("parameter", name).WithHint("SHOW PARAMETERS lists them, and CREATE PARAMETER adds one.")
}

// all returns every parameter, by name.
func all(r catalog.Reader) []*Parameter {
	parameters := slices.Concat(builtins, declarations.All(r))
	slices.SortFunc(parameters, func(a, b *Parameter) int { return strings.Compare(a.Name, b.Name) })
	return parameters
}

// formats is how values are read and spelled, whatever a session has set.
var formats = types.DefaultEnv()

// parse returns the one spelling of the value that text stands for.
func (p *Parameter) parse(text string) (string, error) {
	t := typesByName[p.Type]
	value, err := t.Parse(formats, text)
	if err != nil {
		return "", p.invalid(text, "a valid "+p.Type)
	}
	if p.least != "" && (p.compare(value, p.least) < 0 || p.compare(value, p.most) > 0) {
		return "", p.invalid(text, "between "+p.least+" and "+p.most)
	}
	switch t {
	case types.Bool:
		return strconv.FormatBool(value.Bool()), nil
	case types.Float8:
		if math.IsNaN(value.Float()) || math.IsInf(value.Float(), 0) { // JSON could not carry it
			return "", p.invalid(text, "finite")
		}
		value = types.NewFloat(value.Float() + 0) // -0 is 0
	case types.Interval:
		duration, fits := durationOf(value.Span())
		if !fits {
			return "", p.invalid(text, "shorter than 200 years")
		}
		value = types.NewDuration(duration)
	}
	return string(t.AppendText(formats, nil, value)), nil
}

func (p *Parameter) compare(value types.Value, bound string) int {
	t := typesByName[p.Type]
	limit, _ := t.Parse(formats, bound)
	return t.Order.Compare(value, limit)
}

func (p *Parameter) invalid(text, wanted string) error {
	return sqlerr.New(sqlerr.InvalidParameterValue, `invalid value "%s" for parameter "%s": it must be %s`, text, p.Name, wanted)
}

// durationOf counts a month as 30 days, as PostgreSQL does when it compares intervals.
func durationOf(s types.Span) (d time.Duration, fits bool) {
	const day, longest = 24 * time.Hour, 200 * 365 * 24 * time.Hour
	days := int64(s.Months)*30 + int64(s.Days)
	if math.Abs(float64(days))*float64(day)+math.Abs(float64(s.Micros))*1e3 >= float64(longest) {
		return 0, false
	}
	return time.Duration(days)*day + time.Duration(s.Micros)*time.Microsecond, true
}
