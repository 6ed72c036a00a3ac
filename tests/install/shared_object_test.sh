#!/usr/bin/env bash
# Shared objects that Bazel linked.
source tests/cases.sh
source tests/install/shared_object_cases.sh
mpirun=$PWD/$1
built=$PWD/tests/install
PATH=$PWD/cli:$PATH

get_shared_object() {
  ln -s "$built/${1%.*}.so" object.so
  ln -s "$built/loader" loader
}

run_cases
