version: 2
globalParameters: {source_check_timeout: 45s}
rules:
  - contextKind: cluster
    clauses: [{attribute: cluster_name, op: in, values: [default], negate: true}]
    parameters: {source_check_timeout: 1 min}
  - contextKind: replica
    clauses: [{attribute: replica_size_family, op: matches, values: [^mem]}]
    parameters: {spill: true}
