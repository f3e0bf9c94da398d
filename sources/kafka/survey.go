package kafka

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// endOfLog is the timestamp that asks for a partition's end.
const endOfLog = -1

// progress is how far a follower has read one topic.
type progress struct {
	id        [16]byte
	positions map[int32]position
}

type position struct{ read, end int64 }

func (p *progress) offsets() (known, committed int64) {
	for _, at := range p.positions {
		known, committed = known+at.end, committed+at.read
	}
	return known, committed
}

// survey stops reading topics that are gone, starts on new partitions at their ends, and reports whether it did either.
// It also finds out that the cluster cannot be reached, which a fetch would only keep retrying.
func (f *follower) survey(ctx context.Context, first bool) (changed bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, surveyTimeout)
	defer cancel()
	selector := f.selector
	selector.mustRead = first // or each attempt would say that it is listening, and fail at its first fetch
	found, err := selector.list(ctx, f.client, slices.Collect(maps.Keys(f.topics)))
	if err != nil {
		return false, err
	}
	for name, topic := range f.topics {
		if now, exists := found[name]; !exists || now.TopicID != topic.id {
			f.client.PurgeTopicsFromClient(name)
			delete(f.topics, name)
			changed = true
		}
	}
	request := f.unread(found)
	if len(request.Topics) == 0 {
		return changed, nil
	}
	response, err := request.RequestWith(ctx, f.client)
	if err != nil {
		return false, err
	}
	started, err := f.start(response)
	return changed || started, err
}

// unread returns a request for the ends of the partitions that are not being read yet.
func (f *follower) unread(found topics) *kmsg.ListOffsetsRequest {
	request := kmsg.NewPtrListOffsetsRequest()
	for name, topic := range found {
		if f.topics[name] == nil {
			f.topics[name] = &progress{id: topic.TopicID, positions: map[int32]position{}}
		}
		wanted := kmsg.ListOffsetsRequestTopic{Topic: name}
		for _, partition := range topic.Partitions {
			if _, reading := f.topics[name].positions[partition.Partition]; !reading {
				end := kmsg.NewListOffsetsRequestTopicPartition()
				end.Partition, end.Timestamp = partition.Partition, endOfLog
				wanted.Partitions = append(wanted.Partitions, end)
			}
		}
		if len(wanted.Partitions) > 0 {
			request.Topics = append(request.Topics, wanted)
		}
	}
	return request
}

// start leaves a partition that has no leader yet to the next survey.
func (f *follower) start(ends *kmsg.ListOffsetsResponse) (started bool, err error) {
	offsets := map[string]map[int32]kgo.Offset{}
	for _, topic := range ends.Topics {
		for _, partition := range topic.Partitions {
			switch err := kerr.ErrorForCode(partition.ErrorCode); {
			case errors.Is(err, kerr.TopicAuthorizationFailed):
				return false, topicDenied(topic.Topic)
			case kerr.IsRetriable(err), f.topics[topic.Topic] == nil:
				continue
			case err != nil:
				return false, err
			}
			if offsets[topic.Topic] == nil {
				offsets[topic.Topic] = map[int32]kgo.Offset{}
			}
			offsets[topic.Topic][partition.Partition] = kgo.NewOffset().At(partition.Offset)
			f.topics[topic.Topic].positions[partition.Partition] = position{read: partition.Offset, end: partition.Offset}
		}
	}
	f.client.AddConsumePartitions(offsets)
	return len(offsets) > 0, nil
}
