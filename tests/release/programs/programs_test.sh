#!/usr/bin/env bash
# Runs the programs natively, on chips that pull and that push, and under the checker.
source tests/release/setup.sh

# passes PROGRAM OPTION...
passes() {
  expect_status 0 tilecast run --timeout 200 "${@:2}" "$1"
  expect_word output passed
}

test_cpp_interface_natively() {
  passes interface -n 2
  passes interface -n 7
  passes interface -n 3 --set mpb=8K
}

test_cpp_interface_on_each_chip() {
  local chip
  for chip in scc wormhole epiphany mesh torus; do passes interface -n 5 --chip "$chip" --one-process; done
  passes interface -n 2 --chip scc
}

test_cpp_interface_on_offload_engines() { passes interface -n 6 --chip mesh --progress engine --one-process; }
test_cpp_interface_under_the_checker() { passes interface -n 3 --check --seed 1 --one-process; }

test_simulate() {
  tilecast chips scc >chip.toml
  expect_status 0 job simulate chip.toml
  expect_word output passed
}

test_rcce_simple_interface() {
  passes rcce_simple -n 2
  passes rcce_simple -n 7
  expect_status 0 tilecast run -n 5 --chip scc rcce_simple emulated
  expect_word output passed
}

test_rcce_gory_interface() {
  passes rcce_gory -n 5
  passes rcce_gory -n 3 --check
}

test_ircce() {
  passes ircce -n 5
  passes ircce -n 3 --check
}

run_cases
