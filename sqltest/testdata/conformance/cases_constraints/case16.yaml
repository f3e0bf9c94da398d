version: 1
stores:
  - {id: 5, node: 1, locality: "region=oslo"}
  - {id: 6, node: 1, locality: "region=oslo"}
  - {id: 7, node: 2, locality: "region=oslo"}
  - {id: 8, node: 3, locality: "region=lyon"}
  - {id: 9, node: 4, locality: "region=lyon"}
objects:
  - {database: shop, table: orders, start: a, end: b}
zones:
  - {database: shop, table: orders, num_replicas: 3, constraints: "[+region=oslo]"}
ranges:
  - {id: 1, start: a, end: b, voters: [5, 7, 8]}
