package params

import (
	"maps"
	"strconv"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/clusters"
	"github.com/plumbline-db/plumbline/internal/params/rules"
)

// A scope is a kind of object that has overrides: their durable rows, and the working copy that look-ups read.
type scope struct {
	kind    rules.Kind
	stored  *catalog.Collection[override]
	working *catalog.Collection[overrides]
}

// overrides are all of one object's.
type overrides struct {
	objectID string
	byName   map[string]ruled
}

func newScope(kind rules.Kind) *scope {
	return &scope{
		kind:    kind,
		stored:  catalog.Durable(string(kind)+"_system_configurations", overrideKey),
		working: catalog.Volatile(string(kind)+"_overrides", func(o *overrides) string { return o.objectID }),
	}
}

var (
	clusterScope = newScope(rules.Cluster)
	replicaScope = newScope(rules.Replica)
	scopes       = []*scope{clusterScope, replicaScope}
)

func scopeOf(kind rules.Kind) *scope {
	if kind == rules.Cluster {
		return clusterScope
	}
	return replicaScope
}

// of returns an object's overrides, which the caller must not change.
func (s *scope) of(r catalog.Reader, objectID string) map[string]ruled {
	if o := s.working.Get(r, objectID); o != nil {
		return o.byName
	}
	return nil
}

// An update adds a durable row or retracts one. A changed row is one of each.
type update struct {
	*override
	retract bool
}

func (s *scope) updates(tx *catalog.Txn) (updates []update) {
	for _, c := range s.stored.Changes(tx) {
		if c.Before != nil && c.After != nil && *c.Before == *c.After {
			continue // its retraction would match its addition
		}
		if c.Before != nil {
			updates = append(updates, update{c.Before, true})
		}
		if c.After != nil {
			updates = append(updates, update{c.After, false})
		}
	}
	return updates
}

// apply is the only writer of the working copy. A retraction removes an entry only if it still has the retracted
// value, so the updates of one commit may come in any order.
func (s *scope) apply(tx *catalog.Txn, updates []update) {
	touched := map[string]map[string]ruled{}
	for _, u := range updates {
		byName := touched[u.ObjectID]
		if byName == nil {
			byName = map[string]ruled{}
			maps.Copy(byName, s.of(tx, u.ObjectID))
			touched[u.ObjectID] = byName
		}
		if !u.retract {
			byName[u.Name] = u.ruled
		} else if byName[u.Name] == u.ruled {
			delete(byName, u.Name)
		}
	}
	for id, byName := range touched {
		if len(byName) == 0 {
			s.working.Delete(tx, id)
		} else {
			s.working.Put(tx, &overrides{id, byName})
		}
	}
}

var environmentContext = rules.Context{Kind: rules.Environment, Key: environmentKey}

// contextOf returns the context of the cluster or replica with that id.
func contextOf(r catalog.Reader, id string) (context rules.Context, exists bool) {
	if replica := clusters.Replicas.Get(r, id); replica != nil {
		return replicaContext(clusters.Kind.Get(r, replica.ClusterID), replica), true
	}
	if cluster := clusters.Kind.Get(r, id); cluster != nil {
		return clusterContext(cluster), true
	}
	return rules.Context{}, false
}

func allContexts(r catalog.Reader) (contexts []rules.Context) {
	for _, cluster := range clusters.Kind.All(r) {
		contexts = append(contexts, contextsIn(r, cluster)...)
	}
	return contexts
}

// contextsIn returns a cluster's context, followed by its replicas'.
func contextsIn(r catalog.Reader, cluster *clusters.Cluster) []rules.Context {
	contexts := []rules.Context{clusterContext(cluster)}
	for _, replica := range clusters.ReplicasOf(r, cluster.ID) {
		contexts = append(contexts, replicaContext(cluster, replica))
	}
	return contexts
}

func clusterContext(c *clusters.Cluster) rules.Context {
	return rules.Context{Kind: rules.Cluster, Key: c.ID, Attributes: map[string]string{
		rules.ClusterID: c.ID, rules.ClusterName: c.Name, rules.IsBuiltin: strconv.FormatBool(clusters.Builtin(c.ID)),
	}}
}

func replicaContext(c *clusters.Cluster, r *clusters.Replica) rules.Context {
	attributes := map[string]string{
		rules.ClusterID: c.ID, rules.ClusterName: c.Name, rules.IsBuiltin: strconv.FormatBool(clusters.Builtin(r.ID)),
		rules.ReplicaID: r.ID, rules.ReplicaName: r.Name, rules.ReplicaSize: r.Size,
	}
	if r.SizeFamily != "" {
		attributes[rules.ReplicaSizeFamily] = r.SizeFamily
	}
	return rules.Context{Kind: rules.Replica, Key: r.ID, Attributes: attributes}
}

// changedObjects returns the ids of the objects that a transaction has created, dropped, or given another context.
func changedObjects(tx *catalog.Txn) (ids []string) {
	for _, c := range clusters.Kind.Changes(tx) {
		if c.Before != nil && c.After != nil && c.Before.Name == c.After.Name {
			continue
		}
		ids = append(ids, c.Key)
		if c.Before != nil {
			for _, replica := range clusters.ReplicasOf(tx, c.Key) {
				ids = append(ids, replica.ID)
			}
		}
	}
	for _, c := range clusters.Replicas.Changes(tx) {
		ids = append(ids, c.Key)
	}
	return ids
}
