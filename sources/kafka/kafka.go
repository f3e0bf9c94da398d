// Package kafka watches the schemas that a registry holds for Kafka topics.
//
// A check asks a broker which topics exist, and the registry for the latest version of each of their subjects. It reads
// no record. FOLLOW reads new records, outside any consumer group, and looks only at their schema ids.
package kafka

import (
	"context"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/plumbline-db/plumbline/internal/upstream/kafkadial"
	"github.com/plumbline-db/plumbline/internal/upstream/registry"
	"github.com/plumbline-db/plumbline/internal/upstream/shared"
	"github.com/plumbline-db/plumbline/sources"
)

// Connector adds CREATE CONNECTION ... TO KAFKA.
func Connector() sources.Connector {
	return sources.Connector{
		Kind:    kafkadial.Kind,
		Options: kafkadial.Options(),
		Check: func(connection sources.Connection) error {
			_, err := kafkadial.ClientOptions(connection)
			return err
		},
		Validate: kafkadial.Validate,
	}
}

// RegistryConnector adds CREATE CONNECTION ... TO CONFLUENT SCHEMA REGISTRY.
func RegistryConnector() sources.Connector {
	return sources.Connector{
		Kind:    registry.Kind,
		Options: registry.Options(),
		Check: func(connection sources.Connection) error {
			client, err := registry.Open(connection)
			if err == nil {
				client.Close()
			}
			return err
		},
		Validate: func(ctx context.Context, connection sources.Connection) error {
			client, err := registry.Open(connection)
			if err != nil {
				return err
			}
			defer client.Close()
			return client.Validate(ctx)
		},
	}
}

// Adapter adds CREATE SOURCE ... FROM KAFKA. It needs both connectors.
func Adapter() sources.Adapter {
	all := &clients{
		brokers: shared.Clients[*kgo.Client]{
			Open:  func(connection sources.Connection) (*kgo.Client, error) { return kafkadial.NewClient(connection) },
			Close: (*kgo.Client).Close,
		},
		registries: shared.Clients[*registry.Client]{Open: registry.Open, Close: (*registry.Client).Close},
	}
	return sources.Adapter{
		Kind:      kafkadial.Kind,
		Connector: kafkadial.Kind,
		Options:   topicOptions(),
		Formats:   &sources.Formats{Names: []string{"AVRO", "PROTOBUF", "JSON"}, Registry: registry.Kind, Options: namingOptions()},
		Open: func(source sources.Source) (sources.Checker, error) {
			c := &checker{connection: source.Connection}
			if err := c.open(source, all); err != nil {
				_ = c.Close()
				return nil, err
			}
			return c, nil
		},
	}
}

// clients are shared by all the sources of an adapter.
type clients struct {
	brokers    shared.Clients[*kgo.Client]
	registries shared.Clients[*registry.Client]
}
