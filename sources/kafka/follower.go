package kafka

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/plumbline-db/plumbline/internal/upstream/kafkadial"
	"github.com/plumbline-db/plumbline/internal/upstream/limit"
	"github.com/plumbline-db/plumbline/sources"
)

const (
	// surveyInterval is how soon a follower notices new topics and partitions, and a cluster that has gone.
	surveyInterval = 3 * time.Second
	surveyTimeout  = 15 * time.Second
	// fetchSize keeps a follower's buffers small: it has no use for the payloads.
	fetchSize = 4 << 20
)

// Follow reads partitions directly. It joins no group and commits no offset, so the cluster keeps nothing for it.
func (c *checker) Follow(ctx context.Context, report func(sources.Event)) error {
	client, err := kafkadial.NewClient(c.connection,
		kgo.ConsumeResetOffset(kgo.NewOffset().AtEnd()), kgo.MetadataMinAge(time.Second),
		kgo.FetchMaxBytes(int32(min(fetchSize, limit.Reply.Load()/2))),
		kgo.KeepControlRecords()) // or a transaction's marker would leave the position short of the end
	if err != nil {
		return err
	}
	defer client.Close()
	f := &follower{checker: c, client: client, report: report, topics: map[string]*progress{}}
	return kafkadial.Explain(c.connection, f.run(ctx))
}

type follower struct {
	*checker
	client *kgo.Client
	report func(sources.Event)
	topics map[string]*progress
}

func (f *follower) run(ctx context.Context) error {
	for first := true; ; first = false {
		changed, err := f.survey(ctx, first)
		if err != nil {
			return err
		}
		if first || changed {
			f.reportOffsets(!first)
		}
		if err := f.read(ctx); err != nil {
			return err
		}
	}
}

// read takes in records until the next survey is due.
func (f *follower) read(ctx context.Context) error {
	due, cancel := context.WithTimeout(ctx, surveyInterval)
	defer cancel()
	for due.Err() == nil {
		fetches := f.client.PollFetches(due)
		if err := firstFatal(fetches); err != nil {
			return err
		}
		fetches.EachTopic(f.take)
		if !f.selector.isSole() && !fetches.Empty() {
			f.report(f.total())
		}
	}
	return ctx.Err()
}

// firstFatal passes over what the client mends by itself, and what the next survey will.
func firstFatal(fetches kgo.Fetches) error {
	for _, failure := range fetches.Errors() {
		var truncated *kgo.ErrDataLoss
		switch err := failure.Err; {
		case errors.Is(err, kerr.TopicAuthorizationFailed):
			return topicDenied(failure.Topic)
		case errors.Is(err, context.DeadlineExceeded), errors.As(err, &truncated), kerr.IsRetriable(err):
		default:
			return err
		}
	}
	return nil
}

func (f *follower) take(fetched kgo.FetchTopic) {
	topic := f.topics[fetched.Topic]
	if topic == nil {
		return
	}
	event := sources.Event{Table: f.subsource(fetched.Topic), HasOffsets: true}
	for _, partition := range fetched.Partitions {
		for _, record := range partition.Records {
			topic.positions[record.Partition] = position{read: record.Offset + 1, end: max(partition.HighWatermark, record.Offset+1)}
			if !record.Attrs.IsControl() {
				f.count(record, &event)
			}
		}
	}
	event.Known, event.Committed = topic.offsets()
	f.report(event)
}

func (f *follower) count(record *kgo.Record, event *sources.Event) {
	event.Messages++
	event.Updates++
	event.Bytes += int64(len(record.Key) + len(record.Value))
	for _, p := range f.parts {
		if f.seen.meet(record, p.part) {
			event.Hint = true
		}
	}
}

func (f *follower) subsource(topic string) sources.TableName {
	if f.selector.isSole() {
		return sources.TableName{}
	}
	return sources.TableName{Name: topic}
}

func (f *follower) reportOffsets(hint bool) {
	if !f.selector.isSole() {
		for _, name := range slices.Sorted(maps.Keys(f.topics)) {
			event := sources.Event{Table: f.subsource(name), HasOffsets: true}
			event.Known, event.Committed = f.topics[name].offsets()
			f.report(event)
		}
	}
	total := f.total()
	total.Hint = hint
	f.report(total)
}

// total holds the source's own offsets: the sums over all its partitions.
func (f *follower) total() sources.Event {
	event := sources.Event{HasOffsets: len(f.topics) > 0}
	for _, topic := range f.topics {
		known, committed := topic.offsets()
		event.Known, event.Committed = event.Known+known, event.Committed+committed
	}
	return event
}
