#!/usr/bin/env bash
# An installation, as a new user meets it: moved somewhere else, and far from the checkout.
source tests/cases.sh
source tests/install/shared_object_cases.sh
mpicxx=$PWD/$1
mpirun=$PWD/$2
project=$PWD/tests/install/project
prefix=$TEST_TMPDIR/moved

for tree in tree mpi_tree; do
  bash tools/package/copy_tree.sh "tools/package/$tree" "$TEST_TMPDIR/installed" || exit
done
mv "$TEST_TMPDIR/installed" "$prefix"
export HOME=$TEST_TMPDIR PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/lib/pkgconfig
# An MPI from conda-forge must be told the compiler.
export OMPI_CXX=c++ MPICH_CXX=c++

# build COMPILER SOURCE MODULE [FLAG]...
build() {
  local flags
  read -ra flags < <(pkg-config --cflags --libs "$3")
  "$1" -Wall -Wextra -Werror "$project/$2" "${@:4}" "${flags[@]}" -o app
}

# For shared_object_cases.sh. With `-z defs`, pkg-config must name every library that is needed.
get_shared_object() {
  local -A compilers=([app.cc]=c++ [rcce_app.c]=cc [cluster_app.cc]=$mpicxx)
  local -A modules=([app.cc]=tilecast [rcce_app.c]=tilecast-rcce [cluster_app.cc]=tilecast-mpi)
  build "${compilers[$1]}" "$1" "${modules[$1]}" -shared -fPIC -Wl,-z,defs
  mv app object.so
  cc "$project/loader.c" -ldl -o loader
}

test_a_cpp_program_with_pkg_config() {
  build c++ app.cc tilecast
  expect_status 0 ./app
  expect_in output "sum 1"
  expect_status 0 tilecast run -n 7 ./app
  expect_in output "sum 28"
  expect_status 0 tilecast run -n 48 --chip scc ./app
  expect_in output "sum 1176"
}

test_an_rcce_program_with_a_c_compiler() {
  for interface in -UGORY -DGORY; do
    build cc rcce_app.c tilecast-rcce "$interface"
    expect_status 0 rccerun -nue 3 ./app
    expect_in output "3 cores"
  done
  expect_status 0 rccerun -nue 5 -emulator ./app
  expect_status 0 tilecast run -n 5 --chip scc --one-process ./app
  expect_in output "5 cores"
}

test_an_mpi_program_with_the_wrappers_and_pkg_config() {
  local bin=$prefix/lib/tilecast/bin strict=(-Wall -Wextra -Werror -pedantic) way
  "$bin/mpicc" "${strict[@]}" -std=c89 "$project/mpi_app.c" -o c89
  "$bin/mpicxx" "${strict[@]}" -x c++ "$project/mpi_app.c" -o cxx
  build cc mpi_app.c tilecast-mpi-abi -std=c11
  for way in c89 cxx app; do
    expect_status 0 "$bin/mpirun" -np 4 "./$way"
    expect_in output "total 6 after 1 barrier"
  done
  expect_status 0 "$bin/mpiexec" -n 9 --chip wormhole --check ./app
  expect_in output "total 36"
  # shellcheck disable=SC2016
  expect_status 0 "$bin/mpirun" --timeout 50 --bind-to none -x ONE=1 -np 1 -genv TWO 2 --oversubscribe \
    sh -c 'echo "$ONE $TWO $0"' -ppn
  expect_in output "1 2 -ppn"
  "$bin/mpicc" -xc - -o piped <"$project/mpi_app.c"
}

test_an_openshmem_program_with_the_wrappers_and_pkg_config() {
  local bin=$prefix/lib/tilecast/bin strict=(-Wall -Wextra -Werror -pedantic) way
  "$bin/oshcc" "${strict[@]}" -std=c99 -c "$project/shmem_app.c" -o c99.o
  "$bin/oshcc" -no-pie c99.o -o c99
  "$bin/oshc++" "${strict[@]}" -x c++ "$project/shmem_app.c" -o cxx
  build cc shmem_app.c tilecast-shmem -std=c11 -pedantic
  for way in c99 cxx app; do
    expect_status 0 "$bin/oshrun" -np 4 "./$way"
    expect_in output "total 110 after 1 barrier"
  done
  expect_status 0 "$bin/oshrun" -n 9 --chip wormhole --check ./app
  expect_in output "total 145"
}

# That it runs is the cluster tests' business.
test_the_mpi_bridge_links() { build "$mpicxx" cluster_app.cc tilecast-mpi; }

test_each_interface_with_cmake() {
  local way
  expect_status 0 cmake -S "$project" -B . -DCMAKE_PREFIX_PATH="$prefix" -DMPI_HOME="$prefix/lib/tilecast"
  expect_status 0 cmake --build .
  expect_status 0 tilecast run -n 2 ./app
  expect_in output "sum 3"
  expect_status 0 rccerun -nue 2 ./rcce_app
  expect_in output "2 cores"
  expect_status 0 tilecast run -n 2 --chip mesh --set compute.call_instructions=0 \
    --set compute.instruction_cycles=1000000 ./counted_app
  expect_in output "100% computing"
  expect_status 0 tilecast run -n 2 ./shmem_app
  expect_in output "total 103"
  for way in mpi_app found_mpi_app; do
    expect_status 0 tilecast run -n 3 "./$way"
    expect_in output "total 3 after"
  done
  expect_status 0 tilecast run -n 2 ./loader ./libmodule.so
  expect_in output "sum 3"
}

run_cases
