package params

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	provider "github.com/open-feature/go-sdk-contrib/providers/ofrep"
	"github.com/open-feature/go-sdk/openfeature"

	"github.com/plumbline-db/plumbline/internal/params/ofrep"
	"github.com/plumbline-db/plumbline/internal/params/rules"
)

func servedFleet(t *testing.T) (*fleet, string) {
	f := newFleet(t, Config{})
	f.exec(twoSizes + `; CREATE PARAMETER workers TYPE bigint DEFAULT 4 SCOPE CLUSTER; ALTER CLUSTER etl SET FEATURES (workers = 9);
		CREATE PARAMETER share TYPE double precision DEFAULT 0.25; CREATE PARAMETER motto TYPE text DEFAULT '"<quoted>"'`)
	file, err := rules.Parse(spillOn("large"))
	f.must(err)
	f.service.source = fixedSource(file)
	f.must(f.sync())
	server := httptest.NewServer(Handler(f.catalog))
	t.Cleanup(server.Close)
	return f, server.URL
}

func TestTheOfficialProviderReadsOurValues(t *testing.T) {
	f, url := servedFleet(t)
	f.must(openfeature.SetNamedProviderAndWait(t.Name(), provider.NewProvider(url)))
	t.Cleanup(openfeature.Shutdown)
	client, ctx, as := openfeature.NewClient(t.Name()), t.Context(), openfeature.NewEvaluationContext

	spill, err := client.BooleanValueDetails(ctx, "spill", false, as("etl.big", nil))
	if err != nil || !spill.Value || spill.Reason != openfeature.TargetingMatchReason || spill.FlagMetadata["rule"] != "rules[0]" {
		t.Errorf("spill on etl.big: %+v, %v", spill, err)
	}
	byAttributes := as("pod-7", map[string]any{"cluster_name": "etl", "replica_name": "r1"})
	if client.Boolean(ctx, "spill", true, byAttributes) {
		t.Error("spill is on for etl.r1")
	}
	for key, want := range map[string]int64{"environment": 4, "etl": 9, "u1": 9, "etl.r1": 9, "u3": 9} {
		if got := client.Int(ctx, "workers", -1, as(key, nil)); got != want {
			t.Errorf("workers on %s: %d", key, got)
		}
	}
	share, motto := client.Float(ctx, "share", -1, byAttributes), client.String(ctx, "motto", "", byAttributes)
	if interval := client.String(ctx, "source_check_interval", "", byAttributes); share != 0.25 || motto != `"<quoted>"` || interval != "00:00:10" {
		t.Errorf("got %v, %v and %v", share, motto, interval)
	}
	for _, c := range []struct {
		flag, key string
		want      openfeature.ErrorCode
	}{
		{"nothing", "etl", openfeature.FlagNotFoundCode}, {"spill", "etl.gone", openfeature.InvalidContextCode},
		{"spill", "", openfeature.TargetingKeyMissingCode},
	} {
		if details, _ := client.BooleanValueDetails(ctx, c.flag, false, as(c.key, nil)); details.ErrorCode != c.want {
			t.Errorf("%s on %q: %+v", c.flag, c.key, details)
		}
	}
}

func TestTheBulkEndpointsETagFollowsTheValues(t *testing.T) {
	f, url := servedFleet(t)
	client, err := ofrep.NewClient(url, "")
	f.must(err)
	defer client.Close()
	context := ofrep.Context{ofrep.TargetingKey: ofrep.Quote("etl.big")}
	first, err := client.Evaluate(t.Context(), context, nil)
	f.must(err)
	same, err := client.Evaluate(t.Context(), context, first)
	f.must(err)
	f.exec("ALTER SYSTEM SET share = 1e100")
	changed, err := client.Evaluate(t.Context(), context, first)
	f.must(err)
	if len(first.Values) != 7 || same != first || changed.Values["share"] != "1e+100" {
		t.Errorf("got %v, %v and %v", first, same, changed)
	}

	response, err := http.Post(url+ofrep.BulkPath, "application/json", strings.NewReader("{"))
	f.must(err)
	body, _ := io.ReadAll(response.Body)
	f.must(response.Body.Close())
	if response.StatusCode != http.StatusBadRequest || !strings.Contains(string(body), "PARSE_ERROR") {
		t.Errorf("%s: %s", response.Status, body)
	}
}
