#!/usr/bin/env bash
# Whole programs under the real launcher, and programs that must not compile.
source tests/cases.sh

root=$PWD
tilecast=$root/cli/tilecast
examples=$root/examples

test_the_first_examples_run_both_ways() {
  local cores chip
  for cores in 1 2 7 48; do
    for chip in "" --chip=scc; do
      expect_status 0 "$tilecast" run -n "$cores" ${chip:+"$chip"} "$examples/hello"
      expect_in output "$cores cores agree on $cores"
      expect_status 0 "$tilecast" run -n "$cores" ${chip:+"$chip"} "$examples/ring"
      expect_in output "every block arrived"
    done
  done
}

test_the_overlap_examples_check_their_answers() {
  local example
  for example in lu stencil; do
    expect_status 0 "$tilecast" run -n 3 "$examples/$example/$example"
    [[ $(grep -c 'us, correct$' output) == 2 ]] || fail "$(cat output)"
    expect_status 2 "$tilecast" run -n 2 "$examples/$example/$example" sideways
  done
}

# gains PERCENT EXAMPLE CHIP
gains() {
  expect_status 0 "$tilecast" run -n 16 --chip "$3" --one-process "$examples/$2/$2"
  awk -v least="$1" '/^gain/ { enough = $4 + 0 > least } END { exit !enough }' output ||
    fail "$2 on $3: $(cat output)"
}

test_the_streamed_examples_gain_in_emulated_time() {
  gains 18 lu wormhole
  gains 0 stencil wormhole
  gains -10 lu scc
  gains -10 stencil scc
}

test_a_mixture_runs_on_processes() {
  expect_status 0 "$tilecast" run -n 7 "$root/tests/lib/cxx/long_job" soak 300
  expect_status 0 "$tilecast" run -n 7 --chip scc "$root/tests/lib/cxx/long_job" soak 100
}

test_lengths_beyond_two_gib() {
  expect_status 0 "$tilecast" run -n 2 "$root/tests/lib/cxx/long_job" huge
}

# A code block that follows <!-- FILE --> must stand in that file.
test_snippets_in_the_docs_come_from_compiled_files() {
  local line file='' snippet='' checked=0
  while IFS= read -r line; do
    if [[ $line =~ ^'<!-- '(.*)' -->'$ ]]; then
      file=${BASH_REMATCH[1]} snippet=''
    elif [[ $file && $line == '```' ]]; then
      [[ $(<"$root/$file")$'\n' == *"$snippet"* ]] || fail "$file lacks: $snippet"
      file='' checked=$((checked + 1))
    elif [[ $file && $line != '```cpp' ]]; then
      snippet+=$line$'\n'
    fi
  done < <(cat "$root/README.md" "$root/docs/tutorial.md")
  ((checked >= 4)) || fail "only $checked snippets were found"
}

test_misuse_of_types_gets_a_plain_sentence() {
  cat >wrong.cc <<'END'
#include <list>
#include <tilecast/tilecast.hpp>
#include <vector>
void wrong(tilecast::Team& world, std::vector<int> ints, const std::vector<long> longs) {
  std::list<int> list;
  world.send(list, 0);
  world.send(ints.data(), 0);
  world.broadcast(longs, 0);
  world.allgather(longs, ints);
  (void)world.async().send(std::vector<int>(3), 0);
  (void)world.allreduce(1.5, tilecast::bit_and);
}
END
  expect_status 1 c++ -std=c++20 -fsyntax-only -I "$root/lib/cxx/include" -I "$root/collectives/operations/include" wrong.cc
  expect_in output "needs a trivially copyable object"
  expect_in output "A pointer has no length"
  expect_in output "cannot be const"
  expect_in output "elements of the same type"
  expect_in output "A temporary dies before a non-blocking call ends"
  expect_in output "Bitwise and logical operators need integers"
}

run_cases
