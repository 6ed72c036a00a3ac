#!/usr/bin/env bash
# tilecast-count, from an installation.
source tests/cases.sh
sources=$PWD/tests/emulator/count
built=$TEST_TMPDIR
bash tools/package/copy_tree.sh tools/package/tree "$built/prefix" || exit
export PATH=$built/prefix/bin:$PATH PKG_CONFIG_PATH=$built/prefix/lib/pkgconfig

# build PROGRAM MODULES COMMAND...
build() {
  local flags
  read -ra flags < <(pkg-config --cflags --libs "$2")
  "${@:3}" -Wall -Werror "${flags[@]}" -lm -o "$built/$1"
}

build rcce tilecast-rcce cc -O2 "$sources/subject.c" || exit
build rcce-counted "tilecast-rcce tilecast-count" cc -O2 "$sources/subject.c" || exit
for option in "" --count; do
  "$built/prefix/lib/tilecast/bin/mpicc" $option -O2 -DWITH_MPI "$sources/subject.c" -o "$built/mpi${option:+-counted}" || exit
  "$built/prefix/lib/tilecast/bin/oshcc" $option -O2 -DWITH_SHMEM "$sources/subject.c" -o "$built/shmem${option:+-counted}" || exit
done
build cxx tilecast c++ -O2 "$sources"/{subject.cc,known.s} || exit
build cxx-counted "tilecast tilecast-count" c++ -O2 "$sources"/{subject.cc,known.s} || exit

# cycles PROGRAM TASK N [OPTION]...
cycles() {
  expect_status 0 tilecast run --chip "${chip-mesh}" -n "${cores-2}" "${@:4}" --stats stats.json "$built/$1" "$2" "$3"
  grep -Po '"cycles": *\K\d+' stats.json
}

# added PROGRAM TASK N [OPTION]...: the cycles that twice N takes beyond N.
added() { echo $(($(cycles "$1" "$2" $((2 * $3)) "${@:4}") - $(cycles "$@"))); }

# expect_within PERCENT FOUND EXPECTED
expect_within() {
  (($3 > 0 && 100 * $2 >= (100 - $1) * $3 && 100 * $2 <= (100 + $1) * $3)) || fail "$2 is not within $1% of $3"
}

test_each_instruction_is_charged_at_the_chips_price() {
  expect_equal "$(added cxx-counted known 1001)" 10010
  expect_equal "$(added cxx-counted known 1000 --set compute.instruction_cycles=2.5)" 25000
  expect_equal "$(added cxx known 1000)" 0
}

test_twice_the_work_takes_twice_the_time_in_each_interface() {
  for program in cxx rcce mpi shmem; do
    expect_within 1 "$(cycles $program-counted work 2000000)" $((2 * $(cycles $program-counted work 1000000)))
    expect_status 0 tilecast run -n 2 "$built/$program-counted" talk 100
  done
}

test_the_cycles_are_the_same_in_each_run_and_on_both_hosts() {
  local cores=4 first
  first=$(cycles cxx-counted uneven 200)
  ((first > 200 * 200 * 4)) || fail "only $first cycles"
  expect_equal "$(cycles cxx-counted uneven 200)" "$first"
  expect_equal "$(cycles cxx-counted uneven 200 --one-process)" "$first"
  for program in rcce mpi shmem; do
    first=$(cycles $program-counted uneven 200)
    ((first > 50 * 200 * 4)) || fail "only $first cycles in $program"
    expect_equal "$(cycles $program-counted uneven 200 --one-process)" "$first"
  done
}

test_communication_keeps_its_time() {
  for program in cxx rcce mpi shmem; do
    expect_within 5 "$(cycles $program-counted talk 200)" "$(cycles $program talk 200)"
  done
}

test_headers_that_are_not_optimised_are_not_charged() {
  build cxx-O0 "tilecast tilecast-count" c++ -O0 -g "$sources"/{subject.cc,known.s}
  expect_within 10 "$(added cxx-O0 talk 200)" "$(added cxx talk 200)"
}

test_the_c_library_has_a_cost() {
  expect_equal "$(added rcce-counted copy 80000)" $((2 * 80000 / 8))
  expect_equal "$(added rcce-counted set 80000 --set compute.bytes_per_cycle=2)" $((80000 / 2))
  # 90 for the function, and a few for the loop.
  expect_within 5 "$(added rcce-counted sine 1000)" 95000
}

test_declared_work_takes_the_longer_of_its_two_times() {
  expect_equal "$(cycles cxx flops 10)" $((800 / 8))
  expect_equal "$(cycles cxx flops 1000 --set compute.flop_cycles=0.5)" 500
}

test_half_the_clock_doubles_the_time() {
  local chip=scc
  expect_within 1 "$(added rcce-counted slow 100000)" $((2 * $(added rcce-counted work 100000)))
}

test_other_threads_are_not_charged() { expect_equal "$(added cxx-counted thread 100000)" 0; }

test_a_counted_loop_that_polls_for_ever_is_a_deadlock() {
  expect_status 125 tilecast run --chip mesh -n 2 --timeout 100 "$built/shmem-counted" starve 0
  expect_in output deadlock
}

test_other_compilers_options_and_build_systems() {
  local commands=("cc -Os -g -fPIC -fno-plt -pipe" "cc -O3 -flto -masm=intel") command
  [[ ! $(command -v clang) ]] || commands+=("clang -O2 -g" "clang++ -O0 -fPIC -xc++")
  for command in "${commands[@]}"; do
    read -ra words <<<"$command"
    build other "tilecast-rcce tilecast-count" "${words[@]}" "$sources/subject.c"
    (($(added other work 1000) >= 4000)) || fail "$command counts too little"
    expect_equal "$(added other set 8000)" 1000
  done
  ln -sf "$sources/by_bazel" "$built"
  expect_equal "$(added by_bazel set 8000)" 1000
}

test_a_32_bit_build_is_refused() {
  echo 'int x;' >empty.c
  expect_status 1 build empty.o tilecast-count cc -m32 -c empty.c
  expect_in output "only 64-bit programs"
}

run_cases
