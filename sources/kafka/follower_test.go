package kafka_test

import (
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/plumbline-db/plumbline/internal/testserver/fakekafka"
	"github.com/plumbline-db/plumbline/sources"
)

func TestOnlyAnUnseenIDIsAHint(t *testing.T) {
	f := newFixture(t)
	known := f.registry.Register(t, "clicks-value", avro("id long"))
	f.broker.Produce(t, fakekafka.Record("clicks", 77)) // before the start, so never read
	f.mustCreate()
	await := f.follow()
	next := f.registry.Register(t, "clicks-value", avro("id int"))
	written, hints := int64(0), 0
	for _, step := range []struct {
		name   string
		record *kgo.Record
		hints  int
	}{
		{"the latest id", fakekafka.Record("clicks", known.ID), 0},
		{"the latest GUID", fakekafka.HeaderRecord(t, "clicks", "value", known.GUID), 0},
		{"a tombstone", &kgo.Record{Topic: "clicks", Key: []byte("k")}, 0},
		{"plain text", &kgo.Record{Topic: "clicks", Value: []byte("hello there"), Partition: 1}, 0},
		{"a new id", fakekafka.Record("clicks", next.ID), 1},
		{"that id again", fakekafka.Record("clicks", next.ID), 0},
		{"a new GUID", fakekafka.HeaderRecord(t, "clicks", "value", next.GUID), 1},
		{"a key's GUID", fakekafka.HeaderRecord(t, "clicks", "key", next.GUID), 1},
		{"a key's id", &kgo.Record{Topic: "clicks", Key: fakekafka.Record("", 78).Value}, 1},
	} {
		f.broker.Produce(t, step.record)
		written, hints = written+1, hints+step.hints
		await(step.name, func(seen *tally) bool { return seen.messages == written && seen.hints == hints })
	}
	await("the totals", func(seen *tally) bool { return seen.bytes == 39 && seen.offsets[""] == [2]int64{10, 10} })
	if groups, err := kadm.NewClient(f.broker.Client(t)).ListGroups(t.Context()); err != nil || len(groups) > 0 {
		t.Errorf("got groups %v and %v, want none", groups, err)
	}
}

func TestAnIDThatBecomesTheLatestAgainIsAHint(t *testing.T) {
	f := newFixture(t)
	id := f.registry.Register(t, "clicks-value", avro("id int")).ID
	f.mustCreate()
	await := f.follow()
	f.registry.DeleteLatest(t, "clicks-value")
	f.expect("clicks-value type_changed id breaking")
	f.broker.Produce(t, fakekafka.Record("clicks", id))
	await("a hint", func(seen *tally) bool { return seen.hints == 1 })
}

func TestFollowerKeepsUpWithTopics(t *testing.T) {
	f := newFixture(t)
	f.source.Options = sources.Values{"TOPIC PATTERN": {"views.*"}}
	f.mustCreate()
	await := f.follow()
	f.broker.AddTopics(t, "views", "views.eu")
	await("the new topics", func(seen *tally) bool { return seen.hints > 0 && len(seen.offsets) == 3 })
	f.broker.Produce(t, fakekafka.Record("views", 1), fakekafka.Record("views.eu", 1), fakekafka.Record("clicks", 1))
	await("their records", func(seen *tally) bool {
		return seen.messages == 2 && seen.offsets["views"] == [2]int64{1, 1} && seen.offsets[""] == [2]int64{2, 2}
	})

	if err := f.broker.DeleteTopic("views"); err != nil {
		t.Fatal(err)
	}
	f.broker.AddTopics(t, "views")
	await("the topic made anew", func(seen *tally) bool { return seen.offsets["views"] == [2]int64{} })
	f.broker.Client(t).PurgeTopicsFromClient("views")
	f.broker.Produce(t, fakekafka.Record("views", 1))
	await("its record", func(seen *tally) bool { return seen.messages == 3 })
}

func TestFollowerFailsWhenTheClusterGoes(t *testing.T) {
	f := newFixture(t)
	f.mustCreate()
	await := f.follow()
	f.broker.Close()
	await("the failure", func(seen *tally) bool {
		return seen.err != nil && strings.Contains(seen.err.Error(), "could not connect to Kafka")
	})
	f.expectFailure("connection refused")
}
