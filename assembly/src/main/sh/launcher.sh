#!/bin/sh
# Ballast: this script, followed by the jar that it runs.
# BALLAST_JAVA_OPTS adds JVM flags, which win over the ones below.

# Under the stock manager's name, Ballast takes its defaults.
[ "${0##*/}" = kube-controller-manager ] && set -- --drop-in "$@"

self=$0
[ -L "$self" ] && self=$(readlink -f -- "$self")
case $self in /*) ;; *) self=$PWD/$self ;; esac
# In a folder that everyone shares, such as /tmp, what lies beside the binary is not ours.
beside=${self%/*}
# shellcheck disable=SC3065 # dash, bash and BusyBox all have it.
[ -k "$beside" ] && beside=/dev/null

# Reads the release file, because starting a JVM to ask would double the start-up time.
is_java_25() {
  [ -x "$1/bin/java" ] && [ -r "$1/release" ] || return 1
  while IFS='=".-' read -r key _ major _; do
    [ "$key" = JAVA_VERSION ] && [ "$major" -ge 25 ] && java=$1/bin/java && return
  done <"$1/release"
  return 1
}

find_java() {
  is_java_25 "$beside/runtime" && return
  [ -n "${JAVA25_HOME-}" ] && is_java_25 "$JAVA25_HOME" && return
  [ -n "${JAVA_HOME-}" ] && is_java_25 "$JAVA_HOME" && return
  if found=$(command -v java) && found=$(readlink -f -- "$found"); then
    is_java_25 "${found%/bin/java}" && return
  fi
  for found in /usr/lib/jvm/* /Library/Java/JavaVirtualMachines/*/Contents/Home \
    "${HOME-}"/.sdkman/candidates/java/* "${HOME-}"/.jdks/* \
    "${XDG_CACHE_HOME:-${HOME-}/.cache}/ballast/jdk-25/lib/jvm"; do
    is_java_25 "$found" && return
  done
  return 1
}

if ! find_java; then
  echo "ballast: needs Java 25 or later, and found none in JAVA_HOME, PATH or /usr/lib/jvm." \
    "Install one, or use the archive from 'make dist', which has its own." >&2
  exit 1
fi

# The name ties the start-up cache to this build. A JVM that cannot use it says nothing.
cache=$beside/ballast-@build@.aot
if [ -n "${BALLAST_TRAINING-}" ]; then
  # Method profiles serve only the optimising compiler, and would take memory.
  set -- "-XX:AOTCacheOutput=$cache" -XX:-AOTRecordTraining -cp "$self" dev.ballast.assembly.training.Training
elif [ -r "$cache" ]; then
  set -- "-XX:AOTCache=$cache" -jar "$self" "$@"
else
  set -- -jar "$self" "$@"
fi

# Only Linux knows this flag. It saves CPU, most of all on a virtual machine.
pages=
[ -d /sys/kernel/mm/transparent_hugepage ] && pages=-XX:+UseTransparentHugePages

# A pod with a read-only root may have no other place to write.
scratch=${TMPDIR:-/tmp}
[ -w "$scratch" ] || [ -n "${TMPDIR-}" ] || scratch=/dev/shm

# docs/benchmarks.md has the runs that chose these flags.
export MALLOC_ARENA_MAX="${MALLOC_ARENA_MAX:-2}"
set -f
# shellcheck disable=SC2086
exec "$java" \
  -XX:+UseSerialGC -XX:+UseCompactObjectHeaders -XX:TieredStopAtLevel=1 \
  -Xms32m -XX:NewSize=16m -XX:NewRatio=6 \
  -XX:MaxRAMPercentage=70 -XX:MinHeapFreeRatio=20 -XX:MaxHeapFreeRatio=30 -XX:-ShrinkHeapInSteps \
  -XX:+ExitOnOutOfMemoryError -XX:-UsePerfData $pages \
  -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching -XX:ArchiveRelocationMode=0 \
  -Xlog:disable '-Xlog:all=warning,aot*=off,cds*=off,pagesize=off:stderr' \
  --sun-misc-unsafe-memory-access=allow "-Djava.io.tmpdir=$scratch" \
  ${BALLAST_JAVA_OPTS-} "$@"
exit 1
