version: 2
globalParameters: {workers: 3, spill: null}
rules:
  # The environment's value: stores nothing, and hides rule 1.
  - contextKind: replica
    clauses: [{attribute: replica_name, op: in, values: [calm]}]
    parameters: {spill: "off"}
  - contextKind: replica
    clauses: [{attribute: replica_size_family, op: in, values: [memory]}]
    parameters: {spill: "on"}
  - contextKind: cluster
    clauses: [{attribute: cluster_name, op: startsWith, values: [et]}]
    parameters: {workers: 8}
  # The environment's value cannot cancel a pin.
  - contextKind: cluster
    clauses: [{attribute: cluster_name, op: in, values: [bi]}]
    parameters: {workers: "03"}
