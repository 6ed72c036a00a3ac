#!/bin/bash
# Has spin search every state of lease.pml, and then of each copy that lacks one rule.
source tests/cases.sh

model=$PWD/tests/lib/runtime/lease.pml

# search FAULT: leaves the verifier's report in the file `output`.
search() {
  spin -DFAULT="$1" -a "$model" || fail "spin refuses the model"
  gcc -O0 -w -DSAFETY -o pan pan.c || fail "no verifier was built"
  ./pan -n -m200000 >output
}

breaks() {
  search "$1"
  expect_in output "pan:1: assertion violated"
}

test_members_agree_on_when_a_lease_ends() {
  search 0
  expect_in output "errors: 0"
  ! grep -qE "not completed|too small" output || fail "the search was cut short: $(cat output)"
}

test_an_offer_needs_its_count() { breaks NO_COUNT; }
test_a_member_that_withdraws_waits_for_a_taker() { breaks NO_WAIT_FOR_TAKER; }
test_a_taker_writes_before_it_reads() { breaks NO_TAKING_WORD; }
test_a_member_that_withdraws_writes_before_it_reads() { breaks NO_HELD_WORD; }

run_cases
