SELECT nspname AS schema, relname AS name, relkind AS kind, relisshared AS shared,
       CASE nspname WHEN 'pg_catalog' THEN c.oid ELSE 0 END AS oid,
       CASE nspname WHEN 'pg_catalog' THEN reltype ELSE 0 END AS rowtype,
       string_agg(concat(attname, ':', coalesce(base.typname, t.typname), CASE WHEN attnotnull THEN '!' END), ' ' ORDER BY attnum) AS columns
  FROM pg_class c
  JOIN pg_namespace n ON n.oid = relnamespace
  JOIN pg_attribute ON attrelid = c.oid AND attnum > 0
  JOIN pg_type t ON t.oid = atttypid
  LEFT JOIN pg_type base ON base.oid = t.typbasetype
 WHERE nspname IN ('pg_catalog', 'information_schema') AND relkind IN ('r', 'v') AND relname !~ '^(_pg|sql)_'
 GROUP BY 1, 2, 3, 4, 5, 6 ORDER BY 1, 2
