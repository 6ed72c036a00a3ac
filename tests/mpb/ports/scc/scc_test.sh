#!/usr/bin/env bash
# The SCC port's own object code, started by rccerun and run against the stand-in devices.
source tests/cases.sh
here=$PWD/tests/mpb/ports/scc
rccerun=$PWD/cli/rccerun/rccerun
archive=$PWD/tools/package/libtilecast-scc.a

# A chip as a crashed job leaves it: noise in the MPBs and in shared memory, and every lock held
# (a 0 in its file).
power_on() {
  export SCC_DEVICES=$PWD
  truncate -s 4G rckmpb rckncm
  for tile in 0 6 23; do
    dd if=/dev/urandom of=rckmpb bs=16K count=1 seek=$(((0xC0 + tile) << 10)) conv=notrunc status=none
  done
  dd if=/dev/urandom of=rckncm bs=64K count=1 seek=$((0x1E << 8)) conv=notrunc status=none
  printf '%s\n' 47 00 01 12 >hosts
}

# start CORES PROGRAM [ARG]...
start() { "$rccerun" -rsh "bash $here/remote_shell.sh" -nue "$1" -f hosts "$here/$2" "${@:3}"; }

test_conforms_on_dirty_mpbs_with_a_late_core() {
  power_on
  LATE_CORE=1 expect_status 0 start 3 conformance.scc
  expect_in output "3 cores conform"
}

test_conformance_catches_a_missing_drain() {
  power_on
  expect_status 1 start 2 conformance.scc no-drain
  expect_in output "requirement 'drain' is not met"
}

test_conformance_catches_a_missing_invalidation() {
  power_on
  expect_status 1 start 2 conformance.scc no-invalidate
  expect_in output "requirement 'invalidation' is not met"
}

test_collectives() {
  power_on
  expect_status 0 start 3 collectives.scc
}

test_every_ticket_is_taken_once() {
  power_on
  expect_status 0 start 3 tickets.scc
}

# The second job finds the first one's announcements and counters in the MPBs.
test_an_rcce_program_twice() {
  power_on
  local awkward="it's \$HOME; *"
  for late in 0 47; do
    LATE_CORE=$late expect_status 0 start 4 shift.scc "$awkward"
    expect_in output "core 0 of 4: token 101, sum 410, counter 4, argument <$awkward>"
    expect_in output "core 3 of 4: token 104, sum 410, counter 4, argument <$awkward>"
  done
}

test_the_stand_in_guards_the_memory_of_linux() {
  power_on
  for address in 80000900 80200000 83200000; do
    SCC_CORE=0 expect_status 70 "$here/touch.scc" $address
    expect_in output "memory that Linux uses"
  done
  SCC_CORE=0 expect_status 70 "$here/touch.scc" 84000000
  expect_in output "the look-up table does not map"
}

test_core_ids_are_the_chips() {
  power_on
  expect_status 0 start 4 internals.scc
  expect_in output "ids 47 12 1 0"
}

test_flags_that_share_lines_and_ircce_2() {
  power_on
  for program in byte_flags bit_flags ircce2; do
    expect_status 0 start 3 $program.scc brief
    expect_in output passed
  done
}

test_a_core_gives_up_when_its_shell_has_gone() {
  power_on
  { SCC_CORE=0 TILECAST_SCC=1:5:3:533 "$here/shift.scc" 2>&1 || echo $? >status; } | true
  [[ $(<status) == 1 ]] || fail "status $(<status)"
}

test_a_wrong_start_is_explained() {
  power_on
  expect_status 2 "$here/shift.scc"
  expect_in output "start it with rccerun -rsh"
  TILECAST_SCC=2:5:3:533 expect_status 2 "$here/shift.scc"
  expect_in output "no job of format 1"
  SCC_CORE=12 TILECAST_SCC=1:5:3:533 expect_status 2 "$here/shift.scc"
  expect_in output "core 12, which is not in the job"
}

# CL1INVMB is given as bytes, and whatever else a Pentium lacks would be among these.
test_the_library_has_only_pentium_instructions() {
  i686-linux-gnu-objdump -d --no-show-raw-insn "$archive" >code
  expect_in code rdtsc
  ! grep -E $'\t(f?cmov|fu?comi|fisttp|nop[lw]|[lms]fence|pause|endbr|prefetch)|%x?mm[0-7]' code ||
    fail "a Pentium lacks these"
}

run_cases
