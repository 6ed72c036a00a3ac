#!/usr/bin/env bash
# tilecast::vector, --shared-heap and shared arrays, under the real launcher.
source tests/cases.sh

tilecast=$PWD/cli/tilecast
job=$PWD/tests/lib/cxx/heap_job
tickets=$PWD/tests/lib/cxx/tickets

# expect_remote_bytes BYTES ARG...: what each core of that job moves from or to remote memory.
expect_remote_bytes() {
  expect_status 0 "$tilecast" run -n 2 --stats stats "${@:2}"
  expect_equal "$(grep -Po '"remote_bytes": \K\d+' stats | xargs)" "$1 $1"
}

# In a sum of 800,000 bytes on two cores, each gets one half and puts one half.
test_a_vector_is_copied_once() { expect_remote_bytes 800000 "$job" vector; }
test_ordinary_memory_goes_through_slots() { expect_remote_bytes 0 "$job" malloc; }
test_a_spec_turns_zero_copy_off() {
  expect_remote_bytes 0 --algo allreduce=auto:zero-copy=0 "$job" vector
}

test_the_shared_heap_holds_blocks_from_before_main_and_behind_a_script() {
  expect_remote_bytes 800000 --shared-heap "$job" malloc
  expect_equal "$(cat output)" ""
  # shellcheck disable=SC2016
  expect_remote_bytes 800000 --shared-heap bash -c '"$0" malloc; true' "$job"
}

test_the_shared_heap_is_safe_with_fork_threads_and_realloc() {
  expect_remote_bytes 800000 --shared-heap "$job" fork
}

test_a_fork_before_the_heap_opens_or_with_an_older_handler_is_safe() {
  expect_status 0 "$tilecast" run -n 1 "$job" early-fork
}

test_a_fork_on_a_stack_in_the_heap_is_refused() {
  expect_status 1 "$tilecast" run -n 1 "$job" fork-on-heap
  expect_in output "fork is called on a stack in remote memory"
}

test_freed_blocks_go_back_to_the_host() {
  expect_status 0 "$tilecast" run -n 1 "$job" give-back
}

test_a_gather_from_ordinary_memory_waits_for_no_other_sender() {
  expect_status 0 "$tilecast" run -n 3 "$job" gather
}

test_the_shared_heap_steps_aside_for_another_allocator() {
  expect_remote_bytes 0 --shared-heap "${job}_with_own_malloc" malloc
  expect_equal "$(grep -c 'shared-heap has no effect: .* allocator of its own' output)" 1
}

# Valgrind's search for leaks must not touch all of remote memory.
test_valgrind_finds_nothing_and_ends() {
  ulimit -f $((4 << 20))
  expect_remote_bytes 800000 --shared-heap valgrind -q --error-exitcode=9 "$job" vector
  expect_in output "shared-heap has no effect"
}

test_with_dma_any_buffer_takes_puts_and_a_trace_shows_them() {
  expect_remote_bytes 400000 --chip wormhole --shared-heap --trace trace \
    --algo allreduce=ring:zero-copy=1 "$job" malloc
  expect_in trace '"space":"remote"'
}

test_untouched_pages_take_no_memory() {
  expect_status 0 "$tilecast" run -n 2 --shared-heap "$job" sparse
}

test_too_much_gets_a_message() {
  local chip
  for chip in "" --chip=scc; do
    expect_status 1 "$tilecast" run -n 2 ${chip:+"$chip"} "$job" too-much
    expect_in output "35184372088832 bytes do not fit in remote memory"
  done
}

test_limits_on_files_and_addresses_only_shrink_remote_memory() {
  ulimit -f $((200 << 10)) -v $((1 << 20))
  expect_remote_bytes 800000 --shared-heap "$job" malloc
  expect_status 1 "$tilecast" run -n 2 "$job" sparse
  expect_in output "within ulimit -v and -f"
}

test_every_ticket_is_taken_once() {
  expect_status 0 "$tilecast" run -n 48 "$tickets"
  expect_status 0 "$tilecast" run -n 48 --chip scc --one-process "$tickets"
  expect_status 0 "$tilecast" run -n 48 --chip wormhole --one-process "$tickets"
  expect_status 0 "$tilecast" run -n 3 --check "$tickets"
}

run_cases
