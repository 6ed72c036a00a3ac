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
  CORES=40 BYTES=65536 bash "$root/bench/planner/random.sh" "$tilecast" 7 40
}

# cycles ARG...: of `tilecast bench`, one for each row.
cycles() { "$tilecast" bench "$@" --format csv | sed 's/"[^"]*"//g' | awk -F, 'NR > 1 { print $7 }'; }

# loses_at_most PERCENT ARG...
loses_at_most() {
  cycles "${@:2}" --algo all >rows
  awk -v most="$1" 'NR == 1 { auto = $1 } auto > $1 * (1 + most / 100) { slow = 1 }
    END { exit slow || NR < 3 }' rows || fail "auto is first, and loses too much: $(cat rows)"
}

test_auto_holds_where_waits_and_shared_links_decide() {
  loses_at_most 5 scan --chip epiphany -n 59 --sizes 1176
  loses_at_most 5 allreduce --chip mesh -n 256 --set mpb=4K --sizes 64
  # On a side of six, the partners of trees and of halving lie across rows, and crowd some links.
  loses_at_most 10 allreduce --chip torus -n 36 --sizes 4K
  # With few cells, a core that copies waits for the readers of the call before.
  loses_at_most 5 allreduce --chip scc -n 36 --set mpb=2K --sizes 96
  loses_at_most 5 reduce --chip scc -n 39 --sizes 24
  # The shorter calls of its size class have one more slot.
  loses_at_most 10 reduce --chip torus -n 4 --set mpb=3K --sizes 3576
  # A multicast's receivers wait for their atomic additions.
  loses_at_most 5 broadcast --chip blackhole -n 3 --set mpb=3K --sizes 48
}

test_no_barrier_is_slower_than_an_allreduce() {
  local chip
  for chip in scc epiphany wormhole blackhole mesh torus; do
    cycles barrier --chip $chip --cores 2,11,12,18,37 >barriers
    cycles allreduce --chip $chip --cores 2,11,12,18,37 --sizes 8 | paste barriers - >rows
    awk '$1 > $2 { slow = 1 } END { exit slow || NR != 5 }' rows || fail "on $chip: $(cat rows)"
  done
}

# predicts PERCENT OP CHIP MPB CORES SIZE SPEC
predicts() {
  local point=("$2" --chip "$3" --set "mpb=$4" -n "$5" --algo "$7") predicted measured
  predicted=$("$tilecast" plan "${point[@]}" --size "$6" |
    awk '$NF == "chosen" { print $2 * ($3 == "ns" ? 1 : 1000) }')
  measured=$("$tilecast" bench "${point[@]}" --sizes "$6" --format csv | sed 's/"[^"]*"//g' |
    awk -F, 'NR == 2 { print $5 * 1000 }')
  awk -v most="$1" -v a="$predicted" -v b="$measured" \
    'BEGIN { exit !(a > 0 && (a / b - 1) ^ 2 <= (most / 100) ^ 2) }' ||
    fail "$predicted ns predicted and $measured measured for $*"
}

# A dry run restates the executor's rules, and this notices if the two part.
test_dry_runs_follow_the_executor() {
  predicts 5 allreduce wormhole 4K 10 32 tree:k=3,chunk=32       # Each hop polls for credit.
  predicts 5 scan wormhole 4K 56 224 recursive-doubling:chunk=256 # The last call's credits last.
  predicts 5 allreduce mesh 64K 30 64 recursive-doubling:chunk=24 # Sends run ahead.
  predicts 5 broadcast torus 16K 20 16K tree:k=1,chunk=1K,zero-copy=1
  predicts 5 barrier mesh 64K 40 8 dissemination:k=2
  predicts 10 allgather mesh 8K 100 256 ring:chunk=256 # From some of its steps.
  predicts 10 reduce mesh 8K 40 64K tree:k=1,chunk=256 # From shorter calls.
  predicts 5 barrier mesh 2K 14 8 dissemination:k=7               # On the credit lines.
  predicts 2 barrier scc 8K 48 8 dissemination:k=3
  predicts 2 allreduce scc 2K 36 96 tree:k=6,chunk=96 # A put waits for all the readers of its slot.
  predicts 2 broadcast scc 16K 38 504 tree:k=4,chunk=256 # One move receives and forwards.
  predicts 2 scan scc 32K 9 264 direct:k=4,chunk=264
}

# A double takes an engine 40 times as long to add, so the core's best tree is too wide for it.
test_auto_prices_the_offload_engine() {
  local point=(reduce --chip mesh -n 64) for_core
  for_core=$("$tilecast" plan "${point[@]}" --size 8 | sed -n 's/^Chosen: \([^ ]*\), .*/\1/p')
  cycles "${point[@]}" --sizes 8 --progress engine --algo auto --algo "$for_core" >rows
  (($(head -1 rows) < $(tail -1 rows))) || fail "no gain over $for_core: $(cat rows)"
  loses_at_most 5 "${point[@]}" --sizes 8 --progress engine
}

test_with_a_table_auto_is_the_best() {
  TUNED=1 CORES=24 BYTES=32768 bash "$root/bench/planner/random.sh" "$tilecast" 8 8
}

test_an_edited_table_reaches_plan_bench_and_run() {
  local chip=(--chip torus -n 6) slow=ring:chunk=16 mode
  expect_status 0 "$tilecast" tune allreduce barrier --chip torus --cores 4,6 --sizes 8,8000 -o table
  sed -i "s/^8000 = .*/8000 = '$slow'/" table
  expect_status 0 "$tilecast" plan allreduce "${chip[@]}" --size 8000 --tuning table
  grep -q "^$slow .* chosen by the table$" output || fail "not chosen in: $(cat output)"
  expect_equal "$(cycles allreduce "${chip[@]}" --sizes 8000 --tuning table)" \
    "$(cycles allreduce "${chip[@]}" --sizes 8000 --algo $slow)"

  # The program sums 1,000 doubles.
  summary() { "$tilecast" run "${chip[@]}" "$@" "$root/examples/hello" 2>&1 | grep -v agree; }
  expect_status 0 "$tilecast" run "${chip[@]}" --tuning table "$root/examples/hello"
  expect_in output '6 cores agree on 6'
  [[ $(summary --tuning table) != "$(summary)" ]] || fail "the table has no effect"
  for mode in --tag-output --one-process; do
    expect_equal "$(summary $mode --tuning table)" "$(summary $mode --algo allreduce=$slow)"
  done
  expect_equal "$(summary --tuning table --algo allreduce=tree)" "$(summary --algo allreduce=tree)"
}

test_processes_that_share_their_searches_take_the_cycles_of_fibers() {
  local job=(--chip torus -n 24 "$root/examples/hello")
  expect_equal "$("$tilecast" run "${job[@]}" 2>&1)" "$("$tilecast" run --one-process "${job[@]}" 2>&1)"
}

# refuses_table MESSAGE EDIT [ARG]...
refuses_table() {
  sed "$2" table >edited
  refuses "$1" scan --chip mesh -n 4 --tuning edited "${@:3}"
}

test_a_wrong_table_is_refused_with_its_cause() {
  expect_status 0 "$tilecast" tune scan --chip mesh --cores 4 --sizes 8,4K -o table
  refuses 'it has name = "mesh", and this job has name = "scc"' scan --chip scc --tuning table
  refuses 'needs the --chip' scan --tuning table
  refuses_table 'and this job has mpb = ' '' --set mpb=4K
  refuses_table 'made for --progress core' '' --progress engine
  refuses_table "not of format '2'" 's/^format = 1/format = 2\nfuture = 1/'
  refuses_table 'no tuning table' d
  refuses_table "edited:9: scan has no algorithm 'chian'" 's/^8 = .*/8 = "chian"/'
  refuses_table "no collective 'scna'" 's/^.scan/[scna/'
  refuses_table 'already has the size 4K' 's/^8 =/4096 =/'
  refuses_table "'8q' is no size" 's/^8 =/8q =/'
  refuses_table 'protocol of its own' 's/^.scan.4./[broadcast.4]\n1 = "oc"\n&/'
  refuses_table 'is not TOML' 's/^8 = "/8 = /'

  sed '/^mpb =/d; s/$/\r/' table >edited
  expect_status 0 "$tilecast" plan scan --chip mesh -n 5 --set mpb=4K --tuning edited
  expect_in output 'no points for a core count of 5 (it has 4)'
}

test_entries_that_cannot_run_get_one_warning() {
  local job=(--chip scc -n 4 --tuning table)
  printf '%s\n' 'format = 1' '[broadcast.4]' '8 = "tree"' '64K = "tree:chunk=32K"' '1M = "multicast"' \
    '[broadcast.5]' '8 = "multicast"' '[chip]' 'name = "scc"' >table
  warns_once() {
    expect_status 0 "$tilecast" "$@"
    expect_equal "$(grep -c warning output)" 1
    expect_in output "table:4: the planner decides in place of this entry, since 'tree' can fit chunks"
    expect_in output '2 entries in all'
  }
  warns_once plan scan "${job[@]}"
  warns_once bench broadcast,reduce "${job[@]}" --sizes 8,64
  warns_once run "${job[@]}" "$root/examples/hello"
  sed -i 4,5d table
  expect_status 0 "$tilecast" plan scan "${job[@]}"
  expect_equal "$(grep -c warning output)" 0
}

# within RATIO OP CHIP CORES SIZE
within() {
  "$tilecast" bench "$2" --chip "$3" -n "$4" --sizes "$5" --cold --format csv >rows
  awk -F, -v most="$1" 'NR == 2 { near = $5 <= most * $8 } END { exit !near }' rows ||
    fail "more than $1 times the bound: $(cat rows)"
}

test_long_vectors_come_near_the_bound() {
  within 1.25 allreduce scc 48 1M
  within 1.15 broadcast mesh 64 1M
  within 1.45 allreduce mesh 64 1M
}

test_a_gap_in_the_chip_costs_little() {
  local damage
  for damage in --cores=64 --cores=57 --set=dead_tiles=3,4:6,1 --set=dead_links=3,4:4,4:0,2:0,3; do
    "$tilecast" bench broadcast,reduce,allreduce --chip mesh --set grid=8x8 "$damage" --sizes 256K \
      --cold --format csv | tail -n +2
  done >rows
  awk -F, 'NR <= 3 { whole[$1] = $5 } $5 > 1.3 * whole[$1] { slow = 1 } END { exit slow || NR != 12 }' rows ||
    fail "more than 1.3 times the whole chip's time: $(cat rows)"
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
