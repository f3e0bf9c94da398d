package kafka

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/plumbline-db/plumbline/conformance"
)

// A range's id is a number made from its topic's name, followed by six digits of the partition's.
const (
	topicNumbers       = 1_000_000_000
	partitionsPerTopic = 1_000_000
)

func addTopics(o *conformance.Observation, topics []topic) error {
	brokerRacks := map[int64]string{}
	for _, store := range o.Stores {
		brokerRacks[store.ID] = rackOf(store.Locality)
	}
	slices.SortFunc(topics, func(a, b topic) int { return cmp.Compare(a.name, b.name) })
	taken := map[int64]bool{}
	for _, t := range topics {
		minInSync, err := strconv.Atoi(cmp.Or(t.configs[minInSyncConfig], "1"))
		if err != nil {
			return fmt.Errorf("topic %q: %s is %q, which is not a number", t.name, minInSyncConfig, t.configs[minInSyncConfig])
		}
		wanted, err := parsePlacement(t.configs[placementConfig])
		if err != nil {
			return fmt.Errorf("topic %q: %s: %w", t.name, placementConfig, err)
		}
		// No topic's name holds a slash, and '0' is the next byte.
		name := conformance.Name{Table: t.name}
		o.Objects = append(o.Objects, conformance.Object{Name: name, Start: t.name + "/", End: t.name + "0"})
		if wanted != nil {
			o.Zones = append(o.Zones, conformance.Zone{Name: name, Settings: wanted.settings()})
		} else {
			settings := conformance.Settings{"num_replicas": strconv.Itoa(replicationFactor(t.partitions))}
			o.Zones = append(o.Zones, conformance.Zone{Name: name, Settings: settings, Implied: true})
		}
		number := topicNumber(t.name, taken)
		for _, p := range t.partitions {
			r := conformance.Range{
				ID:    number*partitionsPerTopic + int64(p.Partition),
				Start: fmt.Sprintf("%s/%06d", t.name, p.Partition), End: fmt.Sprintf("%s/%06d", t.name, p.Partition+1),
				Replicas: replicas(p), MinVoters: minInSync,
			}
			wanted.markObservers(&r, brokerRacks)
			o.Ranges = append(o.Ranges, r)
		}
	}
	return nil
}

// topicNumber depends on the name alone, unless two names collide.
func topicNumber(name string, taken map[int64]bool) int64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(name))
	number := int64(hash.Sum64() % topicNumbers)
	for taken[number] {
		number++
	}
	taken[number] = true
	return number
}

// replicationFactor is the count that most partitions have, and the lower in a tie. Kafka stores none, and a partition
// that is being reassigned lists both its old and its new replicas.
func replicationFactor(partitions []kmsg.MetadataResponseTopicPartition) int {
	votes, best := map[int]int{}, 0
	for _, p := range partitions {
		n := len(p.Replicas)
		if votes[n]++; votes[n] > votes[best] || votes[n] == votes[best] && n < best {
			best = n
		}
	}
	return best
}

func replicas(p kmsg.MetadataResponseTopicPartition) []conformance.Replica {
	list := make([]conformance.Replica, len(p.Replicas))
	for i, broker := range p.Replicas {
		list[i] = conformance.Replica{
			Store: int64(broker), Leaseholder: broker == p.Leader,
			Lagging: !slices.Contains(p.ISR, broker) || slices.Contains(p.OfflineReplicas, broker),
		}
	}
	return list
}
