// Package placementtest holds the contract suite of providers, and makes large topologies for benchmarks.
package placementtest

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
)

const (
	regions         = 9
	storesPerRegion = 10
	databases       = 20
	// deadStore is the one store that is not live.
	deadStore = 37
)

// WriteTopology writes a topology file in JSON, the same for the same arguments. It has 90 stores in nine regions, of
// which one store is dead, and a zone on every table. Half of the tables belong to a tenant with bounds, which clamp
// some of them, and one range in fifty has a misplaced voter.
func WriteTopology(w io.Writer, tables, ranges int) error {
	g := generator{Writer: bufio.NewWriter(w), random: rand.New(rand.NewPCG(1, 2)), tables: tables, ranges: ranges}
	fmt.Fprint(g, `{"version": 1, "observed_at": "2026-01-02T03:04:05Z",`)
	fmt.Fprint(g, `"bounds": [{"tenant": "acme", "num_replicas": [3, 5], "gc.ttlseconds": [600, 86400]}]`)
	g.list("stores", regions*storesPerRegion, g.store)
	g.list("objects", tables, g.object)
	g.list("zones", tables, g.zone)
	g.list("ranges", ranges, g.rangeEntry)
	fmt.Fprint(g, "}\n")
	return g.Flush()
}

type generator struct {
	*bufio.Writer
	random         *rand.Rand
	tables, ranges int
}

func (g generator) list(name string, n int, entry func(int)) {
	fmt.Fprintf(g, ",\n%q: [", name)
	for i := range n {
		if i > 0 {
			fmt.Fprint(g, ",")
		}
		fmt.Fprint(g, "\n")
		entry(i)
	}
	fmt.Fprint(g, "]")
}

func (g generator) store(i int) {
	fmt.Fprintf(g, `{"id": %d, "node": %d, "locality": "region=r%d,zone=z%d", "attrs": ["ssd"], "live": %t}`,
		i+1, i+101, i/storesPerRegion, i%3, i+1 != deadStore)
}

func tableName(table int) string {
	return fmt.Sprintf(`"tenant": %q, "database": "db%d", "table": "t%d"`, [...]string{"system", "acme"}[table%2], table%databases, table)
}

func (g generator) firstRange(table int) int { return (table*g.ranges + g.tables - 1) / g.tables }

func (g generator) object(table int) {
	fmt.Fprintf(g, `{%s, "start": "k%08d", "end": "k%08d"}`, tableName(table), g.firstRange(table), g.firstRange(table+1))
}

// zone gives a table one of three shapes, around a home region.
func (g generator) zone(table int) {
	home := table / 3 % regions
	fmt.Fprintf(g, `{%s, "gc.ttlseconds": %d, `, tableName(table), 300*(1+table%7))
	switch table % 3 {
	case 0:
		fmt.Fprintf(g, `"num_replicas": 3, "constraints": "[+region=r%d]"}`, home)
	case 1:
		fmt.Fprintf(g, `"num_replicas": 3, "constraints": "{+region=r%d: 1, +region=r%d: 1, +ssd: 1}", "lease_preferences": "[[+region=r%[1]d]]"}`,
			home, (home+1)%regions)
	default:
		fmt.Fprintf(g, `"num_replicas": %d, "num_voters": 3, "constraints": "{+region=r%d: 1, +region=r%d: 1}", "voter_constraints": "[+region=r%d]"}`,
			5+table%101/100*2, (home+1)%regions, (home+2)%regions, home)
	}
}

func (g generator) rangeEntry(i int) {
	table := i * g.tables / g.ranges
	// offsets are the regions of the replicas, counted from the table's home. The first three vote.
	offsets := [...][]int{{0, 0, 0}, {0, 1, 2}, {0, 0, 0, 1, 2}}[table%3]
	if g.random.IntN(50) == 0 {
		offsets[0] = 5
	}
	first, stores := g.random.IntN(storesPerRegion), make([]string, len(offsets))
	for n, offset := range offsets {
		stores[n] = strconv.Itoa((table/3+offset)%regions*storesPerRegion + (first+n)%storesPerRegion + 1)
	}
	fmt.Fprintf(g, `{"id": %d, "start": "k%08d", "end": "k%08d", "voters": [%s], "non_voters": [%s], "leaseholder": %s}`,
		i+1, i, i+1, strings.Join(stores[:3], ", "), strings.Join(stores[3:], ", "), stores[0])
}
