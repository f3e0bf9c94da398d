package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/plumbline-db/plumbline/internal/atomicfile"
)

// A database stands in for a distributed one that repairs its own placement. All that there is of it is a topology file.
type database struct {
	path string

	Version int            `json:"version"`
	Stores  []store        `json:"stores"`
	Objects []object       `json:"objects"`
	Zones   []zone         `json:"zones"`
	Bounds  []tenantBounds `json:"bounds"`
	Ranges  []keyRange     `json:"ranges"`

	// misplaced are the positions of the ranges that it has yet to move.
	misplaced []int
}

type store struct {
	ID       int    `json:"id"`
	Node     int    `json:"node"`
	Locality string `json:"locality"`
}

type tableName struct {
	Tenant   string `json:"tenant,omitempty"`
	Database string `json:"database"`
	Table    string `json:"table"`
}

type span struct {
	Start string `json:"start"`
	End   string `json:"end"`
}

type object struct {
	tableName
	span
}

type zone struct {
	tableName
	Replicas    int    `json:"num_replicas"`
	Constraints string `json:"constraints,omitempty"`
}

type tenantBounds struct {
	Tenant   string `json:"tenant"`
	Replicas [2]int `json:"num_replicas"`
}

type keyRange struct {
	ID int `json:"id"`
	span
	Voters []int `json:"voters"`
}

var (
	orders   = tableName{Database: "shop", Table: "orders"}
	ledger   = tableName{Database: "shop", Table: "ledger"}
	invoices = tableName{Tenant: "acme", Database: "billing", Table: "invoices"}

	// A store's id is its region's digit and its own: Oslo is 1, Lyon 2 and Pune 3.
	onePerRegion = []int{11, 21, 31}
	twoInOslo    = []int{12, 13, 21}
)

// orderRanges sets how long orders takes to conform: that many repairIntervals.
const orderRanges = 48

func newDatabase(path string) *database {
	d := &database{path: path, Version: 1, Zones: []zone{}, Bounds: []tenantBounds{{"acme", [2]int{3, 3}}}}
	for i, region := range []struct {
		name  string
		nodes int
	}{{"oslo", 3}, {"lyon", 3}, {"pune", 2}} {
		for n := 1; n <= region.nodes; n++ {
			id := 10*(i+1) + n
			d.Stores = append(d.Stores, store{id, id, fmt.Sprintf("region=%s,zone=%s-%d", region.name, region.name, n)})
		}
	}
	d.addTable(orders, orderRanges) // first, so that its ranges are the first ones
	d.addTable(ledger, 6)
	d.addTable(tableName{Database: "shop", Table: "customers"}, 12)
	d.addTable(tableName{Database: "shop", Table: "products"}, 4)
	d.addTable(invoices, 8)
	return d
}

func (d *database) addTable(name tableName, ranges int) {
	keys := func(from, to int) span { return span{fmt.Sprintf("k%03d", from), fmt.Sprintf("k%03d", to)} }
	first := len(d.Ranges)
	d.Objects = append(d.Objects, object{name, keys(first, first+ranges)})
	for i := first; i < first+ranges; i++ {
		d.Ranges = append(d.Ranges, keyRange{i + 1, keys(i, i+1), onePerRegion})
	}
}

// rezone asks for three new things: one that takes time, one that needs more nodes than Pune has, and one that a tenant may not have.
func (d *database) rezone() error {
	d.Zones = []zone{{orders, 3, "{+region=oslo: 2, +region=lyon: 1}"}, {ledger, 3, "[+region=pune]"}, {invoices, 5, ""}}
	for i := range orderRanges {
		d.misplaced = append(d.misplaced, i)
	}
	return d.save()
}

// repairUntil moves one misplaced range in each interval, and returns when ctx ends.
func (d *database) repairUntil(ctx context.Context) error {
	ticker := time.NewTicker(repairInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
			if err := d.repairOne(); err != nil {
				return err
			}
		}
	}
}

// repairOne leaves the file alone once nothing is misplaced.
func (d *database) repairOne() error {
	if len(d.misplaced) == 0 {
		return nil
	}
	d.Ranges[d.misplaced[0]].Voters, d.misplaced = twoInOslo, d.misplaced[1:]
	return d.save()
}

func (d *database) save() error {
	text, err := json.MarshalIndent(d, "", " ")
	if err != nil {
		return err
	}
	return atomicfile.Save(d.path, text)
}
