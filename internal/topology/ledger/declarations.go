package ledger

import (
	"fmt"
	"maps"
	"slices"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
	"github.com/plumbline-db/plumbline/internal/placement/report"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
)

// Declarations are a working copy of one topology's declared zones and bounds.
type Declarations struct {
	report.Declared
	// Pending are the zones whose names are as they were typed.
	Pending zone.Layer
}

// LoadDeclarations reads a topology's declarations.
func LoadDeclarations(r catalog.Reader, topologyID string) (*Declarations, error) {
	d := &Declarations{Declared: report.Declared{Zones: zone.Layer{}, Bounds: map[string]*zone.Bounds{}}, Pending: zone.Layer{}}
	var parser zone.Parser
	for _, record := range Zones.Under(r, topologyID) {
		z, err := parser.Parse(record.Settings)
		if err != nil {
			return nil, fmt.Errorf("the stored zone of %s: %w", zone.Target(conformance.Name(record.Name)), err)
		}
		layer := d.Zones
		if record.Pending {
			layer = d.Pending
		}
		layer[conformance.Name(record.Name)] = &zone.Entry{Zone: z, Name: conformance.Name(record.Name)}
	}
	for _, record := range Bounds.Under(r, topologyID) {
		bounds, err := zone.ParseBounds(record.Settings)
		if err != nil {
			return nil, fmt.Errorf("the stored bounds of tenant %q: %w", record.Tenant, err)
		}
		d.Bounds[record.Tenant] = bounds
	}
	return d, nil
}

// settle completes the pending names that fit exactly one object, and describes the others.
func (d *Declarations) settle(sys *observed.System) (unsettled []report.Warning) {
	for _, typed := range slices.SortedFunc(maps.Keys(d.Pending), zone.Compare) {
		names := zone.Complete(typed, sys.Levels())
		if len(names) != 1 {
			message := fmt.Sprintf("the declared zone of %s is not in force, because that name fits %d observed objects", zone.Target(typed), len(names))
			unsettled = append(unsettled, report.Warning{Name: typed, Kind: report.UnusedZone, Message: message})
			continue
		}
		entry := &zone.Entry{Zone: d.Pending[typed].Zone, Name: names[0]}
		if earlier := d.Zones[entry.Name]; earlier != nil {
			entry.Zone = entry.Over(earlier.Zone)
		}
		d.Zones[entry.Name] = entry
		delete(d.Pending, typed)
	}
	return unsettled
}

// Save makes the stored declarations equal to d.
func (d *Declarations) Save(tx *catalog.Txn, topologyID string) {
	wanted := map[string]*Zone{}
	for pending, layer := range map[bool]zone.Layer{false: d.Zones, true: d.Pending} {
		for name, entry := range layer {
			record := &Zone{TopologyID: topologyID, Name: Name(name), Settings: entry.Settings(), Pending: pending}
			wanted[record.Key()] = record
		}
	}
	for _, stored := range Zones.Under(tx, topologyID) {
		if record := wanted[stored.Key()]; record == nil {
			Zones.Delete(tx, stored.Key())
		} else if maps.Equal(record.Settings, stored.Settings) {
			delete(wanted, stored.Key())
		}
	}
	for _, record := range wanted {
		Zones.Put(tx, record)
	}
	Bounds.DeleteUnder(tx, topologyID)
	for tenant, bounds := range d.Bounds {
		Bounds.Put(tx, &TenantBounds{TopologyID: topologyID, Tenant: tenant, Settings: bounds.Settings()})
	}
}
