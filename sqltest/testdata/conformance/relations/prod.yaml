version: 1
observed_at: 2026-01-02T03:04:05Z
reconciled_at: 2026-01-02T03:04:00Z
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
  - {id: 51, node: 10}
objects:
  - {table: stale, start: a, end: c}
  - {table: nested, start: c, end: f}
  - {table: nested, index: middle, start: d, end: e}
  - {table: covered, start: f, end: g}
  - {table: covered, index: all_of_it, start: f, end: g}
  - {table: vague, start: g, end: h}
  - {table: unheld, start: h, end: i}
zones:
  - {table: stale, constraints: "[-region=lima]"}
  - {table: vague, constraints: "[-region=lima]"}
  - {table: misspelt, num_replicas: 2}
span_configs:
  - {start: a, end: b, constraints: "[-region=lima]"}
  - {start: b, end: c, num_replicas: 3}
ranges:
  - {id: 70, start: \xff00, end: "", voters: [11, 21, 99]}
  - {id: 10, start: a, end: b, voters: [11, 21, 31], leaseholder: 21}
  - {id: 20, start: b, end: c, voters: [11, 12, 31]}
  - {id: 30, start: c, end: f, voters: [11, 21], learners: [31]}
  - {id: 40, start: f, end: g, voters: [11, 21], incoming: [32], outgoing: [31], non_voters: [41]}
  - {id: 50, start: g, end: h, voters: [11, 21, 51]}
