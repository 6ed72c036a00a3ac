#!/usr/bin/env bash
# Kills jobs at random moments, and checks that every process is gone within 2 s and that no shared
# memory is left. It measures time, so it is no part of the tests:
#   bazel run //tests/launcher/faults:soak [-- KILLS [SEED]]

kills=${1:-200}
RANDOM=${2:-1}
set -euo pipefail
set --
source tests/launcher/faults/jobs.sh
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

signals=(INT TERM KILL)
sizes=(2 7 48)
machines=("" "--chip scc")
milliseconds() { echo $((${EPOCHREALTIME/[.,]/} / 1000)); }
shared_files() { ls -A /dev/shm; }

files_before=$(shared_files)
slowest=0
for ((round = 1; round <= kills; ++round)); do
  signal=${signals[RANDOM % 3]}
  read -ra options <<<"-n ${sizes[RANDOM % 3]} ${machines[RANDOM % 2]}"
  env --default-signal=INT "JOB_MARK=$PWD" "${run[@]}" "${options[@]}" "$subject" forever \
    >output 2>&1 &
  launcher=$!
  # Short delays are the likelier, so that many kills fall into start-up.
  printf -v delay '0.%03d' $((2 + RANDOM % (4 << RANDOM % 7)))
  sleep "$delay"
  eventually grep -qsxzF "JOB_MARK=$PWD" "/proc/$launcher/environ"

  victim=$launcher
  mapfile -t processes < <(marked_processes)
  if ((RANDOM % 2 == 0)); then victim=${processes[RANDOM % ${#processes[@]}]}; fi
  start=$(milliseconds)
  kill -s "$signal" "$victim"
  wait "$launcher" 2>/dev/null && fail "round $round: the job ended with 0"
  eventually nothing_left
  took=$(($(milliseconds) - start))
  ((took <= 2000)) || fail "round $round: $took ms after $signal, with ${options[*]}"
  slowest=$((took > slowest ? took : slowest))
done

expect_equal "$(shared_files)" "$files_before"
echo "$kills kills left no process and no segment; the slowest job took $slowest ms to go"
