#!/usr/bin/env bash
# A user's own algorithms, with nothing but the installed package and a copy of its example.
source tests/cases.sh
prefix=$TEST_TMPDIR/installed
sources=$PWD/tests/install/plugins
project=$PWD/tests/install/project
example=$TEST_TMPDIR/example
built=$example/build
bin=$prefix/lib/tilecast/bin

bash tools/package/copy_tree.sh tools/package/tree "$prefix" || exit
cp -r "$prefix/share/tilecast/examples/algorithm" "$example"
export HOME=$TEST_TMPDIR PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/lib/pkgconfig
cmake -S "$example" -B "$built" -Werror=dev -DCMAKE_PREFIX_PATH="$prefix" >/dev/null &&
  cmake --build "$built" >/dev/null || exit

read -ra libraries < <(pkg-config --libs tilecast)
compile() { c++ -std=c++20 -Wall -Wextra -Werror -fPIC -I "$prefix/include" "$@"; }
compile -c "$sources/faulty.cc" -o "$built/faulty.o" &&
  compile -c "$sources/app.cc" -o "$built/app.o" &&
  compile -shared "$built/faulty.o" -o "$built/faulty.so" &&
  compile -O1 -shared -fvisibility=hidden -Wl,--gc-sections "$sources/sound.cc" -o "$built/sound.so" &&
  compile "$built/app.o" "${libraries[@]}" -o "$built/app" || exit
tree=$built/libmy_tree.so
both=(--plugin "$tree" --plugin "$built/libmy_ring.so")
mapfile -t objects < <(find "$built" -name 'my_*.cc.o')

test_the_example_is_verified_and_benchmarked_beside_auto() {
  cp "$tree" .
  expect_status 0 tilecast verify --plugin libmy_tree.so
  expect_in output "my-tree, broadcast: correct in"
  local words
  for words in "libmy_tree.so" "my-tree --plugin libmy_tree.so" "broadcast --algo my-tree --plugin ./libmy_tree.so"; do
    # Two roots, three candidates, and one chunk or a third of the bytes.
    # shellcheck disable=SC2086
    expect_status 0 tilecast verify $words --chip scc -n 9 --sizes 99 --roots 0,4
    expect_equal "$(cat output)" "my-tree, broadcast: correct in 12 cases"
  done
  expect_status 0 tilecast bench broadcast --chip scc --sizes 32,4K --plugin libmy_tree.so --algo my-tree --algo auto
  expect_in output "my-tree:k="
  expect_status 0 tilecast bench broadcast -n 3 --sizes 32 --repeat 1 --plugin libmy_tree.so --algo my-tree
  expect_in output "my-tree:k="
  expect_status 0 tilecast bench broadcast --chip scc -n 4 --sizes 32 --plugin libmy_tree.so --algo all
  expect_in output "my-tree:k="
  expect_status 0 tilecast plan broadcast --chip scc --plugin libmy_tree.so --algo my-tree:k=3,chunk=512 --rank 1
  expect_in output "0  output[0, 512) = block from 0"
  expect_in output "1  send output[0, 512) to 4-6"
}

test_every_collective_can_be_written() {
  local all=("${both[@]}" --plugin "$built/sound.so") chip
  expect_status 0 tilecast verify "${all[@]}" -n 2..9:1 --chip scc
  expect_equal "$(grep -c 'correct in' output)" 13
  # The benchmark checks the data.
  for chip in scc mesh; do
    expect_status 0 tilecast bench all --chip "$chip" -n 8 --sizes 8,3000 "${all[@]}" --format csv \
      --algo my-signals --algo my-doubling --algo my-chain --algo my-flat --algo my-rows --algo my-ring
    expect_equal "$(grep -c my- output)" 21
  done
  expect_status 2 tilecast plan allreduce --chip mesh -n 8 --size 40 "${all[@]}" --algo my-doubling
  expect_in output "'my-doubling' dislikes 40 bytes"
  expect_status 1 tilecast verify my-doubling "${all[@]}" -n 3
  expect_in output "not verified"
  expect_in output "'my-doubling' needs 2, 4, 8... cores"
}

test_built_in_algorithms_are_verified_by_name() {
  expect_status 0 tilecast verify allreduce ring tree:k=3 -n 5
  expect_equal "$(grep -c 'allreduce: correct in' output)" 2
  expect_status 2 tilecast verify rinq
  expect_in output "did you mean 'ring'"
  expect_status 2 tilecast verify reduce_scatter ring
  expect_in output "did you mean 'reduce-scatter'"
  expect_status 0 tilecast verify allreduce ring --chip scc -n 4,100,200
  expect_in output "2 core counts left out, as no chip has 100 cores"
  expect_status 2 tilecast verify
}

test_a_plugin_runs_on_every_kind_of_machine() {
  local machine
  for machine in "" "--chip scc" "--chip mesh --one-process" "--check" "--chip mesh --progress engine"; do
    # shellcheck disable=SC2086
    expect_status 0 tilecast run -n 7 $machine "${both[@]}" --algo allreduce=my-ring "$built/app" my-tree
    expect_in output "7 cores are right"
  done
  expect_status 0 tilecast bench program --chip scc -n 3 "${both[@]}" --algo broadcast=my-tree:k=2 -- "$built/app"
  expect_status 2 tilecast run -n 2 --algo broadcast=my-tree "$built/app"
  expect_in output "has no algorithm 'my-tree'"
}

test_auto_and_tuning_tables_choose_a_users_algorithm() {
  expect_status 0 tilecast plan broadcast --chip scc -n 11 --plugin "$tree"
  expect_in output "my-tree:k=7"
  # With this fault for its only candidate, a job's planner shows that it has tried it.
  compile -DLEAST=only_at_eleven "$sources/faulty.cc" "$built/app.o" "${libraries[@]}" -o app
  expect_status 0 tilecast run --chip scc -n 10 ./app
  expect_status 1 tilecast run --chip scc -n 11 ./app
  expect_in output "'spoilt:fault=16' is faulty"

  expect_status 0 tilecast tune broadcast --chip scc -n 3 --sizes 32 --plugin "$tree" -o tuned.toml
  printf 'format = 1\n[broadcast.11]\n8 = "spoilt:fault=16"\n[chip]\nname = "scc"\n' >table.toml
  expect_status 2 tilecast run --chip scc -n 11 --tuning table.toml "$built/app"
  expect_in output "table.toml:3: broadcast has no algorithm 'spoilt'"
  # The fault shows that the cores ran it.
  expect_status 1 tilecast run --chip scc -n 11 --tuning table.toml --plugin "$built/faulty.so" "$built/app"
  expect_in output "'spoilt:fault=16' is faulty in broadcast of 8 B on 11 cores"
}

test_algorithms_may_be_linked_into_a_program() {
  compile "$built/app.o" "$built/faulty.o" "${objects[@]}" "${libraries[@]}" -Wl,--gc-sections -o app
  expect_status 0 ./app my-tree
  expect_status 0 tilecast run -n 5 --algo allreduce=my-ring env ./app my-tree
  expect_status 0 ./app my-tree mesh
  expect_in output "6 cores are right"
  expect_status 2 tilecast run -n 5 --algo broadcast=my-tree:k=1 ./app
  expect_in output "k must be a number from 2 to 64"
  expect_status 2 tilecast run -n 5 --plugin "$tree" ./app
  expect_in output "cannot add 'my-tree': its name is taken"

  # Nothing has verified these, and each step is still checked.
  local machine
  for machine in "" "--chip scc" "--chip mesh --one-process --progress engine"; do
    # shellcheck disable=SC2086
    expect_status 1 tilecast run -n 5 $machine ./app spoilt:fault=5
    expect_in output "rank 1, step 1: it sends output[0, 8) to rank 2, which has no receive"
  done
  expect_status 0 ./app spoilt:fault=7 scc
  expect_in output "caught: "
  expect_in output "rank 2, step 1: it throws: no such luck"
}

test_mpi_openshmem_and_rcce_programs_have_them_too() {
  local rcce
  read -ra rcce < <(pkg-config --cflags --libs tilecast-rcce)
  compile -c "$sources/sound.cc"
  "$bin/mpicc" "$project/mpi_app.c" -o plain
  "$bin/mpicc" "$project/mpi_app.c" sound.o -lstdc++ -o mpi
  "$bin/oshcc" "$project/shmem_app.c" sound.o -lstdc++ -o shmem
  cc "$project/rcce_app.c" sound.o "${rcce[@]}" -o rcce
  expect_status 0 "$bin/mpiexec" --plugin "$built/sound.so" -np 4 --oversubscribe --algo reduce=my-flat ./plain
  expect_in output "total 6"
  local program
  for program in mpi shmem rcce; do
    expect_status 0 "$bin/mpiexec" -n 4 --algo barrier=my-signals "./$program"
    expect_status 0 tilecast run -n 4 --chip scc --one-process --algo barrier=my-signals "./$program"
  done
}

test_each_fault_is_named() {
  local fault message
  while read -r fault message; do
    expect_status 1 tilecast verify "spoilt:fault=$fault" --plugin "$built/faulty.so"
    expect_in output "$message"
    expect_in output "To repeat it: tilecast verify broadcast --algo spoilt:fault=$fault"
  done <<'EOF'
2 rank 2, step 1: it has 1001 transfers, and a step holds at most 64 sends
3 rank 2, step 1: it sends output[0, 1) to rank 3, and the ranks are 0 to 2
4 rank 2, step 1: output[1, 2) lies outside the output, which has 1 bytes
5 rank 1, step 1: it sends output[0, 1) to rank 2, which has no receive
6 rank 2, after the last step: output[1, 2) does not hold element 1 of rank 0, but element 0 of rank 0; step 2 wrote it last
7 rank 2, step 1: it throws: no such luck
8 rank 2, step 1: it crashes with an arithmetic error
9 rank 2, step 1: it does not return
10 rank 2, step 1: it crashes with a bad address, or an endless recursion
11 rank 2, step 1: it calls exit
12 in shape: it has 9223372036854775807 steps
13 rank 2, step 1: it sends 2 blocks, and Shape::sends allows 1
14 rank 2, after the last step: nothing has been stored in output[0, 1)
15 rank 2, step 1: it asks for the tile of rank -1
16 is faulty in broadcast of 1 B on 11 cores of scc, root 0
17 rank 1, step 1: it sends output[0, 2) to rank 2, which receives output[0, 1), of another length
EOF
  cp output first
  expect_status 1 bash -c "$(sed -n 's/^To repeat it: //p' first)"
  expect_equal "$(cat output)" "$(cat first)"
}

test_the_other_commands_refuse_a_faulty_plugin() {
  local faulty=(--plugin "$built/faulty.so" --chip scc)
  expect_status 1 tilecast run "${faulty[@]}" -n 3 --algo broadcast=spoilt:fault=6 "$built/app"
  expect_in output "does not hold element 1"
  expect_status 1 tilecast bench broadcast "${faulty[@]}" --algo spoilt:fault=8
  expect_in output "it crashes"
  expect_status 1 tilecast plan broadcast "${faulty[@]}" -n 11 --algo spoilt:fault=16
  expect_in output "which has no receive"
  expect_status 1 tilecast run "${faulty[@]}" -n 3 --algo broadcast=spoilt:fault=18 "$built/app"
  expect_in output "of 4097 B on 3 cores"
  expect_status 1 tilecast plan broadcast --plugin "$built/faulty.so" --chip mesh -n 300 --algo spoilt:fault=19
  expect_in output "on 256 cores"
  # The check covers the largest team, so this fault is met while the point runs.
  expect_status 1 tilecast bench broadcast "${faulty[@]}" -n 11,12 --sizes 8 --algo spoilt:fault=16
  expect_in output "which has no receive"
}

test_a_file_that_is_no_good_plugin_is_refused() {
  refused() {
    expect_status 2 tilecast run -n 2 --plugin "$1" "$built/app"
    expect_in output "$2"
  }
  refused absent.so "cannot find the plug-in 'absent.so' in $PWD"
  refused . "is no file"
  refused "$sources/app.cc" "cannot be loaded as a shared library"
  cc -shared -x c /dev/null -o empty.so
  refused empty.so "has no algorithm"
  compile -shared "$sources/faulty.cc" -DNAME='"tree"' -o taken.so
  refused taken.so "cannot add 'tree': its name is taken"

  cp -r "$prefix/include" newer
  chmod -R u+w newer
  sed -i 's/t version = [0-9]*;/t version = 99;/' newer/tilecast/detail/declaration.hpp
  c++ -std=c++20 -shared -fPIC -I newer "$example/my_ring.cc" -o newer.so
  refused newer.so "was built with version 99 of <tilecast/algorithm.hpp>"

  cc -shared -x c - -o aborts.so <<<'__attribute__((constructor)) void f(void) { __builtin_trap(); }'
  expect_status 1 tilecast verify aborts.so
  expect_in output "aborts.so cannot be loaded: it aborts"
}

run_cases
