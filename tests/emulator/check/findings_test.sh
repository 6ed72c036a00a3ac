#!/bin/bash
# Each program of bugs.cc gets its report from the real launcher. Its twin and the examples get none.
source tests/cases.sh

root=$PWD
bugs=$root/tests/emulator/check/bugs

check() { "$root/cli/tilecast" run --check "$@"; }

cited_lines() {
  awk -v start="void $1(" 'index($0, start) == 1 { inside = 1 } /^}/ { inside = 0 }
                           inside && /\/\/ cited$/ { print NR }' "$root/tests/emulator/check/bugs.cc"
}

# finds NAME TEXT...: on a chip that pulls with a process for each core, and on one that pushes.
finds() {
  local host line text
  for host in "" "--chip wormhole --one-process"; do
    # shellcheck disable=SC2086
    expect_status 125 check $host -n 4 "$bugs" "$1" buggy
    for text in "${@:2}"; do expect_in output "$text"; done
    [[ -n $(cited_lines "$1") ]] || fail "$1 marks no line"
    for line in $(cited_lines "$1"); do expect_in output "bugs.cc:$line)"; done
    # shellcheck disable=SC2086
    expect_status 0 check $host -n 4 --seed 1 "$bugs" "$1" fixed
  done
}

race="race: nothing orders two accesses to bytes"
put_and_get=("$race" "of core 1's MPB" "core 0 writes them in put" "core 1 reads them in get")

test_a_get_that_follows_the_put_by_luck() { finds get_after_put_by_luck "${put_and_get[@]}"; }
test_a_get_that_comes_before_the_put() { finds get_before_put "${put_and_get[@]}"; }
test_a_slot_overwritten_before_it_is_read() { finds slot_overwritten "${put_and_get[@]}"; }
test_a_wait_consumes_only_one_signal() {
  finds one_wait_for_two_signals "${put_and_get[@]}" "they begin at byte 32 of"
}
test_two_writers_of_a_flag() {
  finds two_writers_of_a_flag "two writers of the flag in bytes" "of core 0's MPB" \
    "core 1 writes a flag there in signal" "core 2 writes a flag there in signal"
}
test_two_puts_to_one_place() { finds two_puts_to_one_place "$race" "of core 0's MPB"; }
test_different_locks_order_nothing() { finds wrong_lock "$race" "of core 0's MPB"; }
test_nor_do_they_order_started_moves() { finds wrong_lock_for_started_moves "$race"; }
test_stores_count_by_the_byte() {
  finds store_beside_a_put "two accesses to byte " "core 1 stores" "they begin at byte 1 of"
}
test_a_store_through_a_pointer() {
  finds store_after_signal "race: " "core 0 stores to them through a pointer, after signal" \
    "core 1 reads them in get" "they begin at byte 12 of"
}
test_a_put_that_is_not_awaited() { finds put_not_awaited "${put_and_get[@]}" "has not waited"; }

# The first 16 KiB of remote memory are the library's, on 4 cores.
test_races_on_remote_memory() {
  finds remote_get_without_a_wait "$race 16384 to 16415 of core 1's remote memory" "got from share"
  finds put_among_atomics "$race 16384 to 16391 of core 0's remote memory" "atomically in fetch_add"
  finds remote_store_without_a_barrier "byte 16396 of core 1's remote memory" "core 1 stores"
  finds remote_put_without_quiet "of core 1's remote memory" "has not waited"
}
test_a_slice_that_outlives_its_shared_array() {
  finds slice_of_a_destroyed_array "use after free: bytes 16384 to 16415 of core 0's remote memory"
}

test_lines_that_nobody_wrote() {
  finds unwritten_lines "unwritten lines: nobody has written bytes" "of core 1's MPB" \
    "core 0 reads them in get"
}
test_lines_beside_those_with_a_pointer() {
  finds unwritten_beside_a_pointer "unwritten lines: " "they begin at byte 32 of"
}
test_lines_that_were_written_before_their_allocation() {
  finds unwritten_since_reallocation "unwritten lines: "
}
test_a_put_after_free() {
  finds put_after_free "use after free: bytes" "core 0 writes them in put" "core 1 has released"
}
test_a_store_after_free() { finds store_after_free "use after free: bytes" "core 2 stores"; }
test_allocations_that_differ() {
  finds allocations_differ "disagree on the count" "core 3 calls allocate" "64 bytes" "32 bytes"
}
test_releases_that_differ() { finds releases_differ "release different lines" "core 3 releases"; }

test_a_buffer_reused_by_a_call() {
  finds buffer_reused_by_a_call "buffer in use: core 1 passes" "  recv (" "  allreduce ("
}
test_a_buffer_reused_by_a_request() { finds buffer_reused_by_a_request "buffer in use: "; }
test_a_buffer_changed_by_a_store() { finds buffer_changed "buffer in use: core 0 has changed"; }
test_a_result_changed_by_a_store() { finds result_changed "buffer in use: core 2 has changed"; }

test_kinds_that_differ() { finds kinds_differ "which call comes next" "core 2 calls barrier"; }
test_roots_that_differ() { finds roots_differ "on the root" "root at core 2" "root at core 3"; }
test_counts_that_differ() { finds counts_differ "on the count" "core 2" "28 bytes" "32 bytes"; }
test_blocks_that_differ() { finds block_counts_differ "the counts of the blocks" "core 2"; }
test_types_that_differ() { finds types_differ "on the type" "core 2" "float32" "int32"; }
test_operators_that_differ() { finds operators_differ "on the operator" "core 2" "max" "sum"; }
test_a_call_that_only_the_root_makes() {
  finds only_the_root_calls "only 1 of a team's 4 cores" "core 0 calls broadcast"
}
test_a_receive_longer_than_its_send() {
  finds sizes_differ "core 0 sends 32 bytes in send" "core 1 has a buffer of 36 bytes in recv"
}
test_a_request_shorter_than_its_send() {
  finds request_sizes_differ "core 0 sends 32 bytes in send" "core 1 has a buffer of 28 bytes in recv"
}
test_sends_that_rely_on_buffering() { finds both_send_first "deadlock" "waits in send"; }

test_an_unlock_of_a_free_lock() {
  finds unlock_of_a_free_lock "lock misuse: core 1 unlocks the lock of core 0, which nobody holds"
}
test_an_unlock_by_another_core() {
  finds unlock_by_another_core "lock misuse: core 2 unlocks the lock of core 0, which core 1 holds"
}
test_a_lock_taken_twice() {
  finds locked_twice "lock misuse: core 1 waits for the lock of core 0, which it already holds"
}
test_a_wait_for_a_lock_whose_holder_ends() {
  local ended=("lock misuse: core 1 has ended without unlocking the lock of core 0" "core 2 waits")
  finds wait_after_the_holder_ended "${ended[@]}"
  finds holder_ends_during_a_wait "${ended[@]}"
}

test_stream_roots_that_differ() { finds stream_roots_differ "on the root" "root at core 1"; }
test_stream_kinds_that_differ() { finds stream_kinds_differ "core 2 calls open_allgather"; }
test_stream_counts_that_differ() { finds stream_counts_differ "on the count" "32 bytes" "36 bytes"; }
test_stream_types_that_differ() { finds stream_types_differ "on the type" "float32" "int32"; }
test_stream_operators_that_differ() { finds stream_operators_differ "on the operator" "max" "sum"; }
test_stream_ends_that_differ() {
  finds stream_end_counts_differ "the two ends of a stream disagree on the count"
  finds stream_ends_differ "the two ends of a stream disagree on the type" "float32" "int32"
}

# The SCC's MPB has 8,192 bytes, and the first allocation takes the last line.
test_a_report_names_the_bytes() {
  expect_status 125 check -n 4 "$bugs" get_before_put buggy
  expect_in output "two accesses to bytes 8160 to 8191 of core 1's MPB"
}

test_a_seed_replays_its_report() {
  expect_status 125 check -n 4 --seed 7 "$bugs" wrong_lock buggy
  mv output first
  expect_status 125 check -n 4 --seed 7 --one-process "$bugs" wrong_lock buggy
  cmp first output
}

test_rcce_flags_and_bytes() {
  local program=$root/tests/emulator/check/rcce_bugs
  expect_status 125 check -n 2 "$program" flag_set_twice buggy
  expect_in output "core 0 writes the flag 1 there in RCCE_flag_write"
  expect_in output "core 1 writes the flag 0 there in RCCE_flag_write"
  expect_status 0 check -n 2 "$program" flag_set_twice fixed
  expect_status 125 check -n 2 "$program" byte_not_polled buggy
  expect_in output "core 1 reads them in RCCE_get"
  expect_status 0 check -n 2 "$program" byte_not_polled fixed
}

test_rcce_locks() {
  local program=$root/tests/emulator/check/rcce_bugs
  expect_status 125 check -n 2 "$program" lock_not_acquired buggy
  expect_in output "core 1 unlocks it in RCCE_release_lock"
  expect_status 0 check -n 2 "$program" lock_not_acquired fixed
}

test_rcce_stores_of_the_value_that_was_there() {
  expect_status 0 check -n 2 "$root/tests/emulator/check/rcce_bugs" store_that_changes_nothing fixed
}

test_the_examples_get_no_finding() {
  local example chip
  for example in hello ring lu/lu stencil/stencil rcce/stencil; do
    for chip in scc wormhole; do
      expect_status 0 check --chip $chip -n 4 --seed 1 "$root/examples/$example"
    done
  done
}

run_cases
