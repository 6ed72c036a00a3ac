#!/bin/bash
# Has spin search every state of each model, and then of each copy that lacks one rule.
source tests/cases.sh

models=$PWD/tests/rma/channel
# build MODEL OPTIMISATION
build() {
  (cd "${TEST_TMPDIR:?}" && spin -a "$models/$1.pml" && gcc "$2" -w -DSAFETY -DNOREDUCE -o "$1" pan.c)
}
build channel -O1 && build address_line -O0 && build messages -O0 || exit 1

# A model, and the value of its PUSHES or PART.
pulled=channel:0
pushed=channel:1
one_sided=address_line:0
puts=address_line:1
mailboxes=messages:0
slots=messages:1
hints=messages:2

# search VARIANT [FAULT]: leaves the verifier's report in the file `output`.
search() {
  local model=${1%:*} fault=0
  [[ $# == 1 ]] ||
    fault=$(awk -v name="$2" '$1 == "#define" && $2 == name { print $3 }' "$models/$model.pml")
  CALLS=3 PUSHES=${1#*:} PART=${1#*:} FAULT=${fault:?} "$TEST_TMPDIR/$model" -n -w22 >output
}

holds() {
  search "$1"
  expect_in output "errors: 0"
  ! grep -qE "not completed|too small" output || fail "the search was cut short: $(cat output)"
}

breaks() {
  search "$1" "$2"
  grep -E "^pan:1: (assertion violated|invalid end state)" output | grep -qv "invalid array index" ||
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
test_an_inferred_credit_needs_pacing() { breaks $pushed NO_PACING; }
test_slots_are_lent_only_when_they_have_been_read() { breaks $pulled NO_WAIT_BEFORE_LENDING; }

test_the_address_line_holds() { holds $one_sided && holds $puts; }
test_a_later_flag_means_no() { breaks $one_sided LATER_FLAG_MEANS_YES; }
test_an_offer_lasts_until_its_users_are_done() {
  breaks $one_sided NO_WAIT_AT_THE_END && breaks $puts NO_WAIT_AT_THE_END
}
test_an_address_precedes_its_flag() { breaks $puts FLAG_BEFORE_ADDRESS; }

test_messages_hold() { holds $mailboxes && holds $slots && holds $hints; }
test_a_message_needs_credit() {
  breaks $mailboxes NO_WAIT_FOR_CREDIT && breaks $slots NO_WAIT_FOR_CREDIT
}
test_the_doorbell_follows_the_count() { breaks $mailboxes DOORBELL_BEFORE_COUNT; }
test_the_doorbell_never_repeats_a_value() { breaks $mailboxes DOORBELL_REPEATS; }
test_a_message_clears_the_flags_of_its_slots() { breaks $slots FLAGS_NOT_CLEARED; }
test_slots_are_returned_only_when_they_have_been_read() { breaks $slots RETURNED_EARLY; }
test_a_cancel_needs_the_senders_promise() {
  breaks $hints PROMISE_AFTER_READING && breaks $hints PROMISE_IGNORED
}

run_cases
