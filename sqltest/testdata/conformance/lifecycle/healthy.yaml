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
  - {table: orders, start: a, end: c}
zones:
  - {table: orders, constraints: "[-region=lima]"}
ranges:
  - {id: 1, start: a, end: b, voters: [11, 21, 31]}
  - {id: 2, start: b, end: c, voters: [11, 21, 31]}
