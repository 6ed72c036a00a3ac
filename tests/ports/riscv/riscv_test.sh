#!/usr/bin/env bash
# The bare-metal port, under QEMU.
source tests/cases.sh
here=$PWD/tests/ports/riscv

# boot HARTS IMAGE
boot() { qemu-system-riscv64 -machine virt -smp "$1" -bios none -nographic -kernel "$here/$2"; }

test_eight_harts_conform() {
  expect_status 0 boot 8 conformance.elf
  expect_in output "8 cores conform"
}

test_a_failure_is_named_and_ends_the_job() {
  expect_status 1 boot 1 conformance.elf
  expect_in output "tilecast: core 0: requirement 'description' is not met"
}

test_too_many_harts_are_refused() {
  expect_status 1 boot 17 conformance.elf
  expect_in output "more than 16 harts"
}

run_cases
