#!/usr/bin/env bash
# MPI under the real launcher.
source tests/cases.sh

root=$PWD
here=$root/tests/lib/mpi
run=("$root/cli/tilecast" run --timeout 100)

# transcript RANKS OPTION...: it prints what it prints on MPICH. against_mpich.sh records that.
transcript() {
  "${run[@]}" -n "$@" "$here/transcript" 1 2 | sed "s/^/$1 /" >found
  grep "^$1 " "$here/transcript.expected" | diff - found
}
test_the_transcript_natively() { for ranks in 1 2 5; do transcript "$ranks"; done; }
test_the_transcript_with_a_shared_heap() { transcript 2 --shared-heap; }
test_the_transcript_on_the_scc() { transcript 5 --chip scc; }
test_the_transcript_on_wormhole() { transcript 5 --chip wormhole; }
test_the_transcript_gets_no_finding() { transcript 2 --chip scc --check; }
test_the_transcript_in_one_process() {
  transcript 5 --chip wormhole --one-process
  transcript 2 --chip scc --check --one-process
}
test_ranks_in_one_process_are_as_processes() {
  local host
  for host in processes one-process; do
    local options=(-n 4 --chip scc)
    [[ $host == processes ]] || options+=(--one-process)
    "${run[@]}" "${options[@]}" --stats "$host.json" "$here/own_variables" -x 0 | sort >"$host"
    expect_status 9 "${run[@]}" "${options[@]}" "$here/own_variables" -x 9
    expect_in output "core 1 exited with status 9"
  done
  expect_in processes "3: destroyed after 24"
  diff processes one-process
  diff processes.json one-process.json
}
test_packed_buffers_take_the_same_cycles_on_both_hosts() {
  local heat=(-n 6 --chip scc "$root/examples/mpi/heat")
  expect_status 0 "${run[@]}" "${heat[@]}"
  expect_in output " cycles)"
  sort output >processes
  expect_status 0 "${run[@]}" --one-process "${heat[@]}"
  sort output | diff processes -
}
test_the_transcript_with_a_chosen_algorithm() {
  transcript 5 --algo broadcast=oc --algo allreduce=recursive-doubling
}

# The functions that a header lists.
rows() { sed -nE 's/^TILECAST_MPI(_LEFT_OUT)?\((\w+),.*/MPI_\2/p; s/^TILECAST_MPI_RETURNING\(\w+, (\w+),.*/MPI_\1/p' "$@" | sort; }
symbols() { nm -D "$@" | awk '$NF ~ /^MPI_/ { print $NF }' | sort -u; }
test_the_library_defines_what_the_header_declares() {
  diff <(rows "$root"/lib/mpi/include/mpi/{functions,left_out}.h) \
    <(symbols --defined-only "$root/lib/mpi/libmpi_abi.so.1")
}
test_these_programs_call_every_function() {
  expect_equal "$(comm -23 <(rows "$root/lib/mpi/include/mpi/functions.h") \
    <(symbols "$here"/{transcript,faults,jobs}))" ""
}

# finding NAME KIND: the report names each line that is marked, and the correction gets none.
finding() {
  local line
  expect_status 125 "${run[@]}" -n 3 --check "$here/faults" "$1"
  expect_in output "tilecast: $2"
  while IFS=: read -r line _; do
    expect_in output "(faults.c:$line)"
  done < <(grep -n "/\* $1 \*/" "$here/faults.c")
  expect_status 0 "${run[@]}" -n 3 --check "$here/faults" "$1" corrected
}
test_calls_that_differ_are_found() {
  local name
  for name in {message,struct,collective,window}_types collective_structs operators truncation; do
    finding "$name" mismatch
  done
}
test_leaked_requests_are_found() {
  local name
  for name in no_wait no_free unfinished_collective; do finding "$name" "leaked request"; done
}
test_pending_buffers_are_guarded() {
  local name
  for name in store_while_{sending,putting} send_while_receiving; do finding "$name" "buffer in use"; done
}
test_reliance_on_buffering_is_found() { finding head_to_head deadlock; }
window_findings() {
  local name
  finding outside_epoch "epoch misuse"
  finding past_the_end "out of bounds"
  for name in two_puts put_and_accumulate get_and_store; do finding "$name" race; done
}
test_wrong_accesses_to_remote_memory_are_found() { window_findings; }
test_wrong_accesses_to_ordinary_memory_are_found() { WINDOW=ordinary window_findings; }

# job STATUS NAME OPTION...
job() { expect_status "$1" "${run[@]}" "${@:3}" "$here/jobs" "$2"; }
test_short_sends_are_buffered() {
  job 0 buffering -n 2
  job 0 buffering -n 40
  job 0 buffering -n 3 --chip scc
  job 0 buffering -n 3 --chip wormhole
}
test_a_computing_rank_delays_nobody() { job 0 absent_owner -n 40; }
test_hundreds_of_communicators() {
  job 0 many_communicators -n 3
  job 0 many_communicators -n 3 --chip scc
}
test_threads() {
  job 0 threads -n 3
  job 0 threads -n 2 --chip wormhole
}
test_the_clocks_tell_emulated_time() {
  job 0 clocks -n 2 --chip scc
  expect_in output "core 0 only reads the clock"
}
test_names_that_mpi_3_removed() { job 0 removed_names -n 2; }
test_waitany_serves_a_long_array_in_turn() { job 0 long_arrays -n 1; }
test_a_reduce_scatter_of_nearly_equal_blocks() {
  job 0 nearly_equal_blocks -n 5
  job 0 nearly_equal_blocks -n 4 --check
}
test_a_reordered_grid_follows_the_mesh() {
  local plain reordered
  job 0 reorder -n 64 --chip mesh --set grid=8x8
  read -r plain reordered _ <output || true
  # Unordered, a row of the grid is two of the mesh: 4 * (14 + 8) hops along, and 48 * 2 across.
  expect_equal "$plain" 184
  ((reordered < plain)) || fail "$reordered hops are no fewer"
}
test_fatal_errors_name_their_cause() {
  local line
  line=$(grep -n '/\* bad_rank \*/' "$here/jobs.c")
  job 1 bad_rank -n 3
  expect_in output "core 1 in MPI_Send (jobs.c:${line%%:*}): MPI_ERR_RANK on rank 1 of MPI_COMM_WORLD"
  expect_in output "the destination 7 is outside the ranks 0 to 2"
  job 1 stale_handle -n 2
  expect_in output "the communicator has been freed"
  job 1 too_early -n 2
  expect_in output "MPI_Init has not been called"
  job 1 left_out -n 2
  expect_in output "MPI_ERR_UNSUPPORTED_OPERATION on rank"
  expect_in output "MPI_File_open is outside"
}
test_an_abort_gives_its_status() {
  job 42 aborts -n 3
  job 42 aborts -n 3 --chip scc
  expect_in output "core 1 in MPI_Abort (jobs.c:"
}
test_endless_tests_are_a_deadlock() {
  job 125 polls_for_ever -n 2 --chip scc
  expect_in output "MPI_Test"
}

test_the_example() {
  expect_status 0 "${run[@]}" -n 1 "$root/examples/mpi/heat"
  grep "^after" output >alone
  expect_status 0 "${run[@]}" -n 6 --check "$root/examples/mpi/heat"
  grep "^after" output | diff - alone
}

run_cases
