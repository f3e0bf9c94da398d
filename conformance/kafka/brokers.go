package kafka

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/sources"
)

const rackTier = "rack"

// racks holds the tiers above each rack.
type racks map[string]conformance.Locality

func parseRacks(options sources.Values) (racks, error) {
	r := racks{}
	for pair := range slices.Chunk(options[racksOption], 2) {
		name := pair[0]
		tiers, err := conformance.ParseLocality(pair[len(pair)-1])
		switch _, repeated := r[name]; {
		case err != nil:
			return nil, fmt.Errorf("RACKS: %w", err)
		case repeated:
			return nil, fmt.Errorf("RACKS gives rack %q twice", name)
		case rackOf(tiers) != "":
			return nil, fmt.Errorf("RACKS must not give rack %q a tier called rack: the broker supplies that", name)
		}
		r[name] = tiers
	}
	return r, nil
}

func rackOf(locality conformance.Locality) string {
	if i := slices.IndexFunc(locality, func(t conformance.Tier) bool { return t.Key == rackTier }); i >= 0 {
		return locality[i].Value
	}
	return ""
}

// addStores adds the live brokers, and the dead ones that are still assigned a replica. Metadata says nothing of a dead
// broker, so its rack is the one that it last had.
func addStores(o *conformance.Observation, live []kmsg.MetadataResponseBroker, topics []topic, r racks, known []conformance.Store) {
	added := map[int32]bool{}
	add := func(id int32, rack string, live bool) {
		added[id] = true
		store := conformance.Store{ID: int64(id), Node: int64(id), Name: fmt.Sprintf("broker %d", id), Live: live}
		if rack != "" {
			store.Locality = append(slices.Clone(r[rack]), conformance.Tier{Key: rackTier, Value: rack})
		}
		if _, given := r[rack]; rack != "" && len(r) > 0 && !given {
			o.Warnings = append(o.Warnings, fmt.Sprintf("%s is in rack %q, which RACKS does not list", store.Name, rack))
		}
		o.Stores = append(o.Stores, store)
	}
	for _, broker := range live {
		add(broker.NodeID, *cmp.Or(broker.Rack, new("")), true)
	}
	lastRacks := map[int64]string{}
	for _, store := range known {
		lastRacks[store.ID] = rackOf(store.Locality)
	}
	for _, t := range topics {
		for _, p := range t.partitions {
			for _, id := range p.Replicas {
				if !added[id] {
					add(id, lastRacks[int64(id)], false)
				}
			}
		}
	}
}
