#!/usr/bin/env bash
# The packages, as a new user meets them: unpacked somewhere else, and far from the checkout.
source tests/cases.sh
root=$PWD
mpicxx=$PWD/$1
project=$root/tests/install/project
packages=$TEST_TMPDIR/packages
prefix=$TEST_TMPDIR/moved

mkdir "$prefix"
bash tools/package/make_packages.sh tools/package/tree "$packages" "test <test@localhost>" || exit
tar -C "$prefix" --strip-components=1 -xf "$packages"/*.tar.gz || exit
export HOME=$TEST_TMPDIR PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/lib/pkgconfig

# build COMPILER SOURCE MODULE [FLAG]...
build() {
  local flags
  read -ra flags < <(pkg-config --cflags --libs "$3")
  "$1" -Wall -Wextra -Werror "$project/$2" "${@:4}" "${flags[@]}" -o app
}

test_a_cpp_program_with_pkg_config() {
  build g++ app.cc tilecast
  expect_status 0 ./app
  expect_in output "sum 1"
  expect_status 0 tilecast run -n 7 ./app
  expect_in output "sum 28"
  expect_status 0 tilecast run -n 48 --chip scc ./app
  expect_in output "sum 1176"
}

test_an_rcce_program_with_plain_gcc() {
  for interface in -UGORY -DGORY; do
    build gcc rcce_app.c tilecast-rcce "$interface"
    expect_status 0 rccerun -nue 3 ./app
    expect_in output "3 cores"
  done
  expect_status 0 rccerun -nue 5 -emulator ./app
  expect_in output "5 cores"
}

# That it runs is the cluster tests' business. An MPI from conda-forge must be told the compiler.
test_the_mpi_bridge_links() {
  cp -r "$prefix" prefix
  bash "$root/tools/package/copy_tree.sh" "$root/tools/package/mpi_tree" prefix
  PKG_CONFIG_PATH=prefix/lib/pkgconfig OMPI_CXX=g++ MPICH_CXX=g++ build "$mpicxx" cluster_app.cc tilecast-mpi
}

test_both_with_cmake() {
  expect_status 0 cmake -S "$project" -B . -DCMAKE_PREFIX_PATH="$prefix"
  expect_status 0 cmake --build .
  expect_status 0 tilecast run -n 2 ./app
  expect_in output "sum 3"
  expect_status 0 rccerun -nue 2 ./rcce_app
  expect_in output "2 cores"
}

test_the_deb_has_the_same_files_and_names_its_needs() {
  dpkg-deb --extract "$packages"/*.deb .
  diff -r usr "$prefix"
  dpkg-deb --field "$packages"/*.deb >control
  expect_in control "Version: $(pkg-config --modversion tilecast)"
  expect_in control libhwloc
  expect_in control libboost-context
  expect_status 0 usr/bin/tilecast --version
  expect_in output "$(pkg-config --modversion tilecast)"
}

run_cases
