#!/usr/bin/env bash
# Scaling studies with `tilecast bench program`, on the conjugate-gradient example.
source tests/cases.sh
PATH=$PWD/cli:$PWD/examples/cg:$PATH

# study OPTION...: leaves the results in rows.json.
study() { tilecast bench program --format json "$@" >rows.json; }

# holds EXPRESSION: in Python, of the results `rows` and of `load(FILE)`.
holds() {
  python3 -c '
import json, sys
load = lambda name: json.load(open(name))
near = lambda a, b: abs(a - b) <= 1e-6 * abs(b)
rows = load("rows.json")["results"]
sys.exit(not eval("(" + sys.argv[1] + ")"))' "$1" || fail "not so: $1 in $(cat rows.json)"
}

test_the_example_finds_the_known_solution_on_any_grid_of_cores() {
  study --chip native,mesh --cores 1,5,6 --repeat 1 --figure error: -- cg 289 200
  holds 'len(rows) == 6 and all(0 < r["figures"]["error"] < 1e-9 for r in rows)'
  study --chip mesh --cores 1,12 --figure residual -- cg 289 3
  holds '0.001 < rows[0]["figures"]["residual"] == rows[1]["figures"]["residual"] < 0.5'
  expect_status 2 tilecast run -n 5 cg 9
  expect_in output "too few points"
}

test_every_option_of_run_is_taken() {
  local option count=0
  tilecast bench --help >help
  for option in $(tilecast run --help | grep -oE '^  (-[a-z]+, )*--[a-z-]+' | grep -oE -- '--.*'); do
    grep -qE -- "^  (-[a-z]+, )*$option( |$)" help || fail "bench lacks $option"
    count=$((count + 1))
  done
  ((count > 15)) || fail "only $count options were found"
}

test_a_point_is_the_same_job_as_run_makes() {
  local options=(--chip scc --tiles "0,0:5,3:2,2" --seed 0 --one-process --no-contention --timeout 60)
  tilecast run "${options[@]}" --algo allreduce=ring --algo barrier=tree --stats run.json cg 400 2 &>log
  study "${options[@]}" --algo allreduce=ring+barrier=tree -- cg 400 2
  holds '(rows[0]["cores"], rows[0]["cycles"]) == (3, load("run.json")["cycles"])
    and rows[0]["options"] == "--one-process --no-contention"'
  study --check --cores 2 -- cg 400 2
  holds 'rows[0]["chip"] == "scc"'
  expect_status 1 tilecast bench program --cores 1 --timeout 0.05 -- sleep 30
  expect_in output "status 124"
}

test_a_region_is_timed_and_each_point_gets_its_own_files() {
  expect_status 0 tilecast bench program --chip mesh --cores 2,4 --region solve --profile-table \
    --profile 'p{cores}.json' --stats '{chip}{cores}.json' --trace 't{cores}.json' -o rows.json -- cg 400 3
  expect_in output "dot product"
  expect_in t4.json traceEvents
  holds 'all(r["time_us"] == next(g["max_us"] for g in load("p%d.json" % r["cores"])["regions"] if g["name"] == "solve")
    < load("mesh%d.json" % r["cores"])["time_us"] and abs(r["cycles"] - 1000 * r["time_us"]) <= 1 for r in rows)'
  holds 'all(near(sum(rows[1][parts].values()), load("p4.json")["time_us"]) for parts in ("sites_us", "regions_us"))
    and sum(rows[1]["activities_us"].values()) < load("p4.json")["time_us"]
    and any(site.startswith("allreduce at cg.cc:") for site in rows[1]["sites_us"])'
}

test_a_native_study_has_a_profile_too() {
  study --cores 2 -- cg 400 3
  holds 'rows[0]["regions_us"]["halo"] > 0'
}

test_marks_are_filled_and_figures_are_read() {
  # shellcheck disable=SC2016 # For the inner shell.
  study --cores 1,2 --sizes 7 --repeat 1 --figure 'work' --figure '{} GB/s' -- \
    sh -c 'echo "work = $0, network: 1, -2.5e3 GB/s" && test "$1" = "{other}"' '{cores*size*3}' '{other}'
  holds '[r["figures"] for r in rows] == [{"work": work, "GB/s": -2500} for work in (21, 42)]'
}

test_each_chip_has_the_core_counts_that_it_can() {
  tilecast chips mesh | sed 's/^name = .*/name = "draft"/' >a,b.toml
  expect_status 0 tilecast bench program --chip scc --chip a,b.toml --cores 4,49 -o rows.json -- cg 400 1
  expect_in output "skipped 49 cores"
  holds '[(r["chip"], r.get("chip_name"), r["cores"]) for r in rows]
    == [("a,b.toml", "draft", 4), ("a,b.toml", "draft", 49), ("scc", None, 4)]'
  expect_equal "$(tilecast report rows.json --list --chart '*speed-up')" cg-400-1-on-draft-scc-speed-up
}

test_a_saved_point_is_measured_again_only_if_it_must_be() {
  local options=(bench program --chip mesh --cores 2 -o rows.json)
  tilecast "${options[@]}" -- cg 400 1 >table
  expect_status 0 tilecast "${options[@]}" --timeout 50 -- cg 400 1
  expect_in output resuming
  tilecast "${options[@]}" --figure residual -- cg 400 1 &>table
  holds 'len(rows) == 1 and "residual" in rows[0]["figures"]'
}

test_what_the_program_lacks_is_named() {
  expect_status 1 tilecast bench program --chip mesh --cores 2 --region solver -- cg 400 1
  expect_in output "no region 'solver'; it has '"
  expect_status 1 tilecast bench program --chip mesh --cores 2 --figure Tflop/s -- cg 400 1
  expect_in output "no number for 'Tflop/s'"
}

test_wrong_calls_are_refused_before_any_job() {
  local cause words
  set -f
  while IFS='|' read -r cause words; do
    # shellcheck disable=SC2086
    expect_status 2 tilecast bench $words
    expect_in output "$cause"
    expect_equal "$(wc -l <output)" 1
  done <<'END'
--one-process is for a program|barrier --chip mesh --one-process
--region is for a program|barrier --region solve
--timeout 'soon'|program --cores 1,2 --timeout soon -- cg
written twice|program --chip mesh --cores 2,4 --stats run.json -- cg
cannot write|program --cores 1 --profile missing/p.json -- cg
from 1 to 48 cores|program --chip scc,mesh --cores 64 -- cg
does not fit 64 bits|program --cores 2 -- cg {cores*18446744073709551615}
text next to the number|program --figure {} -- cg
the value is empty|program --chip scc, -- cg
END
}

run_cases
