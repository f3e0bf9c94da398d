SELECT oid, opfmethod, opfname FROM pg_opfamily WHERE opfmethod IN (403, 405) ORDER BY oid
