version: 1
observed_at: 2026-01-02T03:04:05Z
stores:
  - {id: 11, node: 1, locality: "region=oslo,zone=o1", attrs: [ssd]}
  - {id: 12, node: 2, locality: "region=oslo,zone=o2", attrs: [ssd]}
  - {id: 13, node: 3, locality: "region=oslo,zone=o3"}
  - {id: 21, node: 4, locality: "region=lyon,zone=l1", attrs: [ssd]}
  - {id: 22, node: 5, locality: "region=lyon,zone=l2"}
  - {id: 23, node: 6, locality: "region=lyon,zone=l3"}
  - {id: 31, node: 7, locality: "region=pune,zone=p1", attrs: [ssd]}
  - {id: 32, node: 8, locality: "region=pune,zone=p2"}
  - {id: 41, node: 9, locality: "region=lima,zone=m1"}
objects:
  - {tenant: acme, database: shop, table: orders, start: a, end: e}
  - {tenant: acme, database: shop, table: orders, index: orders_pkey, start: b, end: e}
  - {tenant: acme, database: shop, table: orders, index: orders_pkey, partition: eu, start: c, end: d}
  - {tenant: acme, database: shop, table: eu.clicks, start: e, end: f}
  - {tenant: zenith, database: shop, table: orders, start: f, end: g}
  - {database: ops, table: jobs, start: g, end: h}
zones:
  - {tenant: acme, database: shop, num_replicas: 3, gc.ttlseconds: 600}
bounds:
  - {tenant: acme, gc.ttlseconds: [60, 3600]}
ranges:
  - {id: 1, start: a, end: b, voters: [11, 21, 31], leaseholder: 11}
  - {id: 2, start: b, end: c, voters: [11, 21, 31], leaseholder: 11}
  - {id: 3, start: c, end: d, voters: [11, 21, 31], leaseholder: 11}
  - {id: 4, start: d, end: e, voters: [11, 21, 31], leaseholder: 11}
  - {id: 5, start: e, end: f, voters: [11, 21, 31], leaseholder: 11}
  - {id: 6, start: f, end: g, voters: [11, 21, 31], leaseholder: 11}
  - {id: 7, start: g, end: h, voters: [11, 21, 31], leaseholder: 11}
