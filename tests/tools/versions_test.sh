#!/usr/bin/env bash
# ./dev names a compiler or a library that is too old. Headers in CPATH stand in for old libraries.
source tests/cases.sh
source tools/dev/versions.sh
export CPATH=include

# header FILE LINE...
header() {
  mkdir -p "$(dirname "include/$1")"
  printf '%s\n' "${@:2}" >"include/$1"
}

test_the_least_versions_pass() {
  header boost/version.hpp "#define BOOST_VERSION 107400"
  header fmt/core.h "#define FMT_VERSION 80101"
  expect_equal "$(version_problems cc)" ""
}

test_each_old_library_is_named_with_both_versions() {
  header boost/version.hpp "#define BOOST_VERSION 107100"
  header fmt/core.h "#define FMT_VERSION 70103"
  # 9 is less than 10, though not as text.
  header nlohmann/json.hpp "#define NLOHMANN_JSON_VERSION_"{"MAJOR 3","MINOR 9"}
  header liburing/io_uring.h "#define IORING_FEAT_NODROP 2"
  expect_equal "$(version_problems cc)" "Boost 1.71 is too old: tilecast needs 1.74 or later
fmt 7.1 is too old: tilecast needs 8.1 or later
nlohmann JSON 3.9 is too old: tilecast needs 3.10 or later
liburing is missing or too old: tilecast needs 2.1 or later"
}

test_a_header_that_cannot_be_read_is_named() {
  header CLI/Version.hpp "#include <absent.hpp>"
  expect_equal "$(version_problems cc)" \
    "cc cannot include <CLI/Version.hpp>: tilecast needs CLI11 2.1 or later"
}

test_an_old_compiler_is_named() {
  header stddef.h "#undef "{__clang__,__GNUC__,__GNUC_MINOR__} "#define __GNUC"{"__ 11","_MINOR__ 4"}
  version_problems cc >output
  expect_in output "g++ 11.4 is too old: tilecast needs 12 or later"
}

run_cases
