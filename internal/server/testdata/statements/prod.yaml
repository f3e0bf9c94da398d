version: 1
observed_at: 2026-01-02T03:04:05Z
stores:
  - {id: 11, node: 1, locality: "region=oslo,zone=o1", attrs: [ssd]}
  - {id: 12, node: 2, locality: "region=oslo,zone=o2"}
  - {id: 21, node: 3, locality: "region=lyon,zone=l1"}
objects:
  - {tenant: acme, database: shop, table: orders, index: orders_pkey, partition: eu, start: a, end: b}
ranges:
  - {id: 1, start: a, end: b, voters: [11, 12, 21], leaseholder: 11}
