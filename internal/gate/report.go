package gate

import "github.com/plumbline-db/plumbline/sources"

// A Report is what one run found. Scripts read its JSON form, so its names never change.
type Report struct {
	// Result and the counts are set by Judge.
	Result Result `json:"result"`
	// Failing counts the findings that reach the threshold, and Tolerated the others.
	Failing   int `json:"failing"`
	Tolerated int `json:"tolerated"`
	// Unchecked counts sources and topologies with a Failure.
	Unchecked int `json:"unchecked"`

	Sources    []*Source   `json:"sources"`
	Topologies []*Topology `json:"topologies"`
}

// A Source has either a Failure or the changes since its baseline.
type Source struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// IsNew says that it had no baseline before the check.
	IsNew   bool     `json:"new,omitempty"`
	Failure *Failure `json:"error,omitempty"`
	Changes []Change `json:"changes"`
}

// A Change is a row of mz_source_schema_changes.
type Change struct {
	Object   string `json:"object,omitempty"`
	Kind     string `json:"kind"`
	Column   string `json:"column_name,omitempty"`
	Old      string `json:"old_value,omitempty"`
	New      string `json:"new_value,omitempty"`
	Severity string `json:"severity"`
}

// A Topology has either a Failure or its offending objects, worst first.
type Topology struct {
	Name      string     `json:"name"`
	Type      string     `json:"type"`
	Failure   *Failure   `json:"error,omitempty"`
	Offenders []Offender `json:"violations"`
	Warnings  []Warning  `json:"warnings"`
}

// An Offender is a row of SHOW CONFORMANCE.
type Offender struct {
	Tenant  string `json:"tenant"`
	Object  string `json:"object"`
	Outlook string `json:"outlook"`
	Problem string `json:"problem"`
	Remedy  string `json:"remedy"`
}

// A Warning is a row of conformance.warnings.
type Warning struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
	// Idle marks a declared zone that applies to nothing: a slip in its name must not pass for conformance.
	Idle bool `json:"idle_declaration,omitempty"`
}

// A Failure says why something could not be checked.
type Failure struct {
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

// A Result is the outcome as a whole.
type Result string

// The results. Something that could not be checked outweighs any finding.
const (
	Clean     Result = "clean"
	Findings  Result = "findings"
	Unchecked Result = "unchecked"
)

// A Threshold says which findings fail a run.
type Threshold string

// The thresholds.
const (
	// Breaking is a breaking change, a violation that waiting will not mend, or a declared zone that applies to nothing.
	Breaking Threshold = "breaking"
	Any      Threshold = "any"
	// Nothing is for a run that accepts what it finds.
	Nothing Threshold = "nothing"
)

// Judge sets the result and the counts. Call it once.
func (r *Report) Judge(threshold Threshold) {
	count := func(serious bool) {
		if threshold == Any || threshold == Breaking && serious {
			r.Failing++
		} else {
			r.Tolerated++
		}
	}
	for _, s := range r.Sources {
		if s.Failure != nil {
			r.Unchecked++
		}
		for _, change := range s.Changes {
			count(change.Severity == string(sources.Breaking))
		}
	}
	for _, t := range r.Topologies {
		if t.Failure != nil {
			r.Unchecked++
		}
		for _, offender := range t.Offenders {
			count(offender.Outlook != "wait")
		}
		for _, warning := range t.Warnings {
			count(warning.Idle)
		}
	}
	switch {
	case r.Unchecked > 0:
		r.Result = Unchecked
	case r.Failing > 0:
		r.Result = Findings
	default:
		r.Result = Clean
	}
}
