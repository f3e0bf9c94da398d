package kafka_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sr"

	"github.com/plumbline-db/plumbline/internal/testserver/fakekafka"
	"github.com/plumbline-db/plumbline/sources"
	"github.com/plumbline-db/plumbline/sources/kafka"
	"github.com/plumbline-db/plumbline/sources/sourcestest"
)

func TestContract(t *testing.T) {
	sourcestest.Run(t, kafka.Adapter(), func(t *testing.T) sourcestest.Upstream {
		f := newFixture(t)
		var id int
		return sourcestest.Upstream{
			Source:     f.source,
			AddColumn:  func(name string) { id = f.registry.Register(t, "clicks-value", avro("id long", name+" int")).ID },
			DropColumn: func(string) { f.registry.DeleteLatest(t, "clicks-value") },
			Drop:       func() { f.registry.Delete(t, "clicks-value") },
			Write:      func() { f.broker.Produce(t, fakekafka.Record("clicks", id)) },
			Break: func() func() {
				f.registry.SetFront(fakekafka.Answering("", http.StatusServiceUnavailable, ""))
				return func() { f.registry.SetFront(nil) }
			},
		}
	})
}

func TestDefinitionsThatAreRefused(t *testing.T) {
	for want, test := range map[string]struct{ source, format sources.Values }{
		"either TOPIC or TOPIC PATTERN":       {source: sources.Values{}},
		"cannot be a topic's name":            {source: sources.Values{"TOPIC": {"clicks.*"}}},
		"missing closing )":                   {source: sources.Values{"TOPIC PATTERN": {"(a"}}},
		`topic "views" does not exist`:        {source: sources.Values{"TOPIC": {"views"}}},
		`subject "other" does not exist`:      {format: sources.Values{"SUBJECT": {"other"}}},
		"holds a schema in JSON, not AVRO":    {format: sources.Values{"SUBJECT": {"json"}}},
		"needs RECORD NAMES":                  {format: sources.Values{"SUBJECT STRATEGY": {"RECORD_NAME"}}},
		"needs SUBJECT STRATEGY":              {format: sources.Values{"RECORD NAMES": {"a"}}},
		"cannot be combined":                  {format: sources.Values{"SUBJECT": {"a"}, "RECORD NAMES": {"a"}}},
		`named "clicks-" and a record's name`: {format: sources.Values{"SUBJECT STRATEGY": {"TOPIC_RECORD_NAME"}}},
	} {
		t.Run(want, func(t *testing.T) {
			f := newFixture(t, kfake.AllowAutoTopicCreation())
			f.registry.Register(t, "json", sr.Schema{Type: sr.TypeJSON, Schema: "{}"})
			if f.format(test.format); test.source != nil {
				f.source.Options = test.source
			}
			expectError(t, f.create(), want)
			if f.broker.TopicInfo("views") != nil {
				t.Error("the check created a topic")
			}
		})
	}
}

func TestKeyFormatNeedsItsSubject(t *testing.T) {
	f := newFixture(t)
	f.source.Key.Implied = false
	expectError(t, f.create(), `subject "clicks-key" does not exist`)
}

func TestStrategies(t *testing.T) {
	for name, test := range map[string]struct {
		options sources.Values
		want    []string
	}{
		"topic":            {nil, []string{"clicks-key", "clicks-value"}},
		"subject":          {sources.Values{"SUBJECT": {"web.Click"}}, []string{"clicks-key", "web.Click"}},
		"record":           {sources.Values{"SUBJECT STRATEGY": {"RECORD_NAME"}, "RECORD NAMES": {"web.Click", "web.Click"}}, []string{"clicks-key", "web.Click"}},
		"topic and record": {sources.Values{"SUBJECT STRATEGY": {"TOPIC_RECORD_NAME"}, "RECORD NAMES": {"web.Tap"}}, []string{"clicks-key", "clicks-web.Tap"}},
		"discovered":       {sources.Values{"SUBJECT STRATEGY": {"TOPIC_RECORD_NAME"}}, []string{"clicks-key", "clicks-web.Click", "clicks-web.Tap"}},
		"context":          {sources.Values{"CONTEXT": {"eu"}}, []string{":.eu:clicks-value"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			for _, subject := range []string{"clicks-key", "web.Click", "clicks-web.Click", "clicks-web.Tap", "clicks-eu-web.Tap", ":.eu:clicks-value"} {
				f.registry.Register(t, subject, avro("id long"))
			}
			f.format(test.options)
			f.mustCreate()
			var got []string
			for _, subject := range f.baseline.Tables[0].Subjects {
				got = append(got, subject.Name)
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got subjects %q, want %q", got, test.want)
			}
		})
	}
}

func TestASubjectHiddenFromTheListingIsNotMissing(t *testing.T) {
	f := newFixture(t)
	f.registry.Register(t, "clicks-web.Click", avro("id long"))
	f.format(sources.Values{"SUBJECT STRATEGY": {"TOPIC_RECORD_NAME"}})
	f.mustCreate()
	f.registry.SetFront(func(w http.ResponseWriter, r *http.Request) bool {
		return fakekafka.Answering("web.Click", 403, "")(w, r) || r.URL.Path == "/subjects" && fakekafka.Answering("", 200, "[]")(w, r)
	})
	f.expectFailure(`permission denied for subject "clicks-web.Click"`)
}

func TestReferences(t *testing.T) {
	f := newFixture(t)
	register := func(zip string) {
		f.registry.Reset()
		f.registry.Register(t, ":.eu:zip", sr.Schema{Schema: `{"type": "record", "name": "Zip", "fields": [{"name": "code", "type": "` + zip + `"}]}`})
		uses := []sr.SchemaReference{{Name: "Zip", Subject: "zip", Version: 1}}
		f.registry.Register(t, ":.eu:address", sr.Schema{Schema: `{"type": "record", "name": "Address", "fields": [{"name": "zip", "type": "Zip"}]}`, References: uses})
		row := avro("to Address", "via Zip")
		row.References = append([]sr.SchemaReference{{Name: "Address", Subject: "address", Version: 1}}, uses...)
		f.registry.Register(t, ":.eu:clicks-value", row)
	}
	register("int")
	f.format(sources.Values{"CONTEXT": {"eu"}})
	f.mustCreate()
	if sent := f.registry.Requests(); sent != 4 {
		t.Errorf("sent %d requests, want one each for the key, the value and the two references", sent)
	}
	f.registry.Register(t, ":.eu:zip", sr.Schema{Schema: `"string"`})
	f.expect()         // a reference names one version
	register("string") // the same ids, versions and outer text
	f.expect(":.eu:clicks-value type_changed to.zip.code breaking", ":.eu:clicks-value type_changed via.code breaking")
	f.registry.SetFront(fakekafka.Answering("zip", 500, ""))
	f.expectFailure("HTTP 500")
	f.registry.SetFront(fakekafka.Answering("zip", 404, `{"error_code": 40402}`))
	f.expect(":.eu:clicks-value schema_unreadable breaking")
}

func TestEndlessReferencesAreCutShort(t *testing.T) {
	f := newFixture(t)
	f.registry.SetFront(func(w http.ResponseWriter, _ *http.Request) bool {
		fmt.Fprintf(w, `{"version": 1, "id": 1, "schema": "\"int\"", "references": [{"name": "n", "subject": "s%d", "version": 1}]}`, f.registry.Requests())
		return true
	})
	f.source.Key = nil
	f.mustCreate()
	if got, sent := f.baseline.Tables[0].Subjects[0].Unreadable, f.registry.Requests(); got == "" || sent != 201 {
		t.Errorf("got %q after %d requests, want an unreadable schema after 201", got, sent)
	}
}

func TestTopicPattern(t *testing.T) {
	f := newFixture(t)
	f.broker.AddTopics(t, "clicks.eu", "old.clicks")
	for pattern, want := range map[string]int{"clicks": 1, "clicks.*": 2, "^clicks": 2, "clicks$": 2, ".*": 3, "none": 0} {
		f.source.Options = sources.Values{"TOPIC PATTERN": {pattern}}
		if f.mustCreate(); len(f.baseline.Tables) != want {
			t.Errorf("%s: got topics %+v, want %d", pattern, f.baseline.Tables, want)
		}
	}
}

func TestALostPermissionIsNotADroppedTopic(t *testing.T) {
	describe := kfake.ACL{
		Resource: kmsg.ACLResourceTypeTopic, Name: "clicks", Pattern: kmsg.ACLResourcePatternTypeLiteral,
		Operation: kmsg.ACLOperationDescribe, Allow: true,
	}
	f := newFixture(t, kfake.EnableSASL(), kfake.EnableACLs(), kfake.Superuser("PLAIN", "admin", "a"), kfake.User("PLAIN", "watch", "w", describe))
	f.source.Options = sources.Values{"TOPIC PATTERN": {"cl.*"}}
	f.source.Connection.Options = sources.Values{
		"BROKER": {f.broker.Addr()}, "SECURITY PROTOCOL": {"SASL_PLAINTEXT"},
		"SASL MECHANISMS": {"PLAIN"}, "SASL USERNAME": {"watch"}, "SASL PASSWORD": {"w"},
	}
	f.mustCreate() // DESCRIBE is enough for a check, and not for FOLLOW
	listening := func(sources.Event) { t.Error("the follower said that it was listening") }
	expectError(t, f.checker.(sources.Follower).Follow(t.Context(), listening), `permission denied for Kafka topic "clicks"`)

	admin := kadm.NewClient(f.broker.Client(t, kgo.SASL(plain.Auth{User: "admin", Pass: "a"}.AsMechanism())))
	all := kadm.NewACLs().Topics().Allow().AllowHosts().ResourcePatternType(kadm.ACLPatternAny).Operations(kadm.OpAny)
	if _, err := admin.DeleteACLs(t.Context(), all); err != nil {
		t.Fatal(err)
	}
	f.expectFailure(`permission denied for Kafka topic "clicks"`)
}
