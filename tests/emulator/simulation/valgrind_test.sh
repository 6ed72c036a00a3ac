#!/bin/bash
# Memcheck sees only one process, but must take what another core has sent for initialised.
# shellcheck source=tests/cases.sh
source tests/cases.sh

tilecast=$PWD/cli/tilecast
checked=(valgrind -q --error-exitcode=7 "$PWD/tests/emulator/simulation/subject" padding)

test_natively() { expect_status 0 "$tilecast" run -n 2 --set mpb=8K "${checked[@]}"; }
test_on_a_chip_that_pulls() { expect_status 0 "$tilecast" run -n 2 --chip scc "${checked[@]}"; }
test_on_a_chip_that_pushes() { expect_status 0 "$tilecast" run -n 2 --chip torus "${checked[@]}"; }

run_cases
