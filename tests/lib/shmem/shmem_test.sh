#!/usr/bin/env bash
# OpenSHMEM under the real launcher.
source tests/cases.sh

here=$PWD/tests/lib/shmem
run=("$PWD/cli/tilecast" run --timeout 60)
hash_table=$PWD/examples/shmem/hash_table

checklist() {
  SHMEM_SYMMETRIC_SIZE=64m expect_status 0 "${run[@]}" "$@" "$here/checklist"
  expect_in output "all right"
}
test_the_checklist_natively() { for pes in 1 2 7; do checklist -n "$pes"; done; }
test_the_checklist_on_the_scc() { checklist -n 5 --chip scc; }
test_the_checklist_on_wormhole() { checklist -n 4 --chip wormhole; }
test_the_checklist_in_one_process() {
  checklist -n 5 --chip scc --one-process
  checklist -n 3 --chip wormhole --check --one-process
  expect_status 125 "${run[@]}" -n 3 --check --one-process "$here/faults" put_and_put
}
test_the_checklist_gets_no_finding() {
  for chip in scc wormhole; do checklist -n 3 --chip "$chip" --check; done
}

# finding NAME KIND: the report names each line that is marked, and the correction gets none.
finding() {
  local chip line
  for chip in scc wormhole; do
    expect_status 125 "${run[@]}" -n 3 --chip "$chip" --check "$here/faults" "$1"
    expect_in output "tilecast: $2"
    while IFS=: read -r line _; do
      expect_in output "(faults.c:$line)"
    done < <(grep -n "/\* $1 \*/" "$here/faults.c")
    expect_status 0 "${run[@]}" -n 3 --chip "$chip" --check "$here/faults" "$1" corrected
  done
}
test_a_missing_fence_or_quiet_is_found() {
  local names=(fence_for_quiet fence_seen_by_nobody another_signal get_after_put two_puts) name
  # Only there can the checker see a load.
  [[ $(uname -m) != x86_64 ]] || names+=(missing_fence fence_on_another_context sync_for_barrier)
  for name in "${names[@]}"; do finding "$name" "missing fence or quiet"; done
}
test_a_reused_source_is_found() { finding source_reused "buffer in use"; }
test_races_are_found() {
  for name in put_and_put put_and_atomic no_barrier_before_a_sum; do finding "$name" race; done
}
test_wrong_addresses_are_found() {
  finding not_symmetric "not symmetric"
  finding after_free "use after free"
  finding past_the_end "out of bounds"
}
test_calls_that_differ_are_found() {
  for what in roots dests sizes blocks; do finding "different_$what" mismatch; done
}
test_a_lock_that_is_not_held_is_found() { finding lock_not_held "lock misuse"; }

test_misuse_ends_the_job_natively_too() {
  local number=0 text
  for text in "PE 2 is outside" "SHMEM_CTX_INVALID" "has been destroyed" "99 is none" \
    "stride must be at least 1" "does not hold this PE" "not the start of a block" \
    "the root 2 is outside" "shmem_finalize has been called"; do
    expect_status 1 "${run[@]}" -n 2 "$here/jobs" misuse $((number++))
    expect_in output "$text"
    expect_in output "(jobs.c:"
  done
  for name in not_symmetric different_sizes different_blocks; do
    expect_status 1 "${run[@]}" -n 3 "$here/faults" "$name"
  done
}

test_threads() {
  expect_status 0 "${run[@]}" -n 3 "$here/jobs" many_threads
  expect_status 0 "${run[@]}" -n 2 "$here/jobs" another_thread_stores
}

test_the_target_need_make_no_call() { expect_status 0 "${run[@]}" -n 2 "$here/jobs" target_makes_no_call; }

test_global_exit_ends_all_and_flushes_them() {
  for status in 0 7; do
    for where in --tag-output --chip=scc; do
      expect_status "$status" "${run[@]}" -n 3 "$where" "$here/jobs" global_exit "$status"
      expect_equal "$(grep -c tilecast output)" 0
    done
    expect_status "$status" "${run[@]}" -n 3 "$here/jobs" global_exit "$status"
    expect_equal "$(grep -o '[0-9]' output | sort | xargs)" "0 1 2"
  done
}

test_an_exit_finalizes_unless_it_fails() {
  expect_status 0 "${run[@]}" -n 3 "$here/jobs" early_failure 0
  expect_status 5 "${run[@]}" -n 3 "$here/jobs" early_failure 5
  expect_in output "core 1 exited with status 5"
}

test_an_endless_poll_is_reported() {
  expect_status 125 "${run[@]}" -n 2 "$here/jobs" endless_poll 0
  expect_in output "shmem_long_test (jobs.c:"
  expect_status 125 "${run[@]}" -n 2 "$here/jobs" endless_poll 1
}

test_the_clocks_tell_emulated_time() {
  for chip in scc wormhole; do
    for poll in 0 1 2; do expect_status 0 "${run[@]}" -n 2 --chip "$chip" "$here/jobs" clocks "$poll"; done
  done
}

test_the_heap_has_the_size_that_is_asked_for() {
  expect_status 0 "${run[@]}" -n 2 "$here/jobs" heap_of_mib 500
  expect_status 4 "${run[@]}" -n 2 "$here/jobs" heap_of_mib 1100
  SMA_SYMMETRIC_SIZE=1.25GB expect_status 0 "$here/jobs" heap_of_mib 1280
  SMA_SYMMETRIC_SIZE=1g SHMEM_SYMMETRIC_SIZE=.5m SHMEM_DEBUG='' expect_status 4 "$here/jobs" heap_of_mib 1
  expect_in output "only 524288 are left"
  for wrong in "" lots -1m 12x nan 9999t; do
    SHMEM_SYMMETRIC_SIZE=$wrong expect_status 1 "$here/jobs" none
    expect_in output SHMEM_SYMMETRIC_SIZE
  done
}

test_the_version_and_help_are_printed_once() {
  SHMEM_VERSION=1 expect_status 0 "${run[@]}" -n 2 "$here/jobs" none
  expect_equal "$(grep -c 'OpenSHMEM 1.5' output) $(wc -l <output)" "1 1"
  SMA_INFO=1 SHMEM_SYMMETRIC_SIZE=1.0001k expect_status 0 "$here/jobs" none
  expect_in output "1025 bytes"
}

test_the_example_counts_right() {
  expect_status 0 "${run[@]}" -n 5 "$hash_table"
  expect_in output "0 wrong counts"
  expect_status 0 "${run[@]}" -n 12 --chip scc --check "$hash_table" 30
  expect_in output "0 wrong counts"
}

run_cases
