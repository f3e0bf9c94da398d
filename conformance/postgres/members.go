package postgres

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/conformance"
)

// A member is a server that holds, or should hold, a copy.
type member struct {
	name               string
	locality           conformance.Locality
	connected, lagging bool
}

// describe takes the declared members, of which the first is the primary.
func (p *primary) describe(members []member) (*conformance.Observation, error) {
	sync, err := parseSynchronous(p.synchronous)
	if err != nil {
		return nil, err
	}
	declared := len(members)
	members = p.complete(members, sync)
	o := &conformance.Observation{
		Availability: conformance.FixedLeader,
		Objects:      []conformance.Object{{Name: conformance.Name{Database: p.database}}},
	}
	cluster, voters := conformance.Range{ID: 1, MinVoters: 1 + sync.count}, 0
	for i, m := range members {
		id := int64(i + 1)
		store := conformance.Store{ID: id, Node: id, Name: "standby " + m.name, Locality: m.locality, Live: m.connected}
		replica := conformance.Replica{Store: id, Role: conformance.NonVoter, Lagging: m.lagging}
		if i == 0 {
			store.Name, replica.Leaseholder = "the primary", true
		}
		if i == 0 || sync.lists(m.name) {
			replica.Role = conformance.Voter
			voters++
		}
		if i >= declared {
			o.Warnings = append(o.Warnings, fmt.Sprintf("standby %q is not among STANDBYS, so where it is is not known", m.name))
		}
		o.Stores, cluster.Replicas = append(o.Stores, store), append(cluster.Replicas, replica)
	}
	wanted := conformance.Settings{"num_replicas": strconv.Itoa(len(members))}
	if voters < len(members) {
		wanted["num_voters"] = strconv.Itoa(voters)
	}
	o.Zones, o.Ranges = []conformance.Zone{{Settings: wanted, Implied: true}}, []conformance.Range{cluster}
	return o, nil
}

// complete marks the members that are connected, and adds the standbys that are connected or synchronous without being
// declared. A logical subscriber is a copy only if somebody says so.
func (p *primary) complete(members []member, sync synchronous) []member {
	for _, s := range p.senders {
		i := 1 + slices.IndexFunc(members[1:], func(m member) bool { return !m.connected && strings.EqualFold(m.name, s.Name) })
		if i == 0 && s.Logical && !sync.names(s.Name) {
			continue
		}
		if i == 0 {
			i, members = len(members), append(members, member{name: s.Name})
		}
		members[i].connected, members[i].lagging = true, s.State != "streaming"
	}
	for _, name := range sync.standbys {
		if name != anyStandby && !slices.ContainsFunc(members[1:], func(m member) bool { return strings.EqualFold(m.name, name) }) {
			members = append(members, member{name: name})
		}
	}
	return members
}
