#!/usr/bin/env bash
# `tilecast plan`, the planner and the bounds against emulated times, and operators that are misused.
# shellcheck source=tests/cases.sh
source tests/cases.sh
root=$PWD
tilecast=$root/cli/tilecast

test_plan_shows_candidates_bound_and_steps() {
  expect_status 0 "$tilecast" plan broadcast --chip scc --size 1M
  grep -q '^oc:k=7,chunk=3K .* only by name$' output || fail "no baseline in: $(cat output)"
  expect_in output "set by a core's copying"
  expect_status 0 "$tilecast" plan reduce --chip mesh -n 4 --size 16 --algo tree:k=3 --rank 2
  expect_in output 'send input[0, 16) to 0'
  expect_status 0 "$tilecast" plan barrier -n 3 --algo tree:k=2
  expect_in output 'signal 1-2'
}

test_plan_chooses_what_a_job_does() {
  local chip chosen
  for chip in scc wormhole; do
    chosen=$("$tilecast" plan allreduce --chip $chip -n 8 --size 40000 | sed -n 's/^Chosen: \([^ ]*\), .*/\1/p')
    [[ $chosen == *chunk=* ]] || fail "nothing chosen on $chip"
    expect_status 0 "$tilecast" bench allreduce --chip $chip -n 8 --sizes 40000 --format json
    expect_in output "\"$chosen\""
  done
}

# refuses MESSAGE ARG...
refuses() {
  expect_status 2 "$tilecast" plan "${@:2}"
  expect_in output "$1"
}

test_plan_refuses_wrong_calls() {
  refuses 'allreduce' allreduse
  refuses 'multiple of 8' allreduce --size 12
  refuses '0 bytes' broadcast --size 0
  refuses '1 TiB' alltoall --chip scc --size 1000G
  refuses 'no rank 48' reduce --chip scc --root 48
  refuses '48 cores' reduce --chip scc --cores 49
  refuses 'can fit chunks of' broadcast --chip scc --size 1M --algo tree:chunk=64K
}

test_auto_is_near_the_best_and_nothing_beats_the_bound() {
  VECTORS=8,4K BLOCKS=256 bash "$root/bench/planner/grid.sh" "$tilecast" scc:12 wormhole:16 torus:16
}

# On a side of six, the partners of trees and of halving lie across rows, and crowd some links.
test_auto_sees_which_transfers_share_a_link() {
  VECTORS=4K BLOCKS=64 bash "$root/bench/planner/grid.sh" "$tilecast" torus:36
}

# within RATIO OP CHIP CORES SIZE
within() {
  "$tilecast" bench "$2" --chip "$3" -n "$4" --sizes "$5" --cold --format csv >rows
  awk -F, -v most="$1" 'NR == 2 { near = $5 <= most * $8 } END { exit !near }' rows ||
    fail "more than $1 times the bound: $(cat rows)"
}

test_long_vectors_come_near_the_bound() {
  within 1.25 allreduce scc 48 1M
  within 1.25 broadcast mesh 64 1M
  within 1.7 allreduce mesh 64 1M
}

# The caches are cut down, so that short buffers spill them.
test_bounds_hold_beyond_the_caches_and_for_transfers() {
  local chip
  {
    for cold in --cold --repeat=1; do
      "$tilecast" bench broadcast,allreduce,allgather,pingpong --chip scc -n 4 --sizes 24K $cold \
        --set l1.size=2K --set l1.reserved=0 --set l2.size=8K --set l2.reserved=0 \
        --algo all --format csv
    done
    for chip in scc wormhole epiphany torus; do
      "$tilecast" bench put,get --chip $chip --tiles 1,1:3,2 --sizes 8,2K --burst 3 --format csv
      "$tilecast" bench pingpong --chip $chip --sizes 8,64K --algo all --format csv
    done
  } | grep -v '^op,' >rows
  awk -F, '$8 <= 0 || $5 < $8 { print; wrong = 1 } END { exit wrong || NR < 80 }' rows
}

test_no_algorithm_beats_its_bound_on_random_chips() {
  bash "$root/bench/bounds/random_points.sh" "$tilecast" 25
}

# does_not_compile MESSAGE TYPE OPERATOR
does_not_compile() {
  printf '#include <tilecast/operators.hpp>\nauto op = tilecast::detail::describe<%s>(%s);\n' \
    "$2" "$3" >misuse.cc
  expect_status 1 c++ -std=c++20 -fsyntax-only -I "$root/lib/cxx/include" -I "$root/collectives/operations/include" misuse.cc
  expect_in output "$1"
}

test_misused_operators_are_explained() {
  does_not_compile 'need integers or bool' double tilecast::bit_or
  does_not_compile 'pass a function of your own' 'std::array<int, 2>' tilecast::sum
  does_not_compile 'tilecast::Located<T>' int tilecast::min_loc
  does_not_compile 'must take two elements' int '[](int one) { return one; }'
}

run_cases
