#!/usr/bin/env bash
# The bare-metal port, under QEMU.
source tests/cases.sh
here=$PWD/tests/mpb/ports/riscv
tilecast=$PWD/cli/tilecast

# boot HARTS IMAGE
boot() { qemu-system-riscv64 -machine virt -smp "$1" -bios none -nographic -kernel "$here/$2"; }

test_eight_harts_conform() {
  expect_status 0 boot 8 conformance.elf
  expect_in output "8 cores conform"
}

test_harts_broadcast_and_reduce() {
  expect_status 0 boot 8 collectives.elf
  expect_status 0 boot 3 collectives.elf
}

test_every_ticket_is_taken_once() { expect_status 0 boot 48 tickets.elf; }

# QEMU's times are the host's, so nothing is asked of their values.
test_the_timings_of_harts_give_a_chip_that_runs() {
  boot 3 timings.elf </dev/null >console.log
  expect_status 0 "$tilecast" calibrate console.log -o harts.toml
  expect_in harts.toml "line = 64"
  expect_status 0 "$tilecast" bench allreduce --chip harts.toml --cores 3 --sizes 1K
}

test_a_failure_is_named_and_ends_the_job() {
  expect_status 1 boot 1 conformance.elf
  expect_in output "tilecast: core 0: requirement 'description' is not met"
}

test_too_many_harts_are_refused() {
  expect_status 1 boot 49 conformance.elf
  expect_in output "needs a TILECAST_RISCV_HARTS of at least 49"
}

# symbols TYPES: those of the portable core that nm marks with one of these letters.
symbols() {
  riscv64-linux-gnu-nm --portability "$here/core.a" | awk -v t="^[$1]$" '$2 ~ t { print $1 }' | sort -u
}

# Any compiler may call mem*, strlen and its own arithmetic, such as __clzdi2. The last is the port's.
test_the_portable_core_needs_nothing_outside() {
  symbols TWVRu >defined
  expect_in defined run_program
  symbols Uwv | comm -23 - defined | c++filt >outside
  expect_in outside open_port
  ! grep -vE '^(mem(cpy|move|set|cmp)|strlen|__[a-z]+[sdt][if][0-9]?|tilecast::mpb::riscv::open_port\(\))$' outside ||
    fail "these are not part of the portable core"
}

# Each variable has a section of its own, and the harts would all share it.
test_the_portable_core_has_no_mutable_global() {
  riscv64-linux-gnu-size -A "$here/core.a" >sections
  expect_in sections .rodata
  ! grep -E '^\.([st]?(data|bss)|init_array)\S* +[1-9]' sections || fail "these are mutable"
}

run_cases
