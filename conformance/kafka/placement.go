package kafka

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/constraint"
)

// A placement is Confluent's way of asking for replicas, and for observers, by rack.
type placement struct {
	Replicas  []share `json:"replicas"`
	Observers []share `json:"observers"`
}

type share struct {
	Count       int `json:"count"`
	Constraints struct {
		Rack string `json:"rack"`
	} `json:"constraints"`
}

// parsePlacement returns nil for a topic that has none.
func parsePlacement(text string) (*placement, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	var p placement
	if err := json.Unmarshal([]byte(text), &p); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(slices.Concat(p.Replicas, p.Observers), func(s share) bool { return s.Count < 1 }) {
		return nil, errors.New("a count is below 1")
	}
	if len(p.Replicas) == 0 {
		return nil, nil
	}
	return &p, nil
}

func (p *placement) settings() conformance.Settings {
	copies, constraints := byRack(slices.Concat(p.Replicas, p.Observers))
	settings := conformance.Settings{"num_replicas": strconv.Itoa(copies), "constraints": constraints}
	if len(p.Observers) > 0 {
		voters, voterConstraints := byRack(p.Replicas)
		settings["num_voters"], settings["voter_constraints"] = strconv.Itoa(voters), voterConstraints
	}
	return settings
}

func byRack(shares []share) (total int, constraints string) {
	var terms []constraint.Term
	for _, s := range shares {
		total += s.Count
		rack := s.Constraints.Rack
		if i := slices.IndexFunc(terms, func(t constraint.Term) bool { return t.Conjunction[0].Value == rack }); i >= 0 {
			terms[i].Count += s.Count
		} else if rack != "" {
			terms = append(terms, constraint.Term{Conjunction: constraint.Conjunction{{Key: rackTier, Value: rack}}, Count: s.Count})
		}
	}
	return total, constraint.NewSet(terms...).String()
}

// markObservers makes non-voters of the observers, which Metadata lists like any replica. They stand last, and are out
// of the ISR unless they were promoted; that an observer is out of it is no fault.
func (p *placement) markObservers(r *conformance.Range, brokerRacks map[int64]string) {
	if p == nil {
		return
	}
	for _, s := range p.Observers {
		left := s.Count
		for _, lagging := range []bool{true, false} {
			for i := len(r.Replicas) - 1; i >= 0 && left > 0; i-- {
				replica := &r.Replicas[i]
				inRack := s.Constraints.Rack == "" || brokerRacks[replica.Store] == s.Constraints.Rack
				if replica.Role != conformance.Voter || replica.Lagging != lagging || !inRack {
					continue
				}
				if !lagging {
					r.MinVoters-- // a promoted observer counts toward min.insync.replicas
				}
				replica.Role, replica.Lagging = conformance.NonVoter, false
				left--
			}
		}
	}
}
