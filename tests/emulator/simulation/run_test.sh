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
  cpu=$(taskset -cp $$ | sed 's/.*[ ,-]//')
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
  expect_in output "uncalibrated"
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

run_cases
