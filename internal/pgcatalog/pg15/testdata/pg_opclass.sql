SELECT oid, opcmethod, opcname, opcfamily, opcintype, opcdefault, opckeytype
  FROM pg_opclass WHERE opcmethod IN (403, 405) AND opcdefault ORDER BY oid
