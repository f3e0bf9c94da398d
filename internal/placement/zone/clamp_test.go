package zone_test

import (
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
)

// settings reads "a=1; b=2".
func settings(text string) conformance.Settings {
	s := conformance.Settings{}
	for pair := range strings.SplitSeq(text, "; ") {
		if name, value, ok := strings.Cut(pair, "="); ok {
			s[name] = value
		}
	}
	return s
}

func TestClamp(t *testing.T) {
	const one, three = "allowed=[+a, +b, +c]; fallback=[[+a]]", "allowed=[+a, +b, +c]; fallback=[[+a], [+b], [+c]]"
	for _, c := range []struct{ name, zone, bounds, want string }{
		{"inside", "num_replicas=5", "num_replicas=[3, 5]", ""},
		{"nearer end", "num_replicas=7; gc.ttlseconds=1", "num_replicas=[3, 5]; gc.ttlseconds=[60, 600]", "num_replicas=5; gc.ttlseconds=60"},
		{"reversed ends", "num_replicas=4", "num_replicas=[5, 3]", "num_replicas=5"},
		{"unset voters are 0", "num_replicas=1", "num_voters=[3, 5]", "num_voters=3"},
		{"sizes", "", "range_min_bytes=[0, 10]; range_max_bytes=[0, 20]", "range_min_bytes=10; range_max_bytes=20"},
		{"counts are ignored", "constraints={+b: 9}; voter_constraints=[+c]", one, ""},
		{"the sign matters", "constraints=[-a]; voter_constraints=[+c]", one, "constraints={+a: 3}"},
		{"no fallback clears", "constraints=[+x]; voter_constraints=[+x]", "allowed=[+a]", "constraints=[]; voter_constraints=[]"},
		{"absent passes without a fallback", "", "allowed=[+a]", ""},
		{"absent fails with one", "num_voters=3; constraints=[]", one, "constraints={+a: 3}; voter_constraints={+a: 3}"},
		{"unset voters share 0", "constraints=[+a]", one, "voter_constraints=[+a]"},
		{"extras go last", "num_replicas=5; voter_constraints=[+a]", three, "constraints={+a: 1, +b: 2, +c: 2}"},
		{"a share of 0", "num_replicas=2; voter_constraints=[+a]", three, "constraints={+a: 0, +b: 1, +c: 1}"},
		{"later steps see earlier ones", "num_replicas=9; voter_constraints=[+a]", one + "; num_replicas=[1, 4]", "num_replicas=4; constraints={+a: 4}"},
		{"uncounted home", "num_voters=3; constraints=[+a]; voter_constraints=[+x]", three, "voter_constraints=[+a]"},
		{"home of 3", "num_voters=3; constraints=[+a]; voter_constraints={+x: 2}", three, "voter_constraints={+a: 1}"},
		{"home of 5", "num_voters=5; constraints=[+a]; voter_constraints={+x: 2}", three, "voter_constraints={+a: 1}"},
		{"home of 7", "num_voters=7; constraints=[+a]; voter_constraints={+x: 2}", three, "voter_constraints={+a: 3}"},
		{"several homes", "num_voters=5; constraints=[+a]; voter_constraints={+x: 2, +a: 2}", three, "voter_constraints={+a: 1, +b: 2, +c: 2}"},
		{"leases", "lease_preferences=[[+a, +x], [+b], [+x]]", "allowed=[+a, +b]", "lease_preferences=[[+b]]"},
		{"a fallback outside allowed", "constraints={+x: 3}; voter_constraints=[+a]", "allowed=[+a]; fallback=[[+x]]", "constraints={+x: 3}"},
		{"no bound on these", "global_reads=true; residency=[[+x]]", "allowed=[+a]", ""},
	} {
		z, err := new(zone.Parser).Parse(settings(c.zone))
		if err != nil {
			t.Fatal(err)
		}
		bounds, err := zone.ParseBounds(settings(c.bounds))
		if err != nil {
			t.Fatal(err)
		}
		clamped, excesses := bounds.Clamp(z.Over(zone.Zone{Config: zone.Default()}).Config)
		var got []string
		for _, e := range excesses {
			got = append(got, e.Field.String()+"="+clamped.Text(e.Field))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
