SELECT oid, castsource, casttarget FROM pg_cast ORDER BY oid
