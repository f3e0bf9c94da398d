package params

import (
	"slices"

	"github.com/plumbline-db/plumbline/catalog"
)

// desired is the complete state that one scope's overrides should have, by object id.
type desired map[string]map[string]ruled

// reconcile writes the difference between a scope's overrides and want. An object that want lacks has none, which
// prunes what dropped objects left.
func (s *scope) reconcile(tx *catalog.Txn, want desired) {
	for _, have := range s.working.All(tx) {
		if _, wanted := want[have.objectID]; !wanted {
			s.reconcileObject(tx, have.objectID, nil)
		}
	}
	for id, byName := range want {
		s.reconcileObject(tx, id, byName)
	}
}

func (s *scope) reconcileObject(tx *catalog.Txn, id string, want map[string]ruled) {
	have := s.of(tx, id)
	for name := range have {
		if _, wanted := want[name]; !wanted {
			s.stored.Delete(tx, catalog.Key(id, name))
		}
	}
	for name, value := range want {
		if old, found := have[name]; !found || old != value {
			s.stored.Put(tx, &override{id, name, value})
		}
	}
}

// reconcileAll makes every override follow the rulings.
func reconcileAll(tx *catalog.Txn) {
	e := newEvaluator(tx)
	want := map[*scope]desired{clusterScope: {}, replicaScope: {}}
	for _, context := range allContexts(tx) {
		want[scopeOf(context.Kind)][context.Key] = e.overridesFor(context)
	}
	for _, s := range scopes {
		s.reconcile(tx, want[s])
	}
}

// reconcileObjects has the effect of reconcileAll where only those objects have changed, at a cost that does not grow
// with the fleet.
func reconcileObjects(tx *catalog.Txn, ids []string) {
	e := newEvaluator(tx)
	for _, id := range ids {
		if context, exists := contextOf(tx, id); exists {
			scopeOf(context.Kind).reconcileObject(tx, id, e.overridesFor(context))
			continue
		}
		for _, s := range scopes {
			s.reconcileObject(tx, id, nil)
		}
	}
}

// beforeCommit makes the overrides, their working copy and the history part of the transaction that causes them.
// At start-up the stored overrides are in force as they are.
func beforeCommit(tx *catalog.Txn) error {
	if !tx.Loading() {
		reconcileChanged(tx)
	}
	for _, s := range scopes {
		if tx.Touched(s.stored) {
			s.apply(tx, s.updates(tx))
		}
	}
	if !tx.Loading() && slices.ContainsFunc(Watched, tx.Touched) {
		recordHistory(tx)
	}
	return nil
}

func reconcileChanged(tx *catalog.Txn) {
	ids := changedObjects(tx)
	for _, id := range ids {
		if _, exists := contextOf(tx, id); !exists {
			rulings.Delete(tx, id)
		}
	}
	for _, c := range rulings.Changes(tx) {
		ids = append(ids, c.Key)
	}
	if tx.Touched(declarations) || tx.Touched(systemValues) || slices.Contains(ids, environmentKey) {
		reconcileAll(tx)
	} else if len(ids) > 0 {
		reconcileObjects(tx, ids)
	}
}
