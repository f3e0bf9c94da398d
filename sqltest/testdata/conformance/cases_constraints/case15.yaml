version: 1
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
  - {database: shop, table: orders, start: a, end: b}
zones:
  - {database: shop, table: orders, num_replicas: 3, num_voters: 3, constraints: "{+region=lyon: 2, +region=pune: 1}", voter_constraints: "{+region=oslo: 1}"}
ranges:
  - {id: 1, start: a, end: b, voters: [21, 22, 31]}
