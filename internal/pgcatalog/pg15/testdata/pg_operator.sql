SELECT oid, oprname, oprleft, oprright, oprcanmerge, oprcanhash, oprcom, oprnegate FROM pg_operator ORDER BY oid
