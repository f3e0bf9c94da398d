SELECT oid, proname, proargtypes, prorettype FROM pg_proc WHERE oid < 10000 ORDER BY oid
