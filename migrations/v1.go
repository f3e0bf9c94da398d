package migrations

import "errors"

// createCatalog makes format 1, with the cluster default and its one replica.
func createCatalog(tx Tx) error {
	err := create(tx,
		"counters", "secrets", "connections", "clusters", "cluster_replicas",

		// Sessions.
		"roles", "views",

		// Schema drift.
		"sources", "source_states", "source_tables", "source_statuses", "source_schema_history", "source_status_history",

		// Conformance.
		"topologies", "topology_zones", "topology_bounds", "topology_states",
		"conformance_reports", "conformance_offenders", "conformance_history",
	)
	if err != nil {
		return err
	}
	return errors.Join(
		tx.Put("clusters", "s1", []byte(`{"id":"s1","name":"default","size":"small","replication_factor":1}`)),
		tx.Put("cluster_replicas", "s2", []byte(`{"id":"s2","name":"r1","cluster_id":"s1","size":"small","managed":true}`)),
	)
}
