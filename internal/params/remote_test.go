package params

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/params/ofrep"
)

// flagService is a stand-in that turns spill on for large replicas.
type flagService struct {
	sync.Mutex
	// instead, if set, may answer in the service's place.
	instead              func(w http.ResponseWriter, r *http.Request, context ofrep.Context) bool
	requests, unmodified int
}

func (s *flagService) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var body struct{ Context ofrep.Context }
	if r.Header.Get("Authorization") != "Bearer hunter2" {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	if json.NewDecoder(r.Body).Decode(&body) != nil || r.URL.Path != ofrep.BulkPath || body.Context.Text(ofrep.TargetingKey) == "" {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	s.Lock()
	defer s.Unlock()
	if s.requests++; s.instead != nil && s.instead(w, r, body.Context) {
		return
	}
	reply := fmt.Sprintf(`{"flags": [{"key": "spill", "reason": "DEFAULT", "value": %t, "metadata": {"n": 1}},
		{"key": "big", "reason": "STATIC", "value": 9007199254740993}, {"key": "silent", "reason": "DISABLED"}]}`,
		body.Context.Text("replica_size") == "large")
	etag := fmt.Sprintf(`"%x"`, crc32.ChecksumIEEE([]byte(reply)))
	if w.Header().Set("ETag", etag); r.Header.Get("If-None-Match") == etag {
		s.unmodified++
		w.WriteHeader(http.StatusNotModified)
		return
	}
	_, _ = fmt.Fprint(w, reply)
}

func (s *flagService) answer(status int, body string) {
	s.set(func(w http.ResponseWriter, _ *http.Request, _ ofrep.Context) bool {
		w.WriteHeader(status)
		_, _ = fmt.Fprint(w, body)
		return true
	})
}

func (s *flagService) set(instead func(http.ResponseWriter, *http.Request, ofrep.Context) bool) {
	s.Lock()
	defer s.Unlock()
	s.instead, s.requests = instead, 0
}

func remoteFleet(t *testing.T) (*fleet, *flagService, *httptest.Server) {
	service := &flagService{}
	server := httptest.NewServer(service)
	t.Cleanup(server.Close)
	f := newFleet(t, Config{Source: server.URL + "/?key=hunter2", Token: "hunter2"})
	f.must(f.sync())
	f.exec(twoSizes + "; CREATE PARAMETER big TYPE bigint DEFAULT 0")
	return f, service, server
}

func TestANewReplicaCommitsWithTheServicesOverrides(t *testing.T) {
	f, _, _ := remoteFleet(t)
	f.store.commits = nil
	f.exec("CREATE CLUSTER wide (SIZE 'large', REPLICATION FACTOR 2); CREATE CLUSTER IF NOT EXISTS wide")
	f.wantOverrides("etl.big spill=true", "wide.r1 spill=true", "wide.r2 spill=true")
	if len(f.store.commits) != 1 || len(f.notices) != 1 {
		t.Errorf("%d commits, and the notices %q", len(f.store.commits), f.notices)
	}
	if value, _ := Value(f.catalog.Snapshot(), "big"); value != "9007199254740993" {
		t.Errorf("big is %s", value)
	}
}

func TestAnUnchangedServiceIsAskedWithETagsAndWritesNothing(t *testing.T) {
	f, service, _ := remoteFleet(t)
	f.must(f.sync())
	service.unmodified, f.store.commits = 0, nil
	f.must(f.sync())
	if warnings := warningsOf(f.catalog.Snapshot()); service.unmodified != 4 || len(f.store.commits)+len(warnings) != 0 {
		t.Errorf("%d of 4 contexts unmodified; commits %q; warnings %q", service.unmodified, f.store.commits, warnings)
	}
}

func TestABrokenServiceIsNoInformation(t *testing.T) {
	f, service, server := remoteFleet(t)
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{200, "", "not JSON"}, {200, "{}", "not JSON"}, {200, `{"flags": [{"key": "sp`, "not JSON"}, {200, "<html>", "not JSON"},
		{200, `{"flags": [{}]}`, "without a usable key"}, {500, "", "500"}, {403, "", "--parameters-token"}, {302, "", "302"},
		{200, strings.Repeat(" ", 17<<20), "larger than"},
	} {
		service.answer(c.status, c.body)
		f.wantFailure(c.want)
	}
	service.set(func(w http.ResponseWriter, _ *http.Request, context ofrep.Context) bool {
		if context.Text("replica_name") == "big" {
			w.WriteHeader(http.StatusBadGateway)
		} else {
			_, _ = fmt.Fprint(w, `{"flags": []}`)
		}
		return true
	})
	f.wantFailure("502")

	server.Close()
	f.restart()
	f.wantFailure("cannot be reached")
	f.exec("CREATE CLUSTER REPLICA etl.late (SIZE 'large')")
	f.wantOverrides("etl.big spill=true")
	status := statusOf(f.catalog.Snapshot())
	if len(f.notices) != 1 || strings.Contains(status.source+status.err, "hunter2") {
		t.Errorf("notices %q, status %v", f.notices, status)
	}
}

func TestACreateOutlastsAHungService(t *testing.T) {
	f, service, _ := remoteFleet(t)
	service.set(func(_ http.ResponseWriter, r *http.Request, _ ofrep.Context) bool {
		<-r.Context().Done()
		return true
	})
	f.exec("CREATE CLUSTER REPLICA etl.late (SIZE 'large')")
	f.wantOverrides("etl.big spill=true")
	service.set(nil)
	f.must(f.sync())
	f.wantOverrides("etl.big spill=true", "etl.late spill=true")
}

func TestAFlagThatFailsKeepsItsValuesAndAnEmptyListPrunes(t *testing.T) {
	f, service, _ := remoteFleet(t)
	service.answer(200, `{"flags": [{"key": "spill", "errorCode": "GENERAL"}]}`)
	f.must(f.sync())
	f.wantOverrides("etl.big spill=true")
	if warnings := statusOf(f.catalog.Snapshot()).warnings; len(warnings) != 1 {
		t.Errorf("warnings %q", warnings)
	}
	service.answer(200, `{"flags": []}`)
	f.must(f.sync())
	f.wantOverrides()
}

func TestRetryAfterIsHonoured(t *testing.T) {
	f, service, _ := remoteFleet(t)
	service.set(func(w http.ResponseWriter, _ *http.Request, _ ofrep.Context) bool {
		w.Header().Set("Retry-After", "600")
		w.WriteHeader(http.StatusTooManyRequests)
		return true
	})
	f.wantFailure("429")
	service.set(nil)
	f.wantFailure("429")
	if f.exec("CREATE CLUSTER late"); service.requests != 0 {
		t.Errorf("%d requests during the pause", service.requests)
	}
}

func TestARateLimitedRoundGoesOnWhereItStopped(t *testing.T) {
	f, service, _ := remoteFleet(t)
	f.exec("CREATE CLUSTER wide (REPLICATION FACTOR 25)") // 30 contexts in all
	for round := range 3 {
		service.set(func(w http.ResponseWriter, _ *http.Request, _ ofrep.Context) bool {
			if service.requests > 10 {
				w.Header().Set("Retry-After", "0")
				w.WriteHeader(http.StatusTooManyRequests)
			}
			return service.requests > 10
		})
		if err := f.sync(); (err == nil) != (round == 2) {
			t.Fatalf("round %d: %v", round, err)
		}
	}
}

func TestASyncLeavesAnObjectThatItDidNotAskAbout(t *testing.T) {
	f, _, _ := remoteFleet(t)
	seen := f.catalog.Snapshot()
	read, err := f.service.source.read(t.Context(), seen)
	f.must(err)
	f.exec("CREATE CLUSTER REPLICA etl.late (SIZE 'large'); DROP CLUSTER REPLICA etl.big")
	f.must(f.catalog.Update(func(tx *catalog.Txn) error {
		storeRulings(tx, seen, read.rulings)
		return nil
	}))
	f.wantOverrides("etl.late spill=true")
}

func TestAServicesRuleInTheWrongScopeIsAWarning(t *testing.T) {
	f, service, _ := remoteFleet(t)
	service.set(func(w http.ResponseWriter, _ *http.Request, context ofrep.Context) bool {
		inETL, large := context.Text("cluster_name") == "etl", context.Text("replica_size") == "large"
		seconds := map[bool]int{true: 2, false: 3}
		_, _ = fmt.Fprintf(w, `{"flags": [{"key": "spill", "value": %t}, {"key": "source_check_interval", "value": %d},
			{"key": "source_check_timeout", "value": %d}]}`, inETL, seconds[inETL], seconds[large])
		return true
	})
	f.must(f.sync())
	f.wantOverrides("etl source_check_interval=00:00:02", "etl.big spill=true", "etl.r1 spill=true")
	want := []string{`flag service: parameter "source_check_timeout" has the scope cluster, and cannot be set for a replica`}
	if got := warningsOf(f.catalog.Snapshot()); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
