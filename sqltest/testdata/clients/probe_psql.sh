#!/usr/bin/env bash
# psql: meta-commands and the modes that change what it sends. PSQL picks the binary.
: "${PGHOST:?}" "${PGPORT:?}" "${PGUSER:?}" "${PGDATABASE:?}"
psql=${PSQL:-psql}
major=$("$psql" --version | grep -oE '[0-9]+' | head -1)
export PGAPPNAME=psql$major PGCONNECT_TIMEOUT=10
stats=mz_internal.mz_source_statistics sources=mz_catalog.mz_sources failed=0

# step NAME REGEX LINE...: feeds the lines to psql; one output line must match REGEX.
step() {
  local name=psql$major.$1 want=$2 out
  shift 2
  if out=$(printf '%s\n' "$@" | timeout 120 "$psql" -XAq -v ON_ERROR_STOP=1 2>&1) && grep -qE -- "$want" <<<"$out"; then
    echo "ok $name"
  else
    echo "FAIL $name: want /$want/, got: $(tr '\n' ' ' <<<"${out:0:300}")"
    failed=1
  fi
}

step select '\|t$' "SELECT s.name, schema_outdated FROM $sources s JOIN $stats USING (id);"
step l "^$PGDATABASE\|.*UTF8" '\l'
step l+ "^$PGDATABASE\|.*UTF8" '\l+'
step dn '^mz_internal\|' '\dn'
step dn+ '^mz_catalog\|' '\dn+'
step d_search_path '^mz_internal\|mz_source_statistics\|view' 'SET search_path = mz_internal;' '\d'
step d_unqualified '^schema_outdated\|boolean' 'SET search_path = mz_internal;' '\d mz_source_statistics'
step d_view '^schema_outdated\|boolean' "\\d $stats"
step d+_view '^messages_received\|bigint\|.*plain' "\\d+ $stats"
step d+_comment '^schema_outdated\|boolean\|.*\|plain\|.+' "\\d+ $stats"
step d_table '^type\|text' "\\d $sources"
step d+_table '^name\|text\|.*extended' "\\d+ $sources"
step d_wildcard_catalog '^type\|text' '\d mz_catalog.*'
step d_wildcard_internal '^schema_outdated\|boolean' '\d+ mz_internal.*'
step d_pg_class '^relname\|name' '\d pg_class'
step dtv+ '\|mz_sources\|' '\dtv+ mz_*.*'
step dv '\|mz_source_statistics\|view' '\dv mz_internal.*'
step dp '\|mz_source_statistics\|view' "\\dp $stats"
step du "^$PGUSER\|" '\du'
step du+ "^$PGUSER\|" '\du+'
step df '^pg_catalog\|lower\|text\|text\|func' '\df lower'
step df+ '^pg_catalog\|lower\|text\|text\|func' '\df+ lower'
step da '^pg_catalog\|count\|bigint' '\da count'
step do '^pg_catalog\|\|\|\|text\|text\|text' '\do ||'
step dT '^pg_catalog\|boolean\|' '\dT bool'
step dT+ '^pg_catalog\|boolean\|bool\|1\|' '\dT+ bool'
step dconfig '^client_encoding\|UTF8' '\dconfig client_encoding'
step sv '^CREATE OR REPLACE VIEW mz_internal.mz_source_statistics' "\\sv $stats"
step gdesc '^schema_outdated\|boolean' "SELECT schema_outdated FROM $stats \\gdesc"
step copy_csv '^[^,]+,t$' "\\copy (SELECT id, schema_outdated FROM $stats) TO STDOUT WITH (FORMAT csv, HEADER)"
step fetch_count '^[^|]+\|f$' '\set FETCH_COUNT 2' "SELECT id, schema_outdated FROM $stats;"
step encoding '^UTF8$' '\encoding UTF8' '\encoding'
step error_position '^ +\^$' '\set ON_ERROR_STOP off' "SELECT nope FROM $stats;"
step on_error_rollback '^alive$' '\set ON_ERROR_STOP off' '\set ON_ERROR_ROLLBACK on' 'BEGIN;' 'SELECT nope;' "SELECT 'alive';"
step multi_statement '^second$' "SELECT 'first' \\; SELECT 'second';"
((major >= 16)) && step bind '^t$' "SELECT schema_outdated FROM $stats WHERE schema_outdated = \$1 \\bind true \\g"

# Lists that may well be empty: they only have to run.
for c in dt di dm ds dE dx db dd ddp dD dC dO dL dA dc dy dl dF des deu dew det dP dRp dRs drds dX; do
  step "$c" '^done$' "\\$c" '\echo done'
done
exit $failed
