SELECT oid, typname, typlen, typbyval, typtype, typcategory, typispreferred, typdelim, typsubscript::oid, typelem, typarray,
       typinput::oid, typoutput::oid, typreceive::oid, typsend::oid, typmodin::oid, typmodout::oid,
       typalign, typstorage, typcollation
  FROM pg_type WHERE oid < 10000 AND typrelid = 0 ORDER BY oid
