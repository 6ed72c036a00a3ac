#!/bin/bash
# `tilecast run --trace`, read back as a viewer would.
source tests/cases.sh

root=$PWD
bugs=$root/tests/emulator/check/bugs

# traced STATUS ARGUMENT...: leaves the slices and arrows in the file `slices`.
traced() {
  expect_status "$1" "$root/cli/tilecast" run --trace trace.json -n 4 "${@:2}"
  python3 "$root/tests/emulator/check/read_trace.py" trace.json >slices
}

test_a_collective_has_its_accesses_inside() {
  traced 0 --chip scc --algo broadcast=oc "$bugs" counts_differ fixed
  expect_in slices "core 2: broadcast file=tests/emulator/check/bugs.cc line="
  expect_in slices "root=0 bytes=32 type=int32"
  expect_in slices "core 0: broadcast > put bytes=32"
  expect_in slices "core 1: broadcast > wait"
  expect_in slices "core 1: broadcast > relay bytes=32"
  expect_in slices "core 1: broadcast > get bytes=32"
  # In OC-Bcast the root notifies two children, and the first of them notifies the third.
  expect_in slices "core 1: write flag -> core 3: wait"
}

test_a_wait_has_its_own_name_and_cites_its_request() {
  traced 0 --chip scc "$bugs" result_changed fixed
  grep -qE '^core 1: Request::wait file=.* request=allreduce request_file=.* request_line=' slices ||
    fail "no wait in: $(cat slices)"
  expect_equal "$(grep -c '^core 1: allreduce file=' slices)" 1
  traced 0 --chip scc "$bugs" buffer_reused_by_a_request fixed
  expect_in slices "core 1: ~Request file="
}

test_the_tracks_end_with_the_job() {
  traced 0 --chip scc --stats stats.json "$bugs" operators_differ fixed
  expect_in slices "4 tracks end at $(python3 -c 'import json; print(json.load(open("stats.json"))["time_us"])')"
}

test_arrows_lead_from_signals_and_unlocks_to_waits() {
  traced 0 --chip wormhole "$bugs" get_before_put fixed
  expect_in slices "core 0: compute"
  expect_in slices "core 0: signal > write flag"
  expect_in slices "core 1: Flag::wait > wait"
  expect_in slices "core 0: write flag -> core 1: wait"
  traced 0 --chip scc "$bugs" wrong_lock fixed
  grep -qE "^core .: write lock -> core .: wait" slices || fail "no arrow from an unlock"
}

test_an_arrow_leads_from_an_rcce_flag_to_its_wait() {
  expect_status 0 "$root/cli/tilecast" run --trace trace.json -n 2 --chip scc \
    "$root/tests/emulator/check/rcce_bugs" flag_set_twice fixed
  python3 "$root/tests/emulator/check/read_trace.py" trace.json >slices
  expect_in slices "core 0: put -> core 1: wait"
}

test_an_offload_engine_has_its_own_track() {
  traced 0 --chip mesh --progress engine "$bugs" operators_differ fixed
  expect_in slices "core 3 engine 1: allreduce > "
  expect_in slices "8 tracks"
}

test_both_hosts_write_the_same_trace() {
  traced 0 --chip epiphany --seed 3 --noise 10us:1us "$root/examples/ring"
  mv trace.json processes.json
  traced 0 --chip epiphany --seed 3 --noise 10us:1us --one-process "$root/examples/ring"
  cmp processes.json trace.json
}

test_a_failed_job_leaves_a_whole_trace() {
  traced 125 --check "$bugs" both_send_first buggy
  expect_in slices "core 3: send > wait"
  traced 125 --check "$bugs" get_before_put buggy
  expect_in slices "core 0: put > put bytes=32"
}

test_a_file_name_stays_text() {
  traced 0 --chip scc "$bugs" odd_file_name fixed
  expect_in slices $'file=a"b\\c\td\xc3\xa9\xef\xbf\xbd.cc line=1'
}

test_a_trace_that_cannot_be_written_is_an_error() {
  local host
  for host in "" --one-process; do
    # shellcheck disable=SC2086
    expect_status 1 "$root/cli/tilecast" run --chip scc $host -n 4 --trace /dev/full "$root/examples/ring"
    expect_in output "cannot write the trace to /dev/full: No space left on device"
  done
  expect_status 2 "$root/cli/tilecast" run --chip scc --trace missing/trace.json "$root/examples/ring"
  expect_in output "missing/trace.json"
}

run_cases
