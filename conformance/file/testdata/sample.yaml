# The same as sample.json.
---
version: 1
observed_at: 2026-01-02T03:04:05Z
reconciled_at: 2026-01-02 03:04:00+00
stores:
  - id: 11
    node: 1
    locality: region=oslo,zone=o1
    attrs:
      - ssd
  - {id: 21, node: 2, locality: "region=lyon,zone=l1"}
  - {id: 31, node: 3, locality: "region=tromsø,zone=t1"}
objects:
- {tenant: acme, database: shop, table: orders, start: 010, end: 020}
- {tenant: acme, database: shop, table: orders, index: by_day, start: 015, end: 020}
- {table: notes, start: \xf001, end: ""}
zones:
  - tenant: acme
    database: shop
    table: orders
    num_replicas: 3
    constraints: {+region=oslo: 1}
    lease_preferences: [[+region=oslo]]
    gc.ttlseconds: 600
bounds:
  - {tenant: acme, num_replicas: [3, 5], allowed: [+region=oslo]}
span_configs:
  - {start: \xf001, end: "", num_replicas: 3}
ranges: # in key order
  - {id: 1, start: 010, end: 020, voters: [11, 21, 31], non_voters: null, leaseholder: 11}

  - id: 2
    start: \xf001
    end: ""
    voters:
    - 11
    - 21
    - 31
