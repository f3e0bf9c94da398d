package report_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
	"github.com/plumbline-db/plumbline/internal/placement/report"
	"github.com/plumbline-db/plumbline/internal/placement/verdict"
)

const seeds = 1500

// dice make small systems, in which constraints often overlap and nodes often have two stores.
type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool            { return d.IntN(n) == 0 }
func (d dice) pick(words ...string) string { return words[d.IntN(len(words))] }

func (d dice) atoms() string {
	atom := func() string {
		return d.pick("+region=a", "+region=a", "+region=b", "+region=b", "+region=c", "+zone=x", "+zone=y", "+ssd", "+ssd", "+fast", "-region=c", "-ssd")
	}
	if d.oneIn(6) {
		return atom() + "," + atom()
	}
	return atom()
}

func (d dice) set() string {
	if d.oneIn(4) {
		return "[" + d.atoms() + "]"
	}
	counts := map[string]int{}
	for range 1 + d.IntN(3) {
		atoms := strings.Split(d.atoms(), ",")
		slices.Sort(atoms)
		counts[strings.Join(slices.Compact(atoms), ",")] = 1 + d.IntN(5)/4
	}
	var terms []string
	for _, atoms := range slices.Sorted(maps.Keys(counts)) {
		terms = append(terms, fmt.Sprintf("%q: %d", atoms, counts[atoms]))
	}
	return "{" + strings.Join(terms, ", ") + "}"
}

func (d dice) settings() conformance.Settings {
	replicas := 1 + d.IntN(4) + d.IntN(2)
	s := conformance.Settings{"num_replicas": strconv.Itoa(replicas)}
	if d.oneIn(2) {
		s["num_voters"] = strconv.Itoa(1 + d.IntN(replicas))
	}
	if !d.oneIn(3) {
		s["constraints"] = d.set()
	}
	if d.oneIn(2) {
		s["voter_constraints"] = d.set()
	}
	if d.oneIn(3) {
		s["lease_preferences"] = "[[" + d.atoms() + "], [" + d.atoms() + "]]"
	}
	if d.oneIn(6) {
		s["residency"] = "[[" + d.atoms() + "], [+region=a], [+region=b]]"
	}
	return s
}

func (d dice) stores() (stores []conformance.Store) {
	for node := range 4 + d.IntN(4) {
		locality := conformance.Locality{{Key: "region", Value: d.pick("a", "a", "b", "b", "c")}, {Key: "zone", Value: d.pick("x", "y")}}
		live, leaving := !d.oneIn(7), d.oneIn(25)
		for range 1 + d.IntN(3)/2 {
			stores = append(stores, conformance.Store{
				ID: int64(100 - len(stores)), Node: int64(node), Locality: locality, Live: live, Leaving: leaving,
				Attributes: strings.Fields(d.pick("", "ssd", "ssd", "fast", "ssd fast")),
			})
		}
	}
	return stores
}

func (d dice) replicas(stores []conformance.Store) (replicas []conformance.Replica) {
	roles := []conformance.Role{conformance.NonVoter, conformance.NonVoter, conformance.Learner, conformance.Incoming, conformance.Outgoing}
	for i, n := range d.Perm(len(stores))[:min(1+d.IntN(5), len(stores))] {
		replica := conformance.Replica{Store: stores[n].ID, Leaseholder: i == 0 && !d.oneIn(5)}
		if i > 0 && d.oneIn(3) {
			replica.Role = roles[d.IntN(len(roles))]
		}
		replicas = append(replicas, replica)
	}
	return replicas
}

// observation has one table, in a few ranges.
func (d dice) observation() *conformance.Observation {
	name := conformance.Name{Tenant: "acme", Table: "t"}
	o := &conformance.Observation{
		SelfHealing: !d.oneIn(6), Stores: d.stores(),
		Objects: []conformance.Object{{Name: name}}, Zones: []conformance.Zone{{Name: name, Settings: d.settings()}},
	}
	if d.oneIn(4) {
		o.Bounds = []conformance.Bounds{{Tenant: "acme", Settings: []conformance.Settings{
			{"num_replicas": "[3, 4]"}, {"num_voters": "[3, 3]"}, {"allowed": "[+region=a, +ssd]"},
			{"allowed": "[+region=a, +region=b]", "fallback": d.pick("[[+region=a]]", "[[+region=a], [+region=b]]")},
		}[d.IntN(4)]}}
	}
	for i := range 2 {
		o.Ranges = append(o.Ranges, conformance.Range{ID: int64(i), Start: strconv.Itoa(i), End: strconv.Itoa(i + 1), Replicas: d.replicas(o.Stores)})
	}
	return o
}

func makeReport(t testing.TB, o *conformance.Observation) *report.Report {
	t.Helper()
	sys, err := observed.New(o)
	if err != nil {
		t.Fatal(err)
	}
	return report.Make(sys, report.Declared{})
}

func copiesOf(r conformance.Range, stores []conformance.Store) (copies []copyOn) {
	for _, replica := range r.Replicas {
		store := stores[slices.IndexFunc(stores, func(s conformance.Store) bool { return s.ID == replica.Store })]
		copies = append(copies, copyOn{Store: store, role: replica.Role, lease: replica.Leaseholder})
	}
	return copies
}

func outlooksOf(r *report.Report, i int, variant verdict.Variant) map[string]string {
	outlooks := map[string]string{}
	for _, v := range r.Verdicts {
		if int(v.Range) == i && v.Variant == variant {
			outlooks[v.Kind.String()] = v.Reason.Outlook().String()
		}
	}
	return outlooks
}

// The model is given the clamped config: clamping has its own test.
func TestVerdictsAgreeWithBruteForce(t *testing.T) {
	t.Parallel()
	met := map[string]int{}
	for seed := range uint64(seeds) {
		o := dice{rand.New(rand.NewPCG(seed, 0))}.observation()
		r, m := makeReport(t, o), model{stores: o.Stores, selfHealing: o.SelfHealing}
		configs := &r.Objects[0].Policy.Configs
		wantCritical, gotCritical := map[string]int{}, map[string]int{}
		for i, held := range o.Ranges {
			copies := copiesOf(held, o.Stores)
			for variant := range verdict.VariantCount {
				want := m.judge(&configs[variant], &configs[verdict.Bounded], copies)
				if got := outlooksOf(r, i, variant); !maps.Equal(got, want) {
					t.Fatalf("seed %d, range %d, %s: got %v, want %v\n%+v", seed, i, variant, got, want, o)
				}
				for kind, outlook := range want {
					met[kind]++
					met[outlook]++
				}
			}
			for _, locality := range m.critical(copies) {
				wantCritical[locality]++
			}
		}
		for _, c := range r.Critical {
			gotCritical[c.Locality] = c.Ranges
		}
		if !maps.Equal(gotCritical, wantCritical) {
			t.Fatalf("seed %d: critical localities are %v, want %v\n%+v", seed, gotCritical, wantCritical, o)
		}
		checkWords(t, r)
	}
	for word := range strings.FieldsSeq("unavailable under_replicated over_replicated constraints voter_constraints lease_preferences residency never blocked manual wait") {
		if met[word] < 100 {
			t.Errorf("the seeds gave %s only %d times", word, met[word])
		}
	}
}

// checkWords fails where a sentence has a hole in it.
func checkWords(t *testing.T, r *report.Report) {
	t.Helper()
	for _, v := range r.Verdicts {
		for _, text := range []string{r.Detail(v), r.Remedy(v).String()} {
			if strings.HasPrefix(text, " ") || strings.HasSuffix(text, " ") || strings.Contains(text, "  ") || strings.Contains(text, "()") {
				t.Fatalf("%+v reads %q", v, text)
			}
		}
	}
}

// With one store's facts hidden, whatever is still said must be true of the store as it really is.
func TestMissingFactsNeverGiveAWrongVerdict(t *testing.T) {
	t.Parallel()
	unknowns := 0
	for seed := range uint64(seeds) {
		d := dice{rand.New(rand.NewPCG(seed, 1))}
		o := d.observation()
		truth := makeReport(t, o)
		hidden := o.Ranges[0].Replicas[0].Store
		i := slices.IndexFunc(o.Stores, func(s conformance.Store) bool { return s.ID == hidden })
		if o.Stores[i].Locality = nil; d.oneIn(2) {
			o.Stores = slices.Delete(o.Stores, i, i+1)
		}
		r := makeReport(t, o)
		checkWords(t, r)
		for i := range o.Ranges {
			got, want := outlooksOf(r, i, verdict.Bounded), outlooksOf(truth, i, verdict.Bounded)
			_, unsure := got["unknown_store"]
			delete(got, "unknown_store")
			if unsure {
				unknowns++
			}
			for kind, outlook := range got {
				if want[kind] == "" || outlook != "unknown" && outlook != want[kind] {
					t.Fatalf("seed %d, range %d: without s%d got %v, and the truth is %v\n%+v", seed, i, hidden, got, want, o)
				}
			}
			if !unsure && len(got) != len(want) {
				t.Fatalf("seed %d, range %d: without s%d got %v and no doubt, but the truth is %v\n%+v", seed, i, hidden, got, want, o)
			}
		}
	}
	if unknowns < seeds/2 {
		t.Errorf("only %d ranges were in doubt", unknowns)
	}
}
