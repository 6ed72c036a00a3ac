#!/usr/bin/env bash
# Emulated cycles are exact. ../README.md says how to retake them when a change is meant to move them.
source tests/release/setup.sh
figures=$PWD/tests/release/figures

test_each_point_takes_its_recorded_cycles() {
  bash "$figures/measure.sh" tilecast <"$figures/cycles.txt" >measured
  diff "$figures/cycles.txt" measured
}

run_cases
