package kafka_test

import (
	"fmt"
	"maps"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/conformance/kafka"
	"github.com/plumbline-db/plumbline/internal/placement/placementtest"
	"github.com/plumbline-db/plumbline/internal/placement/report"
	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/sources"
)

type partition = kmsg.MetadataResponseTopicPartition

// A cluster is one fake broker that answers Metadata for several, and has one topic, clicks.
type cluster struct {
	*kfake.Cluster
	mu         sync.Mutex
	racks      map[int32]string
	partitions []partition
}

func newCluster(t *testing.T, configs map[string]string, partitions ...partition) *cluster {
	t.Helper()
	c := &cluster{Cluster: kfake.MustCluster(kfake.NumBrokers(1)), racks: map[int32]string{0: "a", 1: "b", 2: "c"}, partitions: partitions}
	t.Cleanup(c.Close)
	if err := c.CreateTopic("clicks", 1, configs); err != nil {
		t.Fatal(err)
	}
	host, port, _ := net.SplitHostPort(c.ListenAddrs()[0])
	number, _ := strconv.Atoi(port)
	c.ControlKey(int16(kmsg.Metadata), func(request kmsg.Request) (kmsg.Response, error, bool) {
		c.KeepControl()
		c.mu.Lock()
		defer c.mu.Unlock()
		response := request.ResponseKind().(*kmsg.MetadataResponse)
		for _, id := range slices.Sorted(maps.Keys(c.racks)) {
			response.Brokers = append(response.Brokers, kmsg.MetadataResponseBroker{NodeID: id, Host: host, Port: int32(number), Rack: new(c.racks[id])})
		}
		response.Topics = []kmsg.MetadataResponseTopic{{Topic: new("clicks"), Partitions: slices.Clone(c.partitions)}}
		for i := range c.partitions {
			response.Topics[0].Partitions[i].Partition = int32(i)
		}
		return response, nil, true
	})
	return c
}

func (c *cluster) change(edit func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	edit()
}

func target(broker string) conformance.Target {
	return conformance.Target{Connection: sources.Connection{Options: sources.Values{"BROKER": {broker}, "SECURITY PROTOCOL": {"PLAINTEXT"}}}}
}

func (c *cluster) judge(t *testing.T) *report.Report {
	t.Helper()
	return placementtest.Judge(t, kafka.Kind(), target(c.ListenAddrs()[0]))
}

func on(leader int32, replicas []int32, isr ...int32) partition {
	return partition{Leader: leader, Replicas: replicas, ISR: isr}
}

var all = []int32{0, 1, 2}

func TestContract(t *testing.T) {
	c := newCluster(t, map[string]string{"min.insync.replicas": "2"}, on(0, all, all...), on(2, all, all...))
	reachable, unreachable := target(c.ListenAddrs()[0]), target(fmt.Sprintf("%s:%d", testserver.Host, testserver.FreePort(t)))
	reachable.Options = sources.Values{"RACKS": {"a", "region=oslo", "b", "region=oslo", "c", "region=lyon"}}
	maps.Copy(unreachable.Connection.Options, sources.Values{
		"SECURITY PROTOCOL": {"SASL_PLAINTEXT"}, "SASL MECHANISMS": {"PLAIN"}, "SASL USERNAME": {"watch"}, "SASL PASSWORD": {placementtest.Secret},
	})
	r := placementtest.Judge(t, kafka.Kind(), reachable)
	if len(r.Critical) != 1 || r.Critical[0].Locality != "region=oslo" || r.System.Stores[2].Locality.String() != "region=lyon,rack=c" {
		t.Errorf("the critical localities are %+v, and the stores %+v", r.Critical, r.System.Stores)
	}
	placementtest.Contract(t, placementtest.Fixture{
		Kind: kafka.Kind(), Availability: conformance.ElectedLeader, Target: reachable, Unreachable: unreachable,
		Lose: func() int64 {
			c.change(func() {
				delete(c.racks, 2)
				c.partitions = []partition{on(0, all, 0, 1), on(1, all, 0, 1)}
			})
			return 2
		},
	})
}

func TestAvailabilityIsNotAMajority(t *testing.T) {
	placementtest.Expect(t, newCluster(t, nil, on(0, all, 0), on(-1, all, all...)).judge(t),
		"clicks: under_replicated, manual: wanted 3 healthy voters, found 1 (broker 1 is behind, broker 2 is behind)",
		"clicks: unavailable, blocked: wanted a healthy leader, found none")
	placementtest.Expect(t, newCluster(t, map[string]string{"min.insync.replicas": "3"}, on(0, all, 0, 1)).judge(t),
		"clicks: unavailable, blocked: wanted 3 healthy voters for a write, found 2 (broker 2 is behind)",
		"clicks: under_replicated, blocked: wanted 3 healthy voters, found 2 (broker 2 is behind)")
}

func TestAReassignmentLooksOverReplicated(t *testing.T) {
	two := []int32{0, 1}
	r := newCluster(t, nil, on(0, all, two...), on(0, two, two...)).judge(t)
	placementtest.Expect(t, r, "clicks: over_replicated, manual: wanted 2 voters, found 3")
	if id := r.System.Ranges.ID(1); id%1_000_000 != 1 || len(r.Warnings) > 0 {
		t.Errorf("partition 1 has the id %d, and the warnings are %+v", id, r.Warnings)
	}
}

func (c *cluster) answerConfigs(code int16, configs map[string]string) {
	c.ControlKey(int16(kmsg.DescribeConfigs), func(request kmsg.Request) (kmsg.Response, error, bool) {
		c.KeepControl()
		resource := kmsg.DescribeConfigsResponseResource{ResourceType: kmsg.ConfigResourceTypeTopic, ResourceName: "clicks", ErrorCode: code}
		for name, value := range configs {
			resource.Configs = append(resource.Configs, kmsg.DescribeConfigsResponseResourceConfig{Name: name, Value: &value})
		}
		response := request.ResponseKind().(*kmsg.DescribeConfigsResponse)
		response.Resources = append(response.Resources, resource)
		return response, nil, true
	})
}

func TestObservers(t *testing.T) {
	c := newCluster(t, nil, on(0, all, 0, 1))
	c.answerConfigs(0, map[string]string{"min.insync.replicas": "2", "confluent.placement.constraints": `{"version": 2,
		"replicas": [{"count": 1, "constraints": {"rack": "a"}}, {"count": 1, "constraints": {"rack": "b"}}],
		"observers": [{"count": 1, "constraints": {"rack": "c"}}], "observerPromotionPolicy": "under-min-isr"}`})
	placementtest.Expect(t, c.judge(t))

	c.change(func() { c.partitions = []partition{on(0, all, 0, 2)} })
	placementtest.Expect(t, c.judge(t),
		"clicks: under_replicated, manual: wanted 2 healthy voters and 1 healthy non-voter, found 1 and 1 (broker 1 is behind)")

	c.change(func() { c.racks[3], c.partitions = "a", []partition{on(0, []int32{0, 3, 2}, 0, 3)} })
	placementtest.Expect(t, c.judge(t),
		"clicks: constraints, manual: wanted 1 replica on [+rack=b], found 0",
		"clicks: voter_constraints, manual: wanted 1 voter on [+rack=b], found 0")
}

func TestUnreadableConfigsAreNotGuessed(t *testing.T) {
	c := newCluster(t, nil, on(0, all, all...))
	c.answerConfigs(kerr.TopicAuthorizationFailed.Code, nil)
	if _, err := kafka.Kind().Provider.Observe(t.Context(), target(c.ListenAddrs()[0])); err == nil || !strings.Contains(err.Error(), `configs of topic "clicks"`) {
		t.Errorf("got %v", err)
	}
}

func TestUncontrolledBrokersConform(t *testing.T) {
	c := kfake.MustCluster(kfake.NumBrokers(3), kfake.SeedTopics(4, "a", "a.b", "a0"))
	defer c.Close()
	r := placementtest.Judge(t, kafka.Kind(), target(c.ListenAddrs()[0]))
	placementtest.Expect(t, r)
	for _, o := range r.Objects {
		if o.Ranges != 4 || len(r.Objects) != 3 {
			t.Errorf("%v, one of %d objects, has %d ranges", o.Name, len(r.Objects), o.Ranges)
		}
	}
}
