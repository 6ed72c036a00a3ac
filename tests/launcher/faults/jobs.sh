# What the tests of faults share. The script's arguments choose the machine, such as `--chip scc`.
# Limits on time are generous, since these tests must pass under load; soak.sh measures.
# shellcheck disable=SC2034  # The scripts that read this file use its variables.

source tests/cases.sh

tilecast=$PWD/cli/tilecast
subject=$PWD/tests/launcher/faults/subject
obstruct=$PWD/tests/launcher/faults/obstruct
run=("$tilecast" run "$@")

# expect_match FILE PATTERN
expect_match() { grep -qE -- "$2" "$1" || fail "no match for '$2' in: $(cat "$1")"; }

# expect_output TEXT COMMAND...: the command succeeds, and TEXT is its standard output.
expect_output() {
  "${@:2}" >output
  expect_equal "$(cat output)" "$1"
}

# expect_message STATUS TEXT COMMAND...: the command prints one line, and it holds TEXT.
expect_message() {
  expect_status "$1" "${@:3}"
  expect_in output "$2"
  (($(wc -l <output) == 1)) || fail "more than one line: $(cat output)"
}

# eventually COMMAND...
eventually() {
  local deadline=$((SECONDS + 30))
  until "$@"; do
    ((SECONDS < deadline)) || fail "never true: $*"
    sleep 0.01
  done
}

# expect_end STATUS PID
expect_end() {
  local status=0
  wait "$2" 2>/dev/null || status=$?
  expect_equal "$status" "$1"
}

# The living processes of the jobs that were started with JOB_MARK=$PWD. A segment has no name, so
# it goes with the last of them.
marked_processes() { grep -lsxzF "JOB_MARK=$PWD" /proc/[0-9]*/environ | cut -d / -f 3 || true; }
nothing_left() { [[ -z $(marked_processes) ]]; }
