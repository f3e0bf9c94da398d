package migrations

// addScopedParameters makes format 2: parameters, their values at each scope, and their history.
func addScopedParameters(tx Tx) error {
	return create(tx,
		"parameters", "server_configurations", "cluster_features", "parameter_rules", "parameter_changes",
		"cluster_system_configurations", "replica_system_configurations",
	)
}
