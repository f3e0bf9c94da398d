SELECT oid, amopfamily, amoplefttype, amoprighttype, amopstrategy, amoppurpose, amopopr, amopmethod
  FROM pg_amop WHERE amopmethod IN (403, 405) ORDER BY oid
