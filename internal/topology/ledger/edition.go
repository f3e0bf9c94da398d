package ledger

import (
	"slices"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
	"github.com/plumbline-db/plumbline/internal/placement/report"
	"github.com/plumbline-db/plumbline/internal/placement/verdict"
)

// KeptReports is how many reports' counts are kept for each topology.
const KeptReports = 1000

// An Edition is a topology's latest report, with what earlier ones add to it. It is one record, so everything that is
// read from it changes together.
type Edition struct {
	TopologyID, Topology string
	ReportID             int64
	*report.Report
	// FirstSeen has, for each of the report's verdicts, the Unix microseconds since which it has held.
	FirstSeen []int64
	// ViolatingSince has, for each of the report's objects, when it stopped being ok; it is zero for one that is ok.
	ViolatingSince []time.Time
}

// A Summary is what is kept of every report.
type Summary struct {
	TopologyID   string    `json:"topology_id"`
	ReportID     int64     `json:"report_id"`
	ObservedAt   time.Time `json:"observed_at"`
	ReconciledAt time.Time `json:"reconciled_at,omitzero"`
	ComputedAt   time.Time `json:"computed_at"`
	Stores       int       `json:"stores"`
	Ranges       int       `json:"ranges"`
	Objects      int       `json:"objects"`
	Violations   int       `json:"violations"`
	Warnings     int       `json:"warnings"`
	// ViolatingRanges and ViolatingObjects are by variant. RangesByKind is of the bounded variant. All leave out zeros.
	ViolatingRanges  map[string]int `json:"violating_ranges,omitempty"`
	ViolatingObjects map[string]int `json:"violating_objects,omitempty"`
	RangesByKind     map[string]int `json:"ranges_by_kind,omitempty"`
}

// A Draft is a report that is ready to be published. Making it takes time and publishing it does not, so that other
// writers are not held up. Nothing else may write the topology's records in between.
type Draft struct {
	edition      Edition
	declarations *Declarations
	// settled says that pending names were completed, so that the declarations must be saved.
	settled bool
	now     time.Time
	// offenders are the records that changed, and cleared are the names of those to delete.
	offenders []*Offender
	cleared   []Name
	entries   []*Entry
}

// Now is the present, as precise as SQL shows it.
func Now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }

// NewDraft judges a system. earlier are the topology's stored offenders.
func NewDraft(sys *observed.System, declarations *Declarations, earlier []*Offender, now time.Time) *Draft {
	pending := len(declarations.Pending)
	unsettled := declarations.settle(sys)
	r := report.Make(sys, declarations.Declared)
	r.Warnings = append(r.Warnings, unsettled...)
	d := &Draft{
		edition:      Edition{Report: r, FirstSeen: make([]int64, len(r.Verdicts)), ViolatingSince: make([]time.Time, len(r.Objects))},
		declarations: declarations, settled: len(declarations.Pending) < pending, now: now,
	}
	before := make(map[conformance.Name]*Offender, len(earlier))
	for _, offender := range earlier {
		before[conformance.Name(offender.Name)] = offender
	}
	var dater dater
	for i, o := range r.Objects {
		d.follow(i, before[o.Name], &dater)
		delete(before, o.Name)
	}
	for _, offender := range earlier {
		if before[conformance.Name(offender.Name)] != nil {
			d.cleared = append(d.cleared, offender.Name)
			d.entries = append(d.entries, &Entry{Name: offender.Name, Before: offender.Outlooks, Detail: "the object no longer exists"})
		}
	}
	return d
}

// follow compares an object with its record, which is nil if it was ok or unknown to the last report.
func (d *Draft) follow(i int, before *Offender, dater *dater) {
	r, o := d.edition.Report, d.edition.Objects[i]
	if before == nil && o.Outlook() == verdict.OK {
		return
	}
	if before == nil {
		before = &Offender{Outlooks: Outlooks{Requested: verdict.OK.String(), Bounded: verdict.OK.String()}, Since: d.now}
	}
	after := &Offender{
		Name: Name(o.Name), Since: before.Since,
		Outlooks:  Outlooks{Requested: o.Outlooks[verdict.Requested].String(), Bounded: o.Outlooks[verdict.Bounded].String()},
		Sightings: dater.date(r, o, before.Sightings, d.now, d.edition.FirstSeen),
	}
	if after.Outlooks != before.Outlooks {
		problem := r.Advise(o, verdict.Requested, verdict.Bounded).Problem
		d.entries = append(d.entries, &Entry{Name: after.Name, Before: before.Outlooks, After: after.Outlooks, Detail: problem})
	}
	if o.Outlook() == verdict.OK {
		d.cleared = append(d.cleared, after.Name)
		return
	}
	d.edition.ViolatingSince[i] = after.Since
	if after.Outlooks != before.Outlooks || !slices.EqualFunc(after.Sightings, before.Sightings, Sighting.equal) {
		d.offenders = append(d.offenders, after)
	}
}

// Publish makes the draft the topology's edition.
func (d *Draft) Publish(tx *catalog.Txn, t *Topology) {
	state := StateOf(tx, t.ID)
	state.LastReport++
	if d.settled {
		d.declarations.Save(tx, t.ID)
	}
	for _, offender := range d.offenders {
		offender.TopologyID = t.ID
		Offenders.Put(tx, offender)
	}
	for _, name := range d.cleared {
		Offenders.Delete(tx, name.Key(t.ID))
	}
	for _, entry := range d.entries {
		entry.Event, entry.At, entry.ReportID = OutlookChanged, d.now, state.LastReport
		state.append(tx, entry)
	}
	state.expire(tx, d.now)
	d.edition.TopologyID, d.edition.Topology, d.edition.ReportID = t.ID, t.Name, state.LastReport
	Editions.Put(tx, new(d.edition))
	Summaries.Put(tx, d.summary())
	Summaries.Delete(tx, numbered(t.ID, state.LastReport-KeptReports))
	States.Put(tx, &state)
}

func (d *Draft) summary() *Summary {
	e := &d.edition
	s := &Summary{
		TopologyID: e.TopologyID, ReportID: e.ReportID,
		ObservedAt: e.System.ObservedAt, ReconciledAt: e.System.ReconciledAt, ComputedAt: d.now,
		Stores: e.Counts.Stores, Ranges: e.Counts.Ranges, Objects: e.Counts.Objects, Violations: len(e.Verdicts), Warnings: len(e.Warnings),
	}
	s.ViolatingRanges = byName[verdict.Variant](e.Counts.ViolatingRanges[:])
	s.ViolatingObjects = byName[verdict.Variant](e.Counts.ViolatingObjects[:])
	s.RangesByKind = byName[verdict.Kind](e.Counts.RangesByKind[:])
	return s
}

type enum interface {
	~uint8
	String() string
}

func byName[E enum](counts []int) map[string]int {
	named := map[string]int{}
	for i, count := range counts {
		if count > 0 {
			named[E(i).String()] = count
		}
	}
	return named
}
