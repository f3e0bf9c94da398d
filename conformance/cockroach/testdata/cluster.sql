-- PostgreSQL tables in the documented shapes of CockroachDB's, describing a cluster that conforms.
-- Stores and nodes have different ids on purpose.
CREATE SCHEMA crdb_internal;
SET search_path = crdb_internal;

CREATE TABLE kv_node_status (node_id int8, locality text, attrs jsonb);
INSERT INTO kv_node_status VALUES (1, 'region=oslo', '["big"]'), (2, 'region=lyon', '[]'), (3, 'region=pune', '[]'), (4, 'region=oslo', '[]');
CREATE TABLE gossip_nodes AS SELECT *, true AS is_live FROM kv_node_status;
CREATE TABLE kv_node_liveness (node_id int8, expiration text, draining bool, membership text);
INSERT INTO kv_node_liveness SELECT node_id, '1767323045.000000000,0', false, CASE node_id WHEN 4 THEN 'decommissioning' ELSE 'active' END FROM kv_node_status;
CREATE TABLE kv_store_status (node_id int8, store_id int8, attrs jsonb);
INSERT INTO kv_store_status VALUES (1, 3, '["ssd"]'), (2, 1, '[]'), (3, 2, '[]'), (4, 9, '[]');

CREATE TABLE tables (table_id int8, database_name text, schema_name text, name text);
INSERT INTO tables VALUES (111, 'shop', 'public', 'orders'), (112, 'shop', 'public', 'a_view'), (113, 'shop', 'public', 'dropped');
CREATE TABLE table_spans (descriptor_id int8, start_key bytea, end_key bytea, dropped bool);
INSERT INTO table_spans VALUES (111, '\xf66f', '\xf670', false), (112, '\xf670', '\xf671', false), (113, '\xf671', '\xf672', true);
CREATE TABLE table_indexes (descriptor_id int8, index_id int8, index_name text);
INSERT INTO table_indexes VALUES (111, 1, 'orders_pkey'), (111, 2, 'by_day'), (113, 1, 'dropped_pkey');
CREATE TABLE index_spans (descriptor_id int8, index_id int8, start_key bytea, end_key bytea);
INSERT INTO index_spans VALUES (111, 1, '\xf66f89', '\xf66f8a'), (111, 2, '\xf66f8a', '\xf66f8b'), (113, 1, '\xf67189', '\xf6718a');

CREATE TABLE zones (zone_id int8, subzone_id int8, target text, database_name text, schema_name text, table_name text,
  index_name text, partition_name text, raw_config_sql text, full_config_sql text);
INSERT INTO zones VALUES
  (0, 0, 'RANGE default', NULL, NULL, NULL, NULL, NULL, E'ALTER RANGE default CONFIGURE ZONE USING\n\trange_min_bytes = 134217728,\n\trange_max_bytes = 536870912,\n\tgc.ttlseconds = 14400,\n\tnum_replicas = 3,\n\tconstraints = ''[]'',\n\tlease_preferences = ''[]''', NULL),
  (16, 0, 'RANGE meta', NULL, NULL, NULL, NULL, NULL, E'ALTER RANGE meta CONFIGURE ZONE USING\n\tgc.ttlseconds = 3600,\n\tnum_replicas = 1', NULL),
  (104, 0, 'DATABASE shop', 'shop', NULL, NULL, NULL, NULL, E'ALTER DATABASE shop CONFIGURE ZONE USING\n\tnum_replicas = 3,\n\tconstraints = e''{\\''+region=oslo,+ssd,+big\\'': 1}''', NULL),
  (111, 0, NULL, 'shop', 'public', 'orders', NULL, NULL, NULL, NULL),
  (111, 1, 'PARTITION eu OF INDEX shop.public.orders@orders_pkey', 'shop', 'public', 'orders', 'orders_pkey', 'eu', E'ALTER PARTITION eu OF INDEX shop.public.orders@orders_pkey CONFIGURE ZONE USING\n\tconstraints = ''{+region=lyon: 1}'',\n\tlease_preferences = ''[[+region=lyon]]''', NULL),
  (111, 2, 'INDEX shop.public.orders@by_day', 'shop', 'public', 'orders', 'by_day', NULL, E'ALTER INDEX shop.public.orders@by_day CONFIGURE ZONE USING\n\tglobal_reads = true,\n\tnovelty = 1', NULL);
CREATE TABLE kv_catalog_zones (id int8, config jsonb);
INSERT INTO kv_catalog_zones VALUES (0, '{"numReplicas": 3}'), (111, '{"numReplicas": 0,
  "subzones": [{"indexId": 1, "partitionName": "eu", "config": {}}, {"indexId": 2, "config": {}}],
  "subzoneSpans": [{"key": "iRL/"}, {"key": "ig==", "subzoneIndex": 1}]}');

CREATE TABLE ranges (range_id int8, start_key bytea, end_key bytea, voting_replicas int8[], non_voting_replicas int8[],
  learner_replicas int8[], lease_holder int8);
INSERT INTO ranges VALUES
  (1, '', '\x04006c6976656e6573732d', '{3}', '{}', '{}', 3),
  (2, '\x04006c6976656e6573732d', '\x04006c6976656e6573732e', '{1,2,3}', '{}', '{}', 3),
  (10, '\xf66f', '\xf66f8912ff', '{1,2,3}', '{}', '{}', 3),
  (11, '\xf66f8912ff', '\xf66f8913', '{1,2,3}', '{}', '{}', 1),
  (12, '\xf66f8913', '\xf66f8a', '{1,2,3}', '{}', '{}', 3),
  (13, '\xf66f8a', '\xf66f8b', '{1,2,3}', '{}', '{9}', 3),
  (14, '\xf66f8b', '\xf671', '{1,2,3}', '{}', '{}', 3),
  (15, '\xf671', '\xfe8a', '{1}', '{}', '{}', 1),
  (16, '\xfe8a', '\xffff', '{1}', '{}', '{}', 1);
CREATE VIEW ranges_no_leases AS SELECT range_id, start_key, end_key, voting_replicas, non_voting_replicas, learner_replicas FROM ranges;
