// Package fakekafka runs stand-ins for a Kafka cluster and a schema registry inside a test: franz-go's kfake and srfake.
// Both listen on loopback and end with the test.
package fakekafka

import (
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sr"
)

// A Broker is a cluster of one broker.
type Broker struct {
	*kfake.Cluster
	client *kgo.Client
}

// StartBroker starts a cluster with no topics.
func StartBroker(t testing.TB, opts ...kfake.Opt) *Broker {
	t.Helper()
	cluster, err := kfake.NewCluster(append([]kfake.Opt{kfake.NumBrokers(1)}, opts...)...)
	must(t, err)
	t.Cleanup(cluster.Close)
	return &Broker{Cluster: cluster}
}

// Addr returns the broker's host and port.
func (b *Broker) Addr() string { return b.ListenAddrs()[0] }

// AddTopics creates topics of two partitions.
func (b *Broker) AddTopics(t testing.TB, names ...string) {
	t.Helper()
	for _, name := range names {
		must(t, b.CreateTopic(name, 2, nil))
	}
}

// Client returns the test's own client, made with the options of the first call.
func (b *Broker) Client(t testing.TB, opts ...kgo.Opt) *kgo.Client {
	t.Helper()
	if b.client == nil {
		client, err := kgo.NewClient(append([]kgo.Opt{
			kgo.SeedBrokers(b.Addr()), kgo.ProducerLinger(0), kgo.RecordPartitioner(kgo.ManualPartitioner()),
		}, opts...)...)
		must(t, err)
		t.Cleanup(client.Close)
		b.client = client
	}
	return b.client
}

// Produce writes records to the partitions that they name, and returns when the broker has them.
func (b *Broker) Produce(t testing.TB, records ...*kgo.Record) {
	t.Helper()
	must(t, b.Client(t).ProduceSync(t.Context(), records...).FirstErr())
}

// Record returns a record of six bytes whose value starts with a schema's id.
func Record(topic string, id int) *kgo.Record {
	value, _ := new(sr.ConfluentHeader).AppendEncode(nil, id, nil) // it never fails
	return &kgo.Record{Topic: topic, Value: append(value, 2)}
}

// HeaderRecord returns a record that names the schema of its "key" or its "value" by GUID, in a header.
func HeaderRecord(t testing.TB, topic, part, guid string) *kgo.Record {
	t.Helper()
	id, err := new(sr.ConfluentHeader).AppendEncodeGUID(nil, guid, nil)
	must(t, err)
	return &kgo.Record{Topic: topic, Value: []byte{2}, Headers: []kgo.RecordHeader{{Key: "__" + part + "_schema_id", Value: id}}}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
