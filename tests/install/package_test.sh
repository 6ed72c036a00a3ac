#!/usr/bin/env bash
# The tarball and the .deb hold the installation that install_test.sh tries.
source tests/cases.sh
packages=$TEST_TMPDIR/packages
prefix=$TEST_TMPDIR/installed

bash tools/package/copy_tree.sh tools/package/tree "$prefix" || exit
bash tools/package/make_packages.sh tools/package/tree "$packages" "test <test@localhost>" || exit
version=$(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --modversion tilecast) || exit

test_the_tarball_has_the_same_files() {
  tar --strip-components=1 -xf "$packages"/*.tar.gz
  diff -r . "$prefix"
  expect_status 0 bin/tilecast --version
  expect_in output "$version"
}

test_the_deb_has_the_same_files_and_names_its_needs() {
  dpkg-deb --extract "$packages"/*.deb .
  diff -r usr "$prefix"
  dpkg-deb --field "$packages"/*.deb >control
  expect_in control "Version: $version"
  expect_in control libhwloc
  expect_in control libboost-context
  expect_status 0 usr/bin/tilecast --version
  expect_in output "$version"
}

run_cases
