#!/bin/sh
# Finds Java and starts it. The launchers of the checkout and of the archive both source this file.

fail() {
  echo "weft: $1" >&2
  exit 1
}

java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java" || true)
[ -x "$java" ] || fail "no java in ${JAVA_HOME:+JAVA_HOME, }${JAVA_HOME:-the PATH}: Weft needs Java 25 or newer"
real_java=$(readlink -f "$java")
if grep -Eqs '^JAVA_VERSION="(1|9|1[0-9]|2[0-4])[."]' "${real_java%/bin/java}/release" "${real_java%/jre/bin/java}/release"; then
  fail "$real_java is older than Java 25: name a newer one with JAVA_HOME"
fi

# usage: exec_java CLASS_PATH MAIN_CLASS CLASS_ARCHIVE [ARGUMENT...]
exec_java() {
  class_path=$1 main=$2 class_archive=$3
  shift 3
  # JAVA_OPTS is split into words, with no globbing. It follows our options, and so overrides them.
  set -f
  # shellcheck disable=SC2086
  set -- --enable-native-access=ALL-UNNAMED ${JAVA_OPTS:-} -cp "$class_path" "$main" "$@"
  if [ -t 2 ]; then
    set -- -Dweft.cli.terminal=true "$@"
  fi
  if [ -s "$class_archive" ]; then
    set -- -XX:SharedArchiveFile="$class_archive" '-Xlog:cds*=off' "$@"
  fi
  if [ "$main" = dev.weft.cli.info.FiInfo ]; then
    set -- -XX:TieredStopAtLevel=1 -XX:-UsePerfData "$@"
  fi
  exec "$java" "$@"
}
