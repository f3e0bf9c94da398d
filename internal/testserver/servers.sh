#!/usr/bin/env bash
# Finds or installs the database servers that tests start.
#
#   servers.sh find    KIND [VERSION]   prints "VERSION PATH", or exits 1
#   servers.sh install KIND [VERSION]   installs one unless it is found
#   servers.sh install chromium         installs the browser and its driver unless they are on PATH
#   servers.sh cache                    prints the cache folder
#
# KIND is postgres (15, 18) or mysql (8.0, 8.4, 9, mariadb). With no VERSION the
# default one is preferred, and any other will do.
set -euo pipefail
shopt -s nullglob

# PostgreSQL refuses to run as root, and no other user can read root's home.
if [ -n "${PLUMBLINE_TEST_CACHE:-}" ]; then
  cache=$PLUMBLINE_TEST_CACHE
elif [ "$(id -u)" = 0 ]; then
  cache=/var/cache/plumbline-test
else
  cache=${XDG_CACHE_HOME:-$HOME/.cache}/plumbline-test
fi

default_version() {
  if [ "$1" = postgres ]; then echo 15; else echo 8.4; fi
}

candidates() {
  local marker
  if [ "$1" = postgres ]; then
    command -v postgres || true
    printf '%s\n' /usr/lib/postgresql/*/bin/postgres /usr/pgsql-*/bin/postgres \
      /opt/homebrew/opt/postgresql*/bin/postgres
    for marker in "$cache"/postgres-*/.installed; do echo "${marker%/*}/bin/postgres"; done
  else
    for marker in "$cache"/mysql-*/.installed; do echo "${marker%/*}/bin/mysqld"; done
    command -v mysqld mariadbd || true
    printf '%s\n' /usr/sbin/mysqld /usr/sbin/mariadbd
  fi
}

version_of() {
  local banner
  banner=$("$1" --version 2>/dev/null) || return 1
  if [[ $banner == *MariaDB* ]]; then
    echo mariadb
  elif [[ $banner =~ (PostgreSQL\)|Ver)\ ([0-9.]+) ]]; then
    echo "${BASH_REMATCH[2]}"
  else
    return 1
  fi
}

# An empty version matches any.
find_version() {
  local server version
  while read -r server; do
    [ -x "$server" ] && version=$(version_of "$server") || continue
    if [ -z "$2" ] || [[ $version. == "$2".* ]]; then
      echo "$version $server"
      return
    fi
  done < <(candidates "$1")
  return 1
}

find_server() {
  find_version "$1" "${2:-$(default_version "$1")}" || { [ -z "$2" ] && find_version "$1" ""; }
}

from_conda_forge() {
  local tool prefix=$cache/$1-$2 package=postgresql
  [ "$1" = postgres ] || package=mysql-server
  [ "$2" != mariadb ] && tool=$(command -v micromamba || command -v mamba || command -v conda) || return 1
  mkdir -p "$cache" && rm -rf "$prefix" &&
    "$tool" create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$package=$2" &&
    touch "$prefix/.installed"
}

# MariaDB's core packages hold the programs and set up no service.
from_debian() {
  local packages
  [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null || return 1
  case $1:$2 in
    postgres:*) packages=("postgresql${2:+-$2}") ;;
    mysql: | mysql:mariadb) packages=(mariadb-server-core mariadb-client-core) ;;
    chromium:) packages=(chromium chromium-driver) ;;
    *) return 1 ;;
  esac
  apt-get update -qq &&
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${packages[@]}"
}

install_server() {
  local what="$1${2:+ $2}"
  find_server "$1" "$2" >/dev/null && return
  echo "Installing $what for the tests."
  from_conda_forge "$1" "${2:-$(default_version "$1")}" || from_debian "$1" "$2" || true
  find_server "$1" "$2" >/dev/null && return
  echo "Could not install $what, so the tests that need it cannot run." >&2
  echo "Install that server yourself, or put micromamba on PATH and try again." >&2
  [ "${CI:-}" != true ]
}

has_chromium() {
  command -v chromium chromium-browser >/dev/null && command -v chromedriver >/dev/null
}

install_chromium() {
  has_chromium && return
  echo "Installing Chromium for the tests."
  from_debian chromium "" || true
  has_chromium && return
  echo "Could not install Chromium, so the console's browser test cannot run." >&2
  echo "Put chromium and chromedriver on PATH yourself." >&2
  [ "${CI:-}" != true ]
}

case ${1:-}:${2:-} in
  install:chromium) install_chromium ;;
  find:postgres | find:mysql) find_server "$2" "${3:-}" ;;
  install:postgres | install:mysql) install_server "$2" "${3:-}" ;;
  cache:) mkdir -p "$cache" && echo "$cache" ;;
  *) echo "usage: $0 find|install postgres|mysql [VERSION], $0 install chromium, or $0 cache" >&2 && exit 2 ;;
esac
