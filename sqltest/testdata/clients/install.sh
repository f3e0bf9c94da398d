#!/usr/bin/env bash
# Installs the clients that the tests drive, unless they are there.
#
#   install.sh debian   psql, JDBC, ODBC and the Python drivers, from Debian
#   install.sh newest   Superset, psql 18 and the newest Python drivers, from conda-forge
set -euo pipefail
servers=$(dirname "$0")/../../../internal/testserver/servers.sh

from_debian() {
  local missing=() package
  for package in postgresql-client default-jdk-headless libpostgresql-jdbc-java odbc-postgresql unixodbc python3-pyodbc \
    python3-sqlalchemy python3-psycopg python3-psycopg2 python3-asyncpg python3-pandas; do
    case $package in
      postgresql-client) command -v psql >/dev/null ;;
      default-jdk-headless) java --list-modules 2>/dev/null | grep jdk.compiler >/dev/null ;;
      *) dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep 'ok installed' >/dev/null ;;
    esac || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    echo "Installing clients for the tests: ${missing[*]}"
    apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${missing[@]}" && return
  fi
  echo "The tests of some clients cannot run without these Debian packages: ${missing[*]}" >&2
  [ "${CI:-}" != true ]
}

# from_conda_forge NAME PACKAGE...
from_conda_forge() {
  local tool prefix
  prefix=$(bash "$servers" cache)/clients-$1
  shift
  [ -e "$prefix/.installed" ] && return
  tool=$(command -v micromamba || command -v mamba || command -v conda) ||
    { echo "Put micromamba on PATH to install $*." >&2 && return 1; }
  rm -rf "$prefix"
  "$tool" create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
  touch "$prefix/.installed"
}

case ${1:-} in
  debian) from_debian ;;
  newest)
    CI=true bash "$servers" install postgres 18
    from_conda_forge drivers 'sqlalchemy>=2.1' pandas psycopg2 psycopg asyncpg
    from_conda_forge superset superset=4.1.2 psycopg2 'marshmallow<4' 'setuptools<80' 'flask-limiter<3.13'
    ;;
  *) echo "usage: $0 debian|newest" >&2 && exit 2 ;;
esac
