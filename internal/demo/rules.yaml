# The server reads this file every second. Edit it, and watch mz_effective_system_parameters.
version: 2
globalParameters: {source_check_timeout: 20s}
rules:
  - contextKind: cluster
    clauses:
      - {attribute: cluster_name, op: in, values: [etl]}
    parameters: {max_batch_rows: 50000}
  - contextKind: replica
    clauses:
      - {attribute: replica_size, op: in, values: [large]}
    parameters: {enable_spill: true, source_check_concurrency: 64}
