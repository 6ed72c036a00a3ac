#!/bin/bash
# `tilecast run --profile`, regions, and the limits of a trace.
source tests/cases.sh

root=$PWD
here=$root/tests/emulator/profile
subject=$here/subject

run() { expect_status "$1" "$root/cli/tilecast" run -n 4 "${@:2}"; }
native() { rm -f stats.json && run 0 --profile profile.json "$@"; }
# At 1 GHz a unit of the subject's work is 100 us.
emulated() { run 0 --profile profile.json --stats stats.json --set core.clock_mhz=1000 --chip "$@"; }
expect() { python3 "$here/expect.py" "$@"; }
line_of() { grep -n "$2" "$here/$1" | cut -d: -f1; }
traced() {
  run 0 --chip scc --set core.clock_mhz=1000 --trace trace.json "$@"
  python3 "$root/tests/emulator/check/read_trace.py" trace.json >slices
}
expect_not_in() { ! grep -F -- "$2" "$1" || fail "'$2' is in $1"; }

test_time_is_split_by_site_and_region() {
  emulated scc --profile-table "$subject" uneven
  # Three rounds of 1 + 2 + 3 + 4 units, in each of which the others wait 3 + 2 + 1 for core 3.
  expect "site('allreduce').count == 12 and site('allreduce').line == $(line_of subject.cc 'the sum')" \
    "site('allreduce').file == 'tests/emulator/profile/subject.cc'" \
    "near(site('allreduce').before_us, 3000) and near(site('allreduce').waiting_us, 1800, 0.05)" \
    "near(site('allreduce').critical_before_us, 1200) and site('allreduce').copying_us > 0" \
    "region['work'].count == 12 and near(region['work'].computing_us, 3000)" \
    "near(region['work'].imbalance, 4 / 2.5) and region['work'].max_core == 3" \
    "near(region['sum'].time_us, site('allreduce').time_us)" \
    "near(region['all'].time_us, job.time_us) and region['all'].self_us == 0"
  grep -qE '^ +750.000 .* 1.60 .* 12  work$' output || fail "no row for work in: $(cat output)"
  expect_in output "allreduce (subject.cc:"
}

test_a_native_profile_measures_the_same() {
  native "$subject" uneven native
  # A sleep is never short, however busy the host is.
  expect "job.chip == 'native' and job.cores == 4 and site('allreduce').count == 12" \
    "region['work'].computing_us == region['work'].time_us >= 600_000" \
    "site('allreduce').before_us >= 600_000 and site('allreduce').waiting_us > 0" \
    "job.elapsed_us >= region['work'].max_us >= 240_000"
}

test_the_critical_path_follows_what_cores_wait_for() {
  local way chip
  for way in by_message by_atomic by_lock; do
    for chip in scc wormhole "mesh --progress engine" "mesh --set network.model=flit"; do
      # shellcheck disable=SC2086
      emulated $chip "$subject" $way
      expect "region['aside'].critical_us == 0 and near(region['aside'].time_us, 500)" \
        "near(region['first'].critical_us, 300) and near(region['second'].critical_us, 400)"
    done
  done
}

test_both_hosts_agree_and_a_profile_changes_no_time() {
  local options=(epiphany --seed 3 --noise 50us:5us)
  emulated "${options[@]}" --check "$subject" uneven
  expect "job.interrupted_us > 0"
  mv profile.json processes.json
  emulated "${options[@]}" --check --one-process "$subject" uneven
  cmp processes.json profile.json
  run 0 --stats plain.json --set core.clock_mhz=1000 --chip "${options[@]}" --check "$subject" uneven
  cmp plain.json stats.json
}

test_c_programs_have_lines_and_regions() {
  local program call machine
  for program in mpi_abi:MPI_Barrier shmem:shmem_barrier_all rcce:barrier; do
    call=${program#*:} program=$here/${program%:*}
    for machine in native "emulated scc" "emulated scc --one-process"; do
      $machine "$program"
      expect_in output "no region was open in 4 of the calls of tilecast_region_end"
      expect "site('$call', $(line_of subject.c '\* in a region')).count == region['round'].count == 20" \
        "site('$call', $(line_of subject.c 'on one line')).count == 12" \
        "all(s.file.endswith('profile/subject.c') and s.cores == 4 for s in job.sites if s.call == '$call')" \
        "all(s.count == 4 for s in job.sites if s.call != '$call')" \
        "'shmem' not in '$call' or site('shmem_long_p').count == 4"
    done
    run 1 "$program" null
    expect_in output "the name in tilecast_region_begin is a null pointer"
  done
}

test_a_call_of_several_parts_counts_once() {
  emulated scc "$subject" composite
  expect "site('subteam').count == site('exchange').count == 4"
}

test_names_stay_text_and_their_number_is_limited() {
  local machine
  for machine in native "emulated scc"; do
    $machine --profile-table "$subject" names
    expect_in output "names only the first 256 regions"
    expect_in output $'a"b\\c\\x1b[2J\xc3\xa9'
    expect $'region[\'a"b\\\\c\\x1b[2J\\xe9\\ufffd{}\'].count == 4' \
      "len(region) == 257 and region['(others)'].count == 4 * (1002 - 256)" \
      "region['level'].count == 400 and (not stats or near(region['level'].time_us, 400))"
    $machine "$subject" sites
    expect_in output "names only the first 1788 call sites"
    expect "len(job.sites) == 1789 and total(job.sites, 'count') == 8000"
  done
}

test_what_is_missing_is_said() {
  native "$subject" vanish
  expect_in output "leaves out 1 of the cores"
  expect "job.cores == 3"
  for machine in "" "--chip scc --one-process"; do
    # shellcheck disable=SC2086
    native --profile-table $machine true
    expect_in output "leaves out 4 of the cores"
    expect "job.sites == job.regions == []"
  done
  run 2 --profile missing/profile.json "$subject" uneven
  expect_in output missing/profile.json
}

test_a_trace_shows_regions() {
  traced "$subject" uneven
  expect_in slices "core 2: all > work > compute"
  expect_in slices "core 2: all > sum > allreduce > wait"
  traced "$subject" names
  traced "$here/rcce"
  expect_in slices "core 1: round > barrier"
}

test_a_trace_can_be_limited() {
  traced --trace-cores 0,2-3 "$subject" uneven
  expect_in slices "3 tracks"
  expect_not_in slices "core 1"

  traced --trace-calls allreduce,halo --one-process "$subject" uneven
  expect_in output "no call or region named 'halo'"
  expect_equal "$(grep -c ': allreduce file' slices)" 12
  expect_in slices " -> "
  expect_not_in slices compute
  traced --trace-calls work "$subject" uneven
  expect_equal "$(grep -c ': work > compute' slices)" 12
  expect_not_in slices allreduce

  # Core 0 waits from 100 us on. Core 1 computes until 200 us, and the others longer.
  traced --trace-time 150us:250us "$subject" uneven
  expect_in slices "core 0: all > sum > allreduce > wait"
  expect_not_in slices "core 0: all > work"
  expect_in slices "core 1: all > sum > allreduce"
  expect_not_in slices "core 2: all > sum"
  expect_in slices "4 tracks end at 250.0"
  expect_equal "$(grep -o '"ts":[0-9.]*' trace.json | cut -d: -f2 | sort -n | head -1)" 150.0
}

test_wrong_limits_are_refused() {
  local limit
  for limit in "--trace-cores 4|cores are 0 to 3" "--trace-cores 3-1|rising" "--trace-cores -1|rising" \
    "--trace-time 2ms:1ms|after the start" "--trace-time 5|FROM:UNTIL" "--trace-calls a,,b|expected names"; do
    # shellcheck disable=SC2086
    run 2 --chip scc --trace trace.json ${limit%|*} "$subject" uneven
    expect_in output "${limit#*|}"
  done
  run 2 --chip scc --trace-cores 0 "$subject" uneven
  expect_in output "need --trace FILE"
  run 0 --chip scc --trace trace.json --trace-time 1s: "$subject" uneven
  expect_in output "the trace is empty"
}

run_cases
