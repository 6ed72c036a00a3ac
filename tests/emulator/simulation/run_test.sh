#!/bin/bash
# Emulated jobs through the real command, with a process for each core and with one for all.
# shellcheck source=tests/cases.sh
source tests/cases.sh

tilecast=$PWD/cli/tilecast
subject=$PWD/tests/emulator/simulation/subject

# statistic EXPRESSION: of the statistics `s` in stats.json.
statistic() { python3 -c "import json; s = json.load(open('stats.json')); print($1)"; }
holds() { [[ $(statistic "$1") == True ]] || fail "not true: $1"; }

test_both_hosts_give_the_same_statistics_on_any_cpus() {
  local options cpu
  cpu=$(allowed_cpu)
  while read -r -a options; do
    expect_status 0 "$tilecast" run "${options[@]}" --stats all.json "$subject" mixture
    expect_status 0 taskset -c "$cpu" "$tilecast" run "${options[@]}" --stats one.json "$subject" mixture
    expect_status 0 "$tilecast" run "${options[@]}" --one-process --stats fibers.json "$subject" mixture
    cmp all.json one.json
    cmp all.json fibers.json
  done <<'END'
--chip scc -n 9
--chip scc -n 5 --seed 7 --noise 100us:10us
--chip wormhole --tiles 1,1:9,11:4,7
--chip torus -n 6 --progress engine
END
}

test_statistics_add_up() {
  expect_status 0 "$tilecast" run --chip scc -n 12 --stats stats.json "$subject" mixture
  expect_in output "12 cores of scc took"
  expect_in output "($(statistic 's["cycles"]') cycles)"
  holds 's["format"] == 1 and abs(s["cycles"] * 0.001875 - s["time_us"]) < 0.002'
  holds 'abs(max(c["copying_us"] + c["waiting_us"] + c["computing_us"] for c in s["cores"]) - s["time_us"]) < 1e-6'
  holds 's["cores"][1]["computing_us"] == 3 * 37 * 1875 / 1e6'
  holds 'all(0 < r["busy_us"] < s["time_us"] for r in s["links"] + s["mpbs"])'
  holds 'sum(r["queued_us"] for r in s["mpbs"]) > 0'

  expect_status 0 "$tilecast" run --chip scc -n 12 --no-contention --stats stats.json "$subject" mixture
  expect_in output "without contention"
  holds 'sum(r["queued_us"] for r in s["links"] + s["mpbs"] + s["controllers"]) == 0'
}

test_host_time_is_charged_only_on_request() {
  local host
  for host in --tag-output --one-process; do
    expect_status 0 "$tilecast" run --chip mesh -n 4 "$host" --stats stats.json "$subject" burn
    holds 's["cores"][2]["computing_us"] == 0'
    expect_status 0 "$tilecast" run --chip mesh -n 4 "$host" --host-time 10 --stats stats.json "$subject" burn
    holds 's["cores"][2]["computing_us"] > 190000'
  done
}

test_a_core_that_leaves_early_is_named() {
  local task
  for task in return exit; do
    expect_status 125 "$tilecast" run --chip scc -n 4 "$subject" "$task"
    expect_in output "core 2 has exited"
    expect_in output "core 3 waits in barrier (tests/emulator/simulation/subject.cc:"
  done
  expect_status 125 "$tilecast" run --chip scc -n 4 --one-process "$subject" return
  expect_status 1 "$tilecast" run --chip scc -n 4 --one-process "$subject" exit
  expect_in output "core 2 called exit"
}

fibers=("$tilecast" run --chip scc -n 4 --one-process "$subject")

# The launcher gives a process 64 MiB of stack.
test_a_fiber_has_the_stack_of_a_process() {
  local mebibytes
  for mebibytes in 7 8 60; do
    expect_status 0 "$tilecast" run --chip scc -n 4 "$subject" frame $mebibytes
    expect_status 0 "${fibers[@]}" frame $mebibytes
  done
  ulimit -s $((200 * 1024))
  expect_status 0 "${fibers[@]}" frame 190
}

# Without wide guards, these frames would end in the stack of core 1 or core 0.
test_a_frame_that_passes_the_end_of_a_stack_names_the_core() {
  local mebibytes
  ulimit -c 0 -s $((64 * 1024))
  for mebibytes in 63 64 100 128 4000; do
    expect_status 139 "${fibers[@]}" frame $mebibytes
    expect_in output "core 2 overflowed its stack of 64 MiB"
  done
  expect_status 139 "${fibers[@]}" recurse
  expect_in output "core 2 overflowed its stack of 64 MiB"
  ulimit -s $((8 * 1024))
  expect_status 139 "$subject" frame 7 simulate
  expect_in output "core 2 overflowed its stack of 8 MiB"
}

test_cores_that_share_a_stack_keep_their_locals_and_its_guard() {
  local many=("$tilecast" run --chip mesh --set mpb=2K -n 16385 --one-process "$subject" many)
  ulimit -c 0 -s $((64 * 1024))
  expect_status 0 "${many[@]}" 60
  expect_status 139 "${many[@]}" 4000
  expect_in output "core 2 overflowed its stack of 64 MiB"
}

# Most of so many cores are forks of core 0, unless a script stands before the program.
test_a_forked_core_has_its_own_number_output_and_constructors() {
  local core
  for core in $(seq 0 99); do
    echo "[$core] $core is $core, input $((core == 0)), constructed in its own process 1"
    echo "[$core] $core reports"
  done | sort >expected
  local job=("$tilecast" run --chip mesh -n 100 --tag-output)
  yes | "${job[@]}" "$subject" introduce 2>&1 | grep '^\[' | sort >forked || true
  diff expected forked
  # shellcheck disable=SC2016
  expect_status 0 "${job[@]}" sh -c 'echo >"ran.$TILECAST_CORE"; exec "$0" mixture' "$subject"
  expect_equal "$(find . -name 'ran.*' | wc -l)" 100
}

test_any_crash_on_a_fiber_names_its_core() {
  local status task text
  ulimit -c 0
  while read -r status task text; do
    expect_status "$status" "${fibers[@]}" "$task"
    expect_equal "$(cat output)" "tilecast: core 2 $text"
    [[ $task != quit ]] || continue
    expect_status "$status" "$subject" "$task" simulate
    expect_in output "tilecast: core 2 $text"
  done <<'END'
139 stray was killed by SIGSEGV
134 abort was killed by SIGABRT
9 quit exited with status 9
END
  expect_status 0 "$subject" exit simulate
  expect_in output "core 2 called exit"
}

test_a_second_thread_may_call_the_library_except_on_a_fiber() {
  expect_status 0 "$tilecast" run -n 4 "$subject" thread
  expect_status 0 "$tilecast" run --chip scc -n 4 --host-time 1 "$subject" thread
  expect_status 1 "${fibers[@]}" thread
  expect_in output "core 0 calls the library from a second thread"
  expect_status 1 "$subject" thread simulate
  expect_in output "core 0 calls the library from a second thread"
}

test_a_handle_may_outlive_the_function_except_on_a_fiber() {
  expect_status 0 "$subject" outlive
  expect_status 0 "$tilecast" run -n 4 "$subject" outlive
  expect_status 0 "$tilecast" run --chip scc -n 4 --check "$subject" outlive
  expect_status 1 "${fibers[@]}" outlive
  expect_in output "is used or destroyed after its core's function has returned"
  expect_status 0 "${fibers[@]}" leak
}

test_a_grid_or_a_request_that_is_done_may_outlive_the_function_anywhere() {
  local task
  for task in grid requests; do
    expect_status 0 "$subject" "$task"
    expect_status 0 "$tilecast" run -n 4 "$subject" "$task"
    expect_status 0 "$tilecast" run --chip scc -n 4 --check "$subject" "$task"
    expect_status 0 "${fibers[@]}" "$task"
  done
}

test_each_core_keeps_its_floating_point_traps_and_rounding() {
  expect_status 0 "$tilecast" run -n 4 "$subject" traps
  expect_status 0 "$tilecast" run --chip scc -n 4 "$subject" traps
  expect_status 0 "${fibers[@]}" traps
  expect_status 0 "$subject" traps simulate
}

test_a_core_that_never_calls_back_gets_a_warning() {
  "$tilecast" run --chip scc -n 4 "$subject" stall 2>processes &
  local first=$!
  "$tilecast" run --chip scc -n 4 --one-process "$subject" stall 2>fibers &
  local second=$! warning="core 2 has not called the library" tries
  for ((tries = 0; tries < 300; ++tries)); do
    grep -q "$warning" processes && grep -q "$warning" fibers && break
    sleep 0.2
  done
  kill "$first" "$second"
  wait
  expect_in processes "$warning"
  expect_in fibers "$warning"
}

test_a_printed_chip_is_the_chip() {
  "$tilecast" chips scc >mine.toml
  expect_status 0 "$tilecast" run --chip scc -n 3 --stats preset.json "$subject" mixture
  expect_status 0 "$tilecast" run --chip mine.toml -n 3 --stats file.json "$subject" mixture
  cmp preset.json file.json
  expect_status 0 "$tilecast" chips
  expect_in output "roughly calibrated"
}

test_wrong_calls_are_refused() {
  printf 'grid = "2x2"\nmpb = 0\n' >bad.toml
  expect_status 2 "$tilecast" run --chip bad.toml "$subject"
  expect_in output "bad.toml:2: mpb must be"
  expect_status 2 "$tilecast" run --noise 1ms:50us "$subject"
  expect_in output "--noise needs an emulated chip"
  expect_status 2 "$tilecast" run --chip scc --progress engine "$subject"
  expect_in output "no offload engine"
  expect_status 2 "$tilecast" run --chip mesh --set grid=128x128 "$subject"
  expect_in output "--one-process"
}

test_validate_marks_what_was_fitted() {
  expect_status 0 "$tilecast" validate
  grep -Eq '^  32 B +2\.06 +[0-9.]+ +[-+][0-9.]+%  calibration$' output
  grep -Eq '^  read, 8 hops +102 +[0-9]+ +[-+][0-9.]+%$' output
  expect_in output "all 19 points: mean error"
}

test_validate_repeats_a_table() {
  printf '%s\n' arch,pattern,mechanism,noc,grid,corner,master,transactions,bytes,cycles \
    mesh,one-to-one,unicast,0,1x1,3:0,0:0,1,256,80 >my.csv
  expect_status 0 "$tilecast" validate my.csv --set network.model=flit --format json
  expect_in output '"emulated": 79.0'
  sed -i s/3:0/9:0/ my.csv
  expect_status 2 "$tilecast" validate my.csv
  expect_in output "my.csv:2: worker 9:0 lies outside the 8x8"
}

test_buffers_beyond_the_memory_get_one_warning() {
  expect_status 0 "$tilecast" bench broadcast --chip wormhole -n 3 --sizes 2M
  [[ $(grep -c "warning: .*memory.size" output) == 1 ]]
  expect_status 0 "$tilecast" bench broadcast --chip wormhole -n 3 --sizes 1M
  [[ $(grep -c warning output) == 0 ]]
}

run_cases
