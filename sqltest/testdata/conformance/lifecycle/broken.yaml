version: 1
ranges:
  - {id: 1, start: a, end: b, votes: [11]}
