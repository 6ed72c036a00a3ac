# A small harness for shell tests: each function named test_* is a case, run in a folder of its own.

fail() {
  echo "$*" >&2
  exit 1
}

# expect_equal FOUND EXPECTED
expect_equal() { [[ $1 == "$2" ]] || fail "found '$1', not '$2'"; }

# expect_in FILE TEXT
expect_in() { grep -qF -- "$2" "$1" || fail "no '$2' in: $(cat "$1")"; }

# expect_status STATUS COMMAND...: leaves all that the command printed in the file `output`.
expect_status() {
  local status=0
  "${@:2}" >output 2>&1 </dev/null || status=$?
  [[ $status == "$1" ]] || fail "status $status, not $1, from ${*:2}: $(cat output)"
}

# Prints the number of one CPU that this process may use.
allowed_cpu() { grep Cpus_allowed_list /proc/self/status | grep -oE '[0-9]+$'; }

run_cases() {
  local name passed=0 failed=0 status
  for name in $(compgen -A function test_); do
    # Not under `if`, where bash would ignore -e.
    set +e
    (
      set -euo pipefail
      cd "$(mktemp -d -p "${TEST_TMPDIR:?}")"
      "$name"
    )
    status=$?
    if ((status == 0)); then ((++passed)); else ((++failed)) && echo "FAILED: $name"; fi
  done
  echo "$passed passed, $failed failed"
  ((failed == 0 && passed > 0))
}
