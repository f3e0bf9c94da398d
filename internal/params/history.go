package params

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/module"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/internal/params/rules"
)

// historyLength is how many changes are kept.
const historyLength = 10_000

// recordHistory adds a line for each value that the transaction set differently. A change in the environment is one
// line, not one for each object that inherits it.
func recordHistory(tx *catalog.Txn) {
	before, after := environmentOf(tx.Before()), environmentOf(tx)
	var changes []*change
	for _, name := range keysOf(before, after) {
		old, existed := before[name]
		now, exists := after[name]
		if old != now {
			changes = append(changes, &change{Name: name, Old: valueIf(old, existed), New: valueIf(now, exists), Origin: now.origin})
		}
	}
	for _, id := range objectsWithNewLayers(tx) {
		if len(changes) >= historyLength {
			break
		}
		changes = append(changes, objectChanges(tx, id, before, after)...)
	}
	appendHistory(tx, changes[:min(len(changes), historyLength)])
}

func environmentOf(r catalog.Reader) map[string]setting {
	settings := map[string]setting{}
	for _, p := range all(r) {
		settings[p.Name] = p.inEnvironment(r)
	}
	return settings
}

func objectsWithNewLayers(tx *catalog.Txn) (ids []string) {
	for _, c := range slices.Concat(clusterScope.working.Changes(tx), replicaScope.working.Changes(tx)) {
		ids = append(ids, c.Key)
	}
	for _, c := range pins.Changes(tx) {
		ids = append(ids, c.Key)
	}
	slices.SortFunc(ids, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	return slices.Compact(ids)
}

func objectChanges(tx *catalog.Txn, id string, before, after map[string]setting) (changes []*change) {
	context, exists := contextOf(tx, id)
	if !exists {
		return nil
	}
	_, existed := contextOf(tx.Before(), id)
	oldLayers, newLayers := layersOf(tx.Before(), context.Kind, id), layersOf(tx, context.Kind, id)
	names := slices.Concat(keysOf(oldLayers.overrides, newLayers.overrides), keysOf(oldLayers.pins, newLayers.pins))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		old, now := oldLayers.over(name, before[name]), newLayers.over(name, after[name])
		if old.value != now.value || old.origin != now.origin {
			changes = append(changes, &change{
				Cluster: context.Attributes[rules.ClusterName], Replica: context.Attributes[rules.ReplicaName], Name: name,
				Old: valueIf(old, existed && old.origin != ""), New: valueIf(now, now.origin != ""), Origin: now.origin, Rule: now.rule,
			})
		}
	}
	return changes
}

func keysOf[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

func valueIf(s setting, present bool) *string {
	if !present {
		return nil
	}
	return &s.value
}

func appendHistory(tx *catalog.Txn, changes []*change) {
	now := time.Now().UTC().Truncate(time.Microsecond)
	for _, c := range changes {
		c.Number, c.At = objects.Next(tx, history.Name()), now
		history.Put(tx, c)
		history.Delete(tx, changeKey(c.Number-historyLength))
	}
}

func events(tx *catalog.Txn) (events []module.Event) {
	for _, c := range history.Changes(tx) {
		if c.After == nil {
			continue
		}
		fields := map[string]string{
			"cluster": c.After.Cluster, "replica": c.After.Replica, "name": c.After.Name,
			"origin": string(c.After.Origin), "rule": c.After.Rule,
		}
		maps.DeleteFunc(fields, func(_, value string) bool { return value == "" })
		for field, value := range map[string]*string{"old": c.After.Old, "new": c.After.New} {
			if value != nil {
				fields[field] = *value
			}
		}
		events = append(events, module.Event{Kind: "parameter", Fields: fields})
	}
	return events
}
