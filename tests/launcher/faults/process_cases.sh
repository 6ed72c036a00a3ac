#!/usr/bin/env bash
# Signals, cores that die, deadlocks, and programs that cannot start.

source tests/launcher/faults/jobs.sh

declare -A signal_status=([INT]=130 [TERM]=143 [KILL]=137)

# Starts a job in the background, with INT as a terminal would have it, and sets `launcher`.
start_job() {
  rm -f pid.*
  env --default-signal=INT "JOB_MARK=$PWD" "${run[@]}" "$@" >output 2>&1 &
  launcher=$!
}

all_running() { [[ -e pid.0 && -e pid.1 && -e pid.2 ]]; }

test_a_signal_to_the_launcher_ends_every_core() {
  for signal in INT TERM KILL; do
    start_job -n 3 "$subject" forever
    eventually all_running
    nothing_left && fail "the job's processes cannot be seen"
    kill -s "$signal" "$launcher"
    expect_end "${signal_status[$signal]}" "$launcher"
    eventually nothing_left
    expect_equal "$(echo ./*)" "./output ./pid.0 ./pid.1 ./pid.2"
  done
}

test_a_signal_during_start_up_ends_every_core() {
  for signal in INT TERM KILL; do
    start_job -n 48 sh -c ": >pid.early; exec '$subject' forever"
    eventually test -e pid.early
    kill -s "$signal" "$launcher"
    expect_end "${signal_status[$signal]}" "$launcher"
    eventually nothing_left
  done
}

test_a_signal_to_a_core_ends_the_job() {
  for signal in INT TERM KILL; do
    start_job -n 3 "$subject" forever
    eventually all_running
    kill -s "$signal" "$(cat pid.2)"
    expect_end "${signal_status[$signal]}" "$launcher"
    nothing_left || fail "a core outlived the launcher"
    expect_in output "tilecast: core 2 was killed by signal"
    expect_in output "SIG$signal"
  done
}

test_cores_behind_a_script_die_with_a_killed_launcher() {
  start_job -n 3 sh -c "sh -c '\"$subject\" forever; :'; :"
  eventually all_running
  kill -s KILL "$launcher"
  expect_end 137 "$launcher"
  eventually nothing_left
}

test_cores_that_ignore_term_or_are_stopped_still_end() {
  start_job -n 3 sh -c "trap '' TERM; exec '$subject' forever"
  eventually all_running
  kill -s STOP "$(cat pid.1)"
  kill -s TERM "$launcher"
  expect_end 143 "$launcher"
  nothing_left || fail "a core outlived the launcher"
}

test_what_the_cores_leave_behind_is_ended_but_no_earlier_child() {
  mkfifo pipe
  # shellcheck disable=SC2016
  bash -c '(read -r <pipe; : >survived) & exec env "JOB_MARK=$PWD" "$@"' - \
    "${run[@]}" -n 2 sh -c 'setsid sleep 600 &'
  nothing_left || fail "a daemon outlived the launcher"
  timeout 30 sh -c 'echo >pipe'
  eventually test -e survived
}

test_a_core_that_dies_is_named_once_with_the_cause() {
  ulimit -c 0
  for when in before collective lock; do
    expect_message 139 "tilecast: core 1 was killed by signal 11 (SIGSEGV" \
      "${run[@]}" -n 4 "$subject" die crash "$when"
    expect_message 7 "tilecast: core 1 exited with status 7" \
      "${run[@]}" -n 4 "$subject" die 7 "$when"
    expect_status 125 "${run[@]}" -n 4 "$subject" die 0 "$when"
    expect_match output "core 1 (has )?(exited|ended|left)"
    expect_equal "$(grep -c '^tilecast: ' output)" 1
  done
}

test_an_uncaught_exception_ends_the_job_with_its_text() {
  expect_message 1 "tilecast: core 1: uncaught exception: out of cheese" \
    "${run[@]}" -n 4 "$subject" die throw collective
}

test_a_deadlock_names_each_call_and_keeps_earlier_output() {
  expect_status 125 "${run[@]}" -n 4 "$subject" stuck
  expect_in output "deadlock"
  expect_match output "core 0 waits in recv \(.*subject.cc:[0-9]+\) for core 1 to send a message with tag 0"
  expect_match output " 3 waits in barrier \(.*subject.cc:[0-9]+\) for core 0, which has not come"
  expect_equal "$(grep -c 'got here' output)" 4
}

test_a_timeout_ends_a_core_that_never_waits() {
  expect_status 124 env "JOB_MARK=$PWD" "${run[@]}" -n 3 --timeout 0.3 "$subject" stuck busy
  expect_in output "tilecast: the job timed out after 0.3 s"
  expect_match output "^  (core|each of cores) 0 "
  nothing_left || fail "a core outlived the launcher"
}

test_two_jobs_at_once_do_not_meet() {
  "${run[@]}" -n 3 "$subject" sums 200 >first &
  "${run[@]}" -n 5 "$subject" sums 200 >second
  wait $!
  expect_equal "$(cat first second)" $'3 cores agree\n5 cores agree'
}

test_the_segment_has_no_name_and_only_its_owner_may_open_it() {
  start_job -n 3 "$subject" forever
  eventually all_running
  # The MPBs, and remote memory.
  find "/proc/$launcher/fd" -lname '/memfd:tilecast*' -exec stat -L -c '%a %h' {} + >modes
  expect_equal "$(xargs <modes)" "600 0 600 0"
  kill "$launcher"
  expect_end 143 "$launcher"
}

test_a_program_that_cannot_start_gets_one_message() {
  : >plain
  head -c 64 /dev/zero >foreign
  echo '#!/no/such/shell' >script
  chmod +x foreign script
  expect_message 2 "cannot run 'absent': No such file" "${run[@]}" -n 8 absent
  expect_message 2 "cannot run './plain': Permission denied" "${run[@]}" -n 8 ./plain
  expect_message 2 "cannot run '/': Is a directory" "${run[@]}" -n 8 /
  expect_message 2 "cannot run './foreign': Exec format error" "${run[@]}" -n 8 ./foreign
  expect_message 2 "its interpreter is missing" "${run[@]}" -n 8 ./script
}

test_a_program_of_another_version_gets_one_message() {
  # shellcheck disable=SC2016
  expect_message 2 "built against another version of tilecast" "${run[@]}" -n 8 \
    sh -c 'TILECAST_JOB="9999 ${TILECAST_JOB#* }" exec "$0" sums 1' "$subject"
}

test_a_second_program_cannot_join_the_same_job() {
  # shellcheck disable=SC2016
  expect_status 1 "${run[@]}" -n 1 sh -c '"$0" sums 1; "$0" sums 1; :' "$subject"
  expect_in output "an earlier program has been this core already"
}

test_a_script_may_redirect_the_low_descriptors() {
  # shellcheck disable=SC2016
  expect_output "2 cores agree" "${run[@]}" -n 2 \
    sh -c 'exec "$0" sums 1 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&-' "$subject"
}

test_an_ignored_sigchld_hides_no_status() {
  expect_message 7 "core 1 exited with status 7" \
    env --ignore-signal=CHLD "${run[@]}" -n 2 "$subject" die 7 collective
}

run_cases
