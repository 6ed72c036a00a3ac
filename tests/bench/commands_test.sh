#!/usr/bin/env bash
# `tilecast bench` and `tilecast reproduce`, as a user runs them.
source tests/cases.sh
PATH=$PWD/cli:$PATH
contestant=$PWD/bench/peers/tilecast
compare=$PWD/bench/peers/compare

# column NAME OPTION...: one column of the results, on one line.
column() {
  tilecast bench "${@:2}" --format json | grep -o "\"$1\":[^,}]*" | cut -d: -f2- | tr -d '"' | xargs
}

# holds CONDITION: an expression in awk.
holds() { awk "BEGIN { exit !($1) }" || fail "not so: $1"; }

test_every_operation_runs_checked_on_both_ports() {
  local ops="put get pingpong barrier broadcast reduce allreduce scatter gather allgather"
  ops+=" reduce-scatter alltoall scan"
  expect_equal "$(column op all --cores 2 --sizes 1000 --repeat 1 --cold)" "$ops"
  expect_equal "$(column op all --chip scc --cores 5 --sizes 1000)" "$ops"
  ops="scatterv gatherv allgatherv alltoallv sparse-alltoallv"
  expect_equal "$(column op "${ops// /,}" --cores 2 --sizes 1000 --repeat 1)" "$ops"
  expect_equal "$(column op "${ops// /,}" --chip wormhole --cores 5 --sizes 1001)" "$ops"
  expect_equal "$(column type reduce --chip mesh -n 3 --sizes 8 --type int32,int64)" "int32 int64"
}

test_no_time_is_below_its_bound() {
  local cold
  for cold in --cold --repeat=1; do
    tilecast bench all --chip scc --cores 6 --sizes 8,9000 "$cold" --format csv 2>/dev/null >rows
    awk -F, 'NR > 1 && !($8 > 0 && $5 >= $8) { print; bad = 1 } END { exit bad || NR < 20 }' rows
  done
}

test_pingpong_is_half_a_round_trip() {
  # RWTH Aachen measured 38.45 us on the chip.
  local time
  time=$(column time_us pingpong --chip scc --sizes 4K --algo rendezvous)
  holds "$time > 0.9 * 38.45 && $time < 1.1 * 38.45"
}

test_cold_costs_the_memory_and_not_the_set_up() {
  local options=(broadcast --cores 8 --sizes 4K --algo oc:k=2 --algo binomial --algo auto)
  # The generic mesh has no caches, so only a set-up cost could set its cold times apart.
  local cold warm index
  read -ra cold < <(column time_us "${options[@]}" --chip mesh --cold)
  read -ra warm < <(column time_us "${options[@]}" --chip mesh)
  for index in 0 1 2; do holds "${cold[index]} < 1.05 * ${warm[index]}"; done
  read -ra cold < <(column time_us "${options[@]}" --chip scc --cold)
  read -ra warm < <(column time_us "${options[@]}" --chip scc)
  for index in 0 1 2; do holds "${cold[index]} > 1.1 * ${warm[index]}"; done
}

test_bursts_overlap_and_distance_costs() {
  local options=(get --chip mesh --sizes 64) near far burst
  near=$(column cycles "${options[@]}" --tiles 0,0:1,0)
  far=$(column cycles "${options[@]}" --tiles 0,0:6,0)
  burst=$(column cycles "${options[@]}" --tiles 0,0:1,0 --burst 10)
  expect_equal $((far - near)) 20 # Five more hops each way, at two cycles.
  holds "$burst > $near && $burst < 10 * $near"
}

test_noise_follows_its_seed() {
  local options=(barrier --chip mesh --cores 8 --noise 100us:10us) first
  first=$(column stddev_us "${options[@]}")
  holds "$first > 0"
  expect_equal "$(column stddev_us "${options[@]}")" "$first"
  expect_equal "$(column repetitions "${options[@]}")" 200
  [[ $(column stddev_us "${options[@]}" --seed 1) != "$first" ]] || fail "the seed does nothing"
}

test_kinds_of_noise_add_up_and_can_be_swept() {
  local options=(barrier --chip mesh --cores 8) one both
  one=$(column time_us "${options[@]}" --noise 100us:10us)
  both=$(column time_us "${options[@]}" --noise 100us:10us --noise 1s:20ms)
  holds "$both > 10 * $one"
  expect_equal "$(column time_us "${options[@]}" --sweep noise=none,100us:10us,1s:20ms+100us:10us)" \
    "$(column time_us "${options[@]}") $one $both"
}

test_rows_name_the_spec_as_given() {
  local options=(broadcast --chip scc --cores 4 --sizes 32)
  expect_equal "$(column algorithm "${options[@]}" --algo oc --algo auto --algo oc)" "oc auto"
  [[ $(column chosen "${options[@]}" --algo oc) == oc:k=7* ]] || fail "the choice is not shown"
  expect_equal "$(column mpb "${options[@]}" --sweep mpb=2K..8K)" "2K 4K 8K"
}

test_native_rows_say_when_cores_outnumber_cpus() {
  local cpu
  cpu=$(allowed_cpu)
  expect_status 0 taskset -c "$cpu" tilecast bench barrier --cores 1,2 --repeat 1
  expect_equal "$(grep -c "outnumber CPUs" output)" 1
}

sweep=(bench broadcast --chip mesh --cores 2..32 --sizes 32 --algo all)

test_a_killed_sweep_resumes_to_the_same_results() {
  tilecast "${sweep[@]}" --output whole.json >whole
  tilecast "${sweep[@]}" --output resumed.json --jobs 1 >/dev/null &
  while [[ ! -s resumed.json ]] && kill -0 $!; do sleep 0.01; done
  kill -KILL $! || true
  wait $! || true
  tilecast "${sweep[@]}" --output resumed.json >resumed 2>notes
  expect_in notes resuming
  cmp whole resumed
  cmp whole.json resumed.json
}

test_shards_add_up_to_the_whole() {
  tilecast "${sweep[@]}" --output whole.json >/dev/null
  tilecast "${sweep[@]}" --shard 1/2 --output one.json >/dev/null
  tilecast "${sweep[@]}" --shard 2/2 --output two.json >/dev/null
  tilecast report whole.json -o whole.html
  tilecast report two.json one.json -o merged.html
  cmp whole.html merged.html
  expect_equal "$(cat one.json two.json | grep -c '"op"')" "$(grep -c '"op"' whole.json)"
}

test_an_edited_chip_is_measured_again() {
  local options=(barrier --chip chip.toml --cores 4 --output saved.json) before
  tilecast chips mesh >chip.toml
  before=$(column cycles "${options[@]}")
  sed -i 's/^hop_cycles = 2/hop_cycles = 9/' chip.toml
  holds "$(column cycles "${options[@]}") > $before"
}

test_native_times_stay_with_their_host() {
  local options=(barrier --cores 1 --repeat 1)
  tilecast bench "${options[@]}" --output native.json >/dev/null
  tilecast bench "${options[@]}" --chip mesh --output emulated.json >/dev/null
  sed -i 's/"cpus":[0-9]*/"cpus":9999/' native.json emulated.json
  expect_status 2 tilecast bench "${options[@]}" --chip mesh --output native.json
  expect_in output "native times of another host"
  expect_in native.json '"cpus":9999'
  expect_status 0 tilecast bench "${options[@]}" --output emulated.json
}

test_help_that_cannot_be_written_is_an_error() {
  expect_status 1 sh -c 'tilecast bench --help >/dev/full'
  expect_in output "cannot write to standard output"
  expect_status 1 sh -c 'tilecast --version >/dev/full'
}

test_a_program_is_swept_like_an_operation() {
  local cycles
  tilecast bench program --chip mesh --cores 4 --sizes 1,10 --algo allreduce=ring --format csv \
    -- "$contestant" allreduces '{size}' >rows
  read -ra cycles < <(tail -n +2 rows | cut -d, -f7 | xargs)
  holds "${cycles[1]} > 5 * ${cycles[0]}"
  expect_status 1 tilecast bench program --cores 1 -- false
  expect_in output "status 1"
}

test_wrong_calls_are_refused_with_their_cause() {
  local cause words
  while IFS='|' read -r cause words; do
    # shellcheck disable=SC2086
    expect_status 2 tilecast bench $words
    expect_in output "$cause"
  done <<'END'
no operation 'bcast'|bcast
no operation 'exclusive-scan'|exclusive-scan
'nonsense'|broadcast --algo nonsense
from 1 to 48 cores|barrier --chip scc --cores 2..64
multiple of 8|allreduce --sizes 12
GiB for its buffers|alltoall --chip mesh --cores 16384 --set mpb=8K --sizes 1G
does not fit|put --chip scc --sizes 1M
no offload engine|reduce --chip scc --progress engine
needs --chip|barrier --noise 1ms:50us
not both|barrier --chip mesh --noise 1ms:50us --sweep noise=none
PERIOD:LENGTH|barrier --chip mesh --sweep noise=1ms:50us+1s
for put and get|barrier --burst 2
outside the 6x4 grid|put --chip scc --tiles 0,0:9,9
at most 100000|broadcast --chip mesh --cores 1..999:1 --sizes 1..999:1
cannot write|barrier --output missing/results.json
that key already has a value|barrier --chip scc --set network.hop_cycles=1 --sweep Network.Hop-Cycles=4,8
sends nothing|pingpong --chip scc --sizes 0 --algo rendezvous
give both or neither|program --sizes 8 -- true
END
}

test_peers_are_compared_within_each_round() {
  # The ratios are 2, 2 and 9 against one peer, and 3, 1 and 3 against the other.
  printf '%s barrier 0 %s\n' 'tilecast 0' 1 'tilecast 1' 10 'tilecast 2' 1 \
    'openmpi 0' 2 'openmpi 1' 20 'openmpi 2' 9 'mpich 0' 3 'mpich 1' 10 'mpich 2' 3 \
    'floor 0' 0.5 'floor 1' 4 'floor 2' 1 |
    "$compare" us "tilecast openmpi mpich floor" barrier >output
  expect_in output "geometric mean 2.00 over 1 cell"
  expect_in output "the floor has 3.00"
}

test_a_baseline_gets_a_ratio_for_each_cell_and_a_mean() {
  # The ratios are 2, 2 and 9 in one cell, and 8 in the other. The root of 2 * 8 is 4.
  printf '%s %s %s\n' 'tilecast 0' 'barrier 0' 1 'tilecast 1' 'barrier 0' 10 \
    'tilecast 2' 'barrier 0' 1 'baseline 0' 'barrier 0' 2 'baseline 1' 'barrier 0' 20 \
    'baseline 2' 'barrier 0' 9 'tilecast 0' 'reduce 1024' 1 'baseline 0' 'reduce 1024' 8 |
    "$compare" us "tilecast baseline" barrier | tr -s ' ' >output
  expect_in output "barrier 1.000 9.000 - 2.00"
  expect_in output "reduce 1 KiB 1.000 8.000 - 8.00"
  expect_in output "geometric mean 4.00 over 2 cells against the baseline; least 2.00 (barrier)"
}

test_times_that_cannot_be_compared_are_refused() {
  # shellcheck disable=SC2317
  compare_times() { "$compare" us "$1" "" <<<"$2"; }
  expect_status 2 compare_times tilecast "tilecast 0 a warning"
  expect_in output "not 'tilecast 0 a warning'"
  expect_status 2 compare_times "tilecast mpich" $'tilecast 0 barrier 0 1\nmpich 1 barrier 0 1'
  expect_in output "tilecast has no time for barrier in round 1"
}

test_reproduce_refuses_an_unknown_paper() {
  expect_status 2 tilecast reproduce nonsense
  expect_in output "expected one of oc-bcast"
}

run_cases
