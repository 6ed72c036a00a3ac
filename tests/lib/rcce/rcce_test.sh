#!/bin/bash
# Runs the RCCE programs natively and on emulated chips, and tries rccerun's flags and host files.

# shellcheck source=tests/cases.sh
source tests/cases.sh
tilecast=$PWD/cli/tilecast
rccerun=$PWD/cli/rccerun/rccerun
stencil=$PWD/examples/rcce/stencil
programs=$PWD/tests/lib/rcce

# passes PROGRAM OPTION...: under `tilecast run`.
passes() {
  expect_status 0 "$tilecast" run "${@:2}" "$programs/$1"
  expect_in output passed
}

passes_everywhere() {
  passes "$1" -n 2
  passes "$1" -n 7
  passes "$1" -n 5 --set mpb=8K
  passes "$1" -n 5 --chip scc
  passes "$1" -n 3 --chip epiphany
  passes "$1" -n 5 --chip scc --one-process
}

test_simple_interface() {
  passes_everywhere simple
  [[ $(grep 'RCCE error' output) == 'RCCE error on core 0: No core has this id' ]] ||
    fail "wrong reports: $(cat output)"
}

test_gory_interface() { passes_everywhere gory; }
test_ircce() { passes_everywhere ircce; }
test_more_than_48_cores() { passes simple -n 50; }

# passes_on_every_chip PROGRAM: natively, emulated, and under the checker.
passes_on_every_chip() {
  passes "$1" -n 2
  passes "$1" -n 7 --set mpb=8K
  for chip in scc wormhole epiphany mesh torus; do
    passes "$1" -n 5 --chip "$chip"
    passes "$1" -n 3 --chip "$chip" --check --seed 1
  done
}

test_byte_flags() { passes_on_every_chip byte_flags; }
test_bit_flags() { passes_on_every_chip bit_flags; }
test_flags_of_the_simple_interface() { passes_on_every_chip simple_flags; }
test_ircce_2() { passes_on_every_chip ircce2; }

test_a_wait_for_a_flag_that_nobody_sets_is_a_deadlock() {
  for where in -clock=1 -emulator; do
    # shellcheck disable=SC2086 # An option and its value.
    expect_status 125 "$rccerun" -nue 2 ${where/=/ } "$programs/byte_flags" deadlock
    expect_in output deadlock
    expect_in output RCCE_wait_until
  done
}

test_endless_tests_are_a_deadlock() {
  for where in -clock=1 -emulator; do
    # shellcheck disable=SC2086 # An option and its value.
    expect_status 125 "$rccerun" -nue 3 ${where/=/ } "$programs/ircce" poll
    expect_in output "core 0 polls in iRCCE_irecv_test (in main) for core 1 to send a message"
  done
}

test_a_server_starves_no_client() {
  expect_status 0 "$rccerun" -nue 8 -emulator "$programs/ircce" serve
}

test_internal_names() {
  printf '%s\n' 47 08 00 >hosts
  for where in -clock=1 -emulator; do
    # shellcheck disable=SC2086 # An option and its value.
    expect_status 0 "$rccerun" -nue 3 -f hosts ${where/=/ } "$programs/internals"
    expect_in output 'ids 47 8 0'
    expect_in output 'tile: 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3 8 8 3 3 3 3 8 8'
  done
  expect_status 0 "$rccerun" -nue 3 -f hosts "$programs/internals_cxx"
  expect_in output 'ids 47 8 0'
}

test_the_checker_finds_only_the_message_that_is_too_long() {
  passes gory -n 3 --check
  passes ircce -n 3 --check
  expect_status 125 "$tilecast" run -n 3 --check "$programs/simple"
  expect_in output 'core 0 sends 200 bytes in RCCE_send'
}

test_power() {
  passes power -n 30
  expect_status 0 "$rccerun" -nue 14 -emulator "$programs/power" virtual
}

test_stencil() {
  expect_status 0 "$rccerun" -nue 16 "$stencil" 100
  expect_in output verified
  expect_status 0 "$rccerun" -nue 16 -emulator "$stencil" 10
  mv output first
  expect_status 0 "$rccerun" -nue 16 -emulator "$stencil" 10
  cmp first output || fail "virtual time differs between runs"
}

test_a_program_alone_is_one_core() {
  expect_status 0 "$programs/identity"
  expect_in output 'rank 0 of 1 is core 0'
}

test_arguments_arrive_as_typed() {
  ln -s "$programs/identity" bare
  expect_status 0 "$rccerun" -nue 2 -clock 0.533 bare -nue 'a b' ''
  expect_in output 'rank 1 of 2 is core 1 in domain 0 [-nue] [a b] []'
}

test_ranks_follow_the_sorted_ids_of_the_host_file() {
  printf '\xef\xbb\xbf47\r\n\r\n 08 # on the right\r\n00\r\n01' >hosts
  for where in -clock=1 -emulator; do
    # shellcheck disable=SC2086 # An option and its value.
    expect_status 0 "$rccerun" -nue 3 -f hosts ${where/=/ } "$programs/identity"
    expect_in output 'rank 0 of 3 is core 0 in domain 0'
    expect_in output 'rank 1 of 3 is core 8 in domain 2'
    expect_in output 'rank 2 of 3 is core 47 in domain 5'
  done
}

# refuses MESSAGE WORD...
refuses() {
  expect_status 2 "$rccerun" "${@:2}"
  expect_in output "$1"
}

test_wrong_host_files_are_refused() {
  printf '00\n01\n' >hosts
  refuses 'hosts names 2 cores, but -nue asks for 3' -nue 3 -f hosts true
  printf '00\n0\n' >hosts
  refuses "hosts:2: core '0' comes twice" -nue 2 -f hosts true
  printf '00\r\n48\r\n' >hosts
  refuses "hosts:2: expected one core id from 00 to 47, not '48'" -nue 2 -f hosts -emulator true
  printf '00 01\n' >hosts
  refuses "not '00 01'" -nue 1 -f hosts true
  refuses missing -nue 1 -f missing true
}

test_wrong_calls_are_refused() {
  refuses '-nue is required' true
  refuses 'no program' -nue 2
  refuses '-nue needs a value' -nue
  refuses '-nue 0' -nue 0 true
  refuses '-clock fast' -nue 1 -clock fast true
  refuses "no option -emulater; did you mean '-emulator'?" -np 2 -emulater true
  refuses 'an SCC has 48 cores' -nue 49 -emulator true
  refuses '-emulator excludes -rsh' -nue 1 -emulator -rsh false true
  expect_status 0 "$rccerun" --help
  expect_in output -nue
}

run_cases
