// Package kafka observes where a Kafka cluster keeps its partitions.
//
// A topic is a table, a partition is a range, and a broker is a store whose locality is its rack. A partition takes
// writes while it has a leader and min.insync.replicas in sync. Kafka never moves a replica unasked.
package kafka

import (
	"context"
	"errors"
	"fmt"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/upstream/kafkadial"
	"github.com/plumbline-db/plumbline/sources"
)

const (
	racksOption     = "RACKS"
	minInSyncConfig = "min.insync.replicas"
	placementConfig = "confluent.placement.constraints"
)

// Kind adds CREATE TOPOLOGY ... FROM KAFKA.
func Kind() conformance.Kind {
	return conformance.Kind{
		Name:      kafkadial.Kind,
		Connector: kafkadial.Kind,
		Options: []sources.Option{
			{Name: racksOption, Type: sources.TextMap, Description: "The wider tiers of each rack, as in (a 'region=oslo')."},
		},
		Check: func(options sources.Values) error {
			_, err := parseRacks(options)
			return err
		},
		Provider: provider{},
	}
}

type provider struct{}

func (provider) Observe(ctx context.Context, target conformance.Target) (*conformance.Observation, error) {
	racks, err := parseRacks(target.Options)
	if err != nil {
		return nil, err
	}
	client, err := kafkadial.NewClient(target.Connection)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	metadata, err := kmsg.NewPtrMetadataRequest().RequestWith(ctx, client)
	if err != nil {
		return nil, kafkadial.Explain(target.Connection, err)
	}
	topics, err := describeTopics(ctx, client, metadata.Topics)
	if err != nil {
		return nil, kafkadial.Explain(target.Connection, err)
	}
	o := &conformance.Observation{Availability: conformance.ElectedLeader}
	addStores(o, metadata.Brokers, topics, racks, target.Known)
	return o, addTopics(o, topics)
}

type topic struct {
	name       string
	partitions []kmsg.MetadataResponseTopicPartition
	configs    map[string]string
}

// describeTopics leaves out the topics that were deleted between its two requests.
func describeTopics(ctx context.Context, client *kgo.Client, listed []kmsg.MetadataResponseTopic) ([]topic, error) {
	request := kmsg.NewPtrDescribeConfigsRequest()
	partitions := map[string][]kmsg.MetadataResponseTopicPartition{}
	for _, t := range listed {
		switch err := kerr.ErrorForCode(t.ErrorCode); {
		case t.Topic == nil || errors.Is(err, kerr.UnknownTopicOrPartition):
		case err != nil && len(t.Partitions) == 0:
			return nil, fmt.Errorf("topic %q: %w", *t.Topic, err)
		default:
			partitions[*t.Topic] = t.Partitions
			request.Resources = append(request.Resources, kmsg.DescribeConfigsRequestResource{
				ResourceType: kmsg.ConfigResourceTypeTopic, ResourceName: *t.Topic, ConfigNames: []string{minInSyncConfig, placementConfig},
			})
		}
	}
	if len(partitions) == 0 {
		return nil, nil
	}
	response, err := request.RequestWith(ctx, client)
	if err != nil {
		return nil, err
	}
	if len(response.Resources) != len(partitions) {
		return nil, sqlerr.New(sqlerr.ConnectionFailure, "Kafka described the configs of %d of %d topics", len(response.Resources), len(partitions))
	}
	var topics []topic
	for _, resource := range response.Resources {
		err := kerr.ErrorForCode(resource.ErrorCode)
		if errors.Is(err, kerr.UnknownTopicOrPartition) {
			continue
		}
		if err != nil {
			return nil, sqlerr.New(sqlerr.ConnectionFailure, "could not read the configs of topic %q: %v", resource.ResourceName, err).
				WithHint("The user needs DESCRIBE and DESCRIBE_CONFIGS on the topics.")
		}
		topics = append(topics, topic{name: resource.ResourceName, partitions: partitions[resource.ResourceName], configs: values(resource.Configs)})
	}
	return topics, nil
}

func values(configs []kmsg.DescribeConfigsResponseResourceConfig) map[string]string {
	byName := map[string]string{}
	for _, config := range configs {
		if config.Value != nil {
			byName[config.Name] = *config.Value
		}
	}
	return byName
}
