#!/usr/bin/env bash
# The cluster bridge: two chips of three cores, under mpirun on this machine.
source tests/release/setup.sh

# Open MPI: shared memory only, with more processes than CPUs. MPICH ignores these.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 \
  OMPI_MCA_btl=self,sm OMPI_MCA_rmaps_base_oversubscribe=1 \
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe HOME=$TEST_TMPDIR

# picoseconds OPTION...
picoseconds() {
  expect_status 0 timeout 120 mpirun --bind-to none -n 2 tilecast run -n 3 "$@" cluster 2
  expect_word output passed
  sed -n 's/^passed //p' output
}

test_natively() { picoseconds >/dev/null; }

test_emulated_time_is_deterministic_and_follows_the_link() {
  local first second slow
  first=$(picoseconds --chip scc --set link.latency_ns=1000)
  second=$(picoseconds --chip scc --set link.latency_ns=1000)
  slow=$(picoseconds --chip scc --set link.latency_ns=1000000)
  expect_equal "$second" "$first"
  # Each of the six allreduces crosses the link, which now takes 1 ms.
  ((slow > first && slow >= 6 * 10 ** 9)) || fail "a slow link took $slow ps, a fast one $first"
}

run_cases
