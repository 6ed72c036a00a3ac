#!/usr/bin/env bash
# The example port, as a porter meets it: a copy, built from the installed kit alone.
source tests/cases.sh
prefix=$TEST_TMPDIR/installed
port=$TEST_TMPDIR/port
small=$PWD/tests/lib/small
scc=$PWD/mpb/scc

bash tools/package/copy_tree.sh tools/package/tree "$prefix" || exit
cp -r "$prefix/share/tilecast/examples/port" "$port"
export HOME=$TEST_TMPDIR PATH=$prefix/bin:$PATH
cmake -S "$port" -B "$port/build" -Werror=dev -DCMAKE_TOOLCHAIN_FILE="$port/toolchain.cmake" \
  -DCMAKE_PREFIX_PATH="$prefix" >/dev/null && cmake --build "$port/build" -j 2 >/dev/null || exit

# boot HARTS IMAGE
boot() { qemu-system-riscv64 -machine virt -smp "$1" -bios none -nographic -kernel "$2"; }

test_the_images_pass() {
  expect_status 0 boot 8 "$port/build/conformance.elf"
  expect_in output "8 cores conform"
  expect_status 0 boot 8 "$port/build/minimal.elf"
  expect_in output "8 cores pass"
  expect_status 0 boot 8 "$port/build/shmem.elf"
  expect_status 0 boot 2 "$port/build/timings.elf"
  expect_in output "timings: end"
}

test_plans_for_other_cores_are_refused() {
  expect_status 1 boot 4 "$port/build/minimal.elf"
  expect_in output "the plans have cores = 8, and the port has 4"
}

test_make_builds_every_collective() {
  cp -r "$prefix/share/tilecast/examples/port/." "$small/all_collectives.hpp" "$small/on_harts.cc" .
  local board="-DTILECAST_RISCV_HARTS=8 -DTILECAST_RISCV_REMOTE_BYTES=0 -DTILECAST_RISCV_STACK_BYTES"
  local make=(make -j 2 PREFIX="$prefix" PROGRAM=on_harts.cc STEP_WIDTH=3 ARENA=2048
    PLANS="broadcast reduce scatter gather allgather reduce-scatter alltoall scan exclusive-scan --sizes 24,240")
  expect_status 0 "${make[@]}" BOARD="$board=32768"
  expect_status 0 boot 8 minimal.elf

  # Plans that understate their width.
  tilecast export-plans broadcast reduce --chip virt.toml --algo broadcast=tree:k=4 --step-width 4 -o wide.cc
  sed '/step_width/d' wide.cc >plans.cc
  expect_status 0 "${make[@]}" BOARD="$board=32768"
  expect_status 1 boot 8 minimal.elf
  expect_in output "in broadcast: this call needs a higher TILECAST_STEP_WIDTH"

  rm objects/mpb/riscv/boot.o
  expect_status 0 "${make[@]}" BOARD="$board=4096"
  expect_status 1 boot 8 minimal.elf
  expect_in output "needs a TILECAST_RISCV_STACK_BYTES of at least"
}

test_a_limit_that_is_too_low_gets_the_value_that_is_needed() {
  local export=(tilecast export-plans "allreduce=256" --chip "$port/virt.toml" -o plans.cc)
  # A core sends to its parent and its two children at once, and keeps one chunk's partial sum.
  export+=(--algo "allreduce=tree:k=2,chunk=32")
  expect_status 2 "${export[@]}" --arena 8
  expect_in output "needs --step-width 3 and --arena 32"
  [[ ! -e plans.cc ]] || fail "a refused export has written its file"

  expect_status 0 "${export[@]}" --step-width 3
  local kit=$prefix/share/tilecast/kit
  expect_status 1 riscv64-linux-gnu-g++ -std=c++20 -fsyntax-only -I "$kit" -I "$kit/include" \
    -DTILECAST_SMALL=1 -DTILECAST_ARENA_BYTES=8 plans.cc
  expect_in output "need a TILECAST_STEP_WIDTH of 3"
  expect_in output "need a TILECAST_ARENA_BYTES of 32"
}

test_what_cannot_be_exported_is_refused() {
  expect_status 2 tilecast export-plans alltoallv --chip scc -o plans.cc
  expect_in output "no calls with counts"
  expect_status 2 tilecast export-plans allgather=2K --chip scc -o plans.cc
  expect_in output "a size of at most 1365"
  expect_status 2 tilecast export-plans --chip scc --program-mpb 8K -o plans.cc
  expect_in output "at most 8128"
}

test_the_scc_port_needs_only_the_kit() {
  local header
  while read -r header; do
    [[ $header == mpb/scc/* || -e $prefix/share/tilecast/kit/$header ]] || fail "the kit lacks $header"
  done < <(sed -n 's/^#include "\(.*\)"/\1/p' "$scc"/*.{cc,hpp})
}

run_cases
