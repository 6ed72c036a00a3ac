#!/usr/bin/env bash
# A job that can only poll for ever is ended, and one that could go on is not.
source tests/cases.sh

run=("$PWD/cli/tilecast" run --timeout 100)
polls=$PWD/tests/lib/cxx/polls

test_only_a_loop_without_an_exit_is_proved_endless() { expect_status 0 "$polls" prover; }

test_endless_polls_are_a_deadlock() {
  local where
  for where in "" "--chip scc" "--chip wormhole --one-process --check"; do
    # shellcheck disable=SC2086 # Options and their values.
    expect_status 125 "${run[@]}" -n 8 $where "$polls" endless
    expect_in output "deadlock: no core can go on"
    expect_in output "core 0 polls in Flag::test ("
    expect_in output "core 1 polls in Request::test ("
    expect_in output "for core 0 to send a message with tag 4"
    expect_in output "core 2 polls in try_lock ("
    expect_in output "for core 1 to send a message with tag 5"
    expect_in output "core 4 polls in fetch_add ("
    expect_in output "core 6 polls in lock ("
    expect_in output "core 7 waits in Flag::wait ("
  done
}

test_a_loop_with_a_deadline_gets_only_a_warning() {
  local where
  for where in "" "--chip scc --one-process"; do
    # shellcheck disable=SC2086 # Options and their values.
    expect_status 0 "${run[@]}" -n 2 $where "$polls" deadline
    expect_equal "$(grep -c 'warning: for 5 s the cores have only polled' output)" 1
    expect_in output "core 0 polls in Flag::test ("
  done
}

test_a_core_that_computes_keeps_the_job_going() {
  expect_status 0 "${run[@]}" -n 2 "$polls" computes
  expect_equal "$(cat output)" ""
}

run_cases
