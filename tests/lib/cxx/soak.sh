#!/usr/bin/env bash
# A million mixed collectives, while cores are stopped and continued at random. Too long for CI.
#
#   bazel run //tests/lib/cxx:soak [-- CALLS [CORES]]
set -euo pipefail

cli/tilecast run -n "${2:-5}" --set mpb=8K tests/lib/cxx/long_job soak "${1:-1000000}" &
launcher=$!
stops=0
while kill -0 "$launcher" 2>/dev/null; do
  read -ra cores < <(cat /proc/"$launcher"/task/*/children 2>/dev/null) || true
  if ((${#cores[@]} > 0)); then
    core=${cores[RANDOM % ${#cores[@]}]}
    kill -STOP "$core" 2>/dev/null && stops=$((stops + 1))
    sleep "0.0$((RANDOM % 3))"
    kill -CONT "$core" 2>/dev/null || true
  fi
  sleep 0.1
done
wait "$launcher"
echo "cores were stopped $stops times"
