-- Parameters
SELECT $1
SELECT $1, $2::int8, $3::varchar(2), $4 || 'a', $5 + 1, -1.5 * $6, NOT $7
SELECT $1 = $2
SELECT $1 + $2
SELECT $2::int
SELECT $0
SELECT $1 IS NULL
SELECT $1 IS NULL OR id = $1 FROM t
SELECT id = $1 OR $1 IS NULL FROM t
SELECT $1, $1::int
SELECT $1::int, $1::text, $1
SELECT 1 FROM t WHERE label = $1 AND price > $2 AND at < $3 AND tags @> $4 AND label LIKE $5
SELECT 1 FROM t WHERE id IN ($1, $2) AND id IN ($3) AND label IN ($4, $5) AND $6 IN (id, 1) AND $7 IN (1, 2.5)
SELECT $1 IN (id, label) FROM t
SELECT 1 FROM t WHERE id = ANY ($1) AND $2 = ANY (tags) AND label <> ALL ($3) AND $4 = ANY ($5)
SELECT 1 FROM t WHERE id BETWEEN $1 AND $2 AND $3 BETWEEN id AND price
SELECT 1 FROM t WHERE (id, label) > ($1, $2) AND $3 IN (SELECT at FROM t) AND id IS DISTINCT FROM $4 AND $5
SELECT coalesce($1, id), CASE $2 WHEN $3 THEN $4 ELSE price END, nullif($5, id), greatest($6, $7), ARRAY[$8, id], tags[$9] FROM t
SELECT substr($1, $2), date_trunc($3, at), at + $4, at - $5, array_append(tags, $6), round($7), generate_series(1, $8) FROM t
SELECT concat($1)
SELECT count($1)
SELECT to_json($1)
SELECT array_length($1, 1)
SELECT int4($1), text($2)
SELECT 1 FROM t LIMIT $1 OFFSET $2
SELECT 1 FROM t GROUP BY $1 ORDER BY $2
SELECT id + $1 FROM t GROUP BY id + $1
SELECT $1 FROM t ORDER BY $1
SELECT $1 FROM t GROUP BY $1
SELECT DISTINCT $1
SELECT sum(id) OVER (ORDER BY price RANGE $1 PRECEDING), lag(id, $2, $3) OVER (ROWS $4 PRECEDING) FROM t
SELECT $1 UNION SELECT id FROM t
SELECT * FROM (SELECT $1) s
VALUES ($1, $2), (1, $3)
WITH RECURSIVE n (i) AS (SELECT $1::int8 UNION SELECT i + $2 FROM n) SELECT * FROM n
INSERT INTO t VALUES ($1, $2, $3), ($4, NULL, DEFAULT) RETURNING $5
INSERT INTO t (at, tags) SELECT $1, $2
INSERT INTO t VALUES ($1, $1)
UPDATE t SET price = $1, label = label || $2 WHERE id = $3
DELETE FROM t WHERE at < $1

-- Modifiers and origins
SELECT *, label::varchar, label::varchar(3), label::text, id::int, +id, label COLLATE "C", (t).price FROM t
SELECT * FROM v
SELECT * FROM (SELECT label AS a, label AS b, 1 FROM t) s
WITH w AS (SELECT price FROM t) SELECT * FROM w a, w b
WITH w AS (SELECT price FROM t) SELECT * FROM w
SELECT * FROM t JOIN v USING (label)
SELECT * FROM t RIGHT JOIN v USING (label)
SELECT label FROM t FULL JOIN v USING (label)
SELECT label, max(price), (SELECT label) FROM t GROUP BY label ORDER BY 1
SELECT DISTINCT label FROM t LIMIT 1
SELECT label, price FROM t UNION SELECT label, 1 FROM v
SELECT coalesce(label, label), coalesce(label, 'a'), CASE WHEN true THEN price ELSE price END, CASE WHEN true THEN price END, nullif(price, 1), least(price, price) FROM t
SELECT ARRAY[label], ARRAY[label, 'a'], (ARRAY[price])[1], ARRAY(SELECT label), (ROW(label)).f1, '{a}'::char(2)[] FROM t
SELECT 'a'::char, 'a'::bpchar, 1::numeric(3), interval '1' day, now()::time(2), current_timestamp(3), localtime
VALUES ('a'::char(2), 1::numeric(2)), ('b'::char(2), 2)
SELECT * FROM json_to_record('{}') r (a varchar(5))
INSERT INTO t DEFAULT VALUES RETURNING *
UPDATE t SET label = 'a' RETURNING label, price
DELETE FROM t RETURNING label

-- Positions
SELECT 1 +
SELECT 1, FROM t
SELECT 1, 0x1F
SELECT id, nope FROM t
SELECT x.id FROM t
SELECT 1 FROM t, nope
SELECT label FROM t, v
SELECT 1 + true
SELECT 1 + 'a'
SELECT 1, abs(true)
SELECT true::date
SELECT CAST(true AS date)
SELECT 'a'::int
SELECT 1::nope
SELECT 1 FROM t WHERE id + 1
SELECT 1 FROM t WHERE true AND id::text
SELECT coalesce(id, label) FROM t
SELECT CASE WHEN true THEN id ELSE at END FROM t
SELECT id FROM t UNION SELECT at FROM t
SELECT id FROM t UNION SELECT 1, 2
SELECT label, count(*) FROM t
SELECT 1 FROM t WHERE 1 < count(*)
SELECT sum(1 + count(*)) FROM t
SELECT 1 + count(*) FROM t GROUP BY 1
SELECT id FROM t ORDER BY 1, 2
SELECT DISTINCT id FROM t ORDER BY price + 1
SELECT id FROM t LIMIT 1 + id
SELECT rank() OVER w FROM t
INSERT INTO t VALUES (1, 'a', true)
UPDATE t SET id = 1, nope = 2
