#!/bin/bash
# Has spin search every state of channel.pml, and then of each copy that lacks one rule.
source tests/cases.sh

model=$PWD/tests/rma/channel/channel.pml
verifier=${TEST_TMPDIR:?}/pan
(cd "$TEST_TMPDIR" && spin -a "$model" && gcc -O1 -w -DSAFETY -DNOREDUCE -o pan pan.c) || exit 1

pulled=0
pushed=1

# search PUSHES [FAULT]: leaves the verifier's report in the file `output`.
search() {
  local fault=0
  [[ $# == 1 ]] || fault=$(awk -v name="$2" '$1 == "#define" && $2 == name { print $3 }' "$model")
  CALLS=3 PUSHES=$1 FAULT=${fault:?} "$verifier" -n -w21 >output
}

holds() {
  search "$1"
  expect_in output "errors: 0"
  ! grep -qE "not completed|too small" output || fail "the search was cut short: $(cat output)"
}

breaks() {
  search "$1" "$2"
  grep -qE "^pan:1: (assertion violated \(\(size|invalid end state)" output ||
    fail "$2 went unnoticed: $(cat output)"
}

breaks_both_ways() { breaks $pulled "$1" && breaks $pushed "$1"; }

test_the_pulled_protocol_holds() { holds $pulled; }
test_the_pushed_protocol_holds() { holds $pushed; }
test_a_cell_needs_its_readers_credit() { breaks_both_ways NO_WAIT_FOR_CELL; }
test_a_slot_needs_its_readers_credit() { breaks_both_ways NO_WAIT_FOR_SLOT; }
test_slots_that_are_cut_anew_need_all_earlier_readers() { breaks_both_ways NO_WAIT_AFTER_CUT; }
test_only_a_call_that_hears_from_all_raises_the_floor() { breaks_both_ways FLOOR_AFTER_ANY_CALL; }
test_the_floor_lies_before_that_call() { breaks_both_ways FLOOR_AT_THE_END; }
test_a_receiver_invites_the_first_push() { breaks $pushed NO_CREDIT_AT_THE_START; }
test_a_step_lists_its_lanes_in_rising_order() { breaks $pulled FALLING_LANES; }

run_cases
