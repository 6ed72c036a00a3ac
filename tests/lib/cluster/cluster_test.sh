#!/usr/bin/env bash
# Three chips of five cores each, under a real mpirun on this machine.
source tests/cases.sh

mpirun=$(realpath "$1")
tilecast=$(realpath "$2")
job=$(realpath "$3")

# Open MPI: shared memory only, with more processes than CPUs. MPICH ignores these.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 \
  OMPI_MCA_btl=self,sm OMPI_MCA_rmaps_base_oversubscribe=1 \
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe HOME=$TEST_TMPDIR

# cluster STATUS MODE OPTION...
cluster() {
  expect_status "$1" timeout 120 "$mpirun" --bind-to none -n 3 "$tilecast" run -n 5 "${@:3}" "$job" "$2"
}

test_natively_it_gives_the_serial_results() {
  cluster 0 check --set mpb=8K
  expect_in output "3 chips, 15 cores: correct"
}

test_emulated_time_is_deterministic_and_feels_the_link() {
  local times=() latency
  for latency in 1000 1000 50000; do
    cluster 0 check --chip scc --set "link.latency_ns=$latency"
    times+=("$(sed -n 's/3 chips, 15 cores: correct after \([0-9]*\) ps/\1/p' output)")
  done
  ((times[0] == times[1])) || fail "two runs took ${times[0]} and ${times[1]} ps"
  # Each of the 12 barriers alone crosses the link at least twice.
  ((times[2] - times[0] >= 12 * 2 * 49000000)) || fail "a slower link gave ${times[*]} ps"
}

test_killing_one_core_ends_all_three_jobs() {
  cp "$job" "doomed_$$"
  job=$PWD/doomed_$$
  cluster 137 kill
  expect_in output "core 2"
  local tries=0
  while grep -qsx "doomed_$$" /proc/[0-9]*/comm; do
    ((++tries < 100)) || fail "cores outlived the cluster"
    sleep 0.1
  done
}

test_a_chip_that_mpirun_binds_to_one_core_says_what_to_pass() {
  # It takes Open MPI, and two physical cores.
  [[ $("$mpirun" --version) == *"Open MPI"* ]] || return 0
  (($(lscpu -p=core | grep -v '#' | sort -u | wc -l) > 1 && $(nproc) > 1)) || return 0
  # Open MPI binds nothing that may be oversubscribed.
  unset OMPI_MCA_rmaps_base_oversubscribe PRTE_MCA_rmaps_default_mapping_policy
  warnings() { timeout 120 "$@" 2>&1 </dev/null | grep -c 'give mpirun --bind-to none' || true; }
  expect_equal "$(warnings "$mpirun" -n 2 "$tilecast" run -n 4 true)" 1
  expect_equal "$(warnings "$mpirun" -n 1 sh -c '"$@"; true' - "$tilecast" run --chip scc true)" 1
  expect_equal "$(warnings "$mpirun" -n 2 "$tilecast" run -n 1 true)" 0
  expect_equal "$(warnings "$mpirun" --bind-to none -n 2 "$tilecast" run -n 4 true)" 0
  expect_equal "$(warnings "$mpirun" --map-by slot:PE=2 -n 1 "$tilecast" run -n 4 true)" 0
  local cpu
  cpu=$(allowed_cpu)
  expect_equal "$(warnings taskset -c "$cpu" "$mpirun" --bind-to none -n 1 "$tilecast" run true)" 0
}

test_chips_that_disagree_are_named() {
  cluster 1 disagree
  expect_in output "chip 1 calls allreduce on 8 bytes"
}

test_an_algorithm_that_would_be_ignored_is_refused() {
  cluster 1 named
  expect_in output "no choice of algorithm, so it cannot run 'ring'"
}

test_a_stream_that_outlives_the_cluster_is_refused() {
  cluster 1 outlive
  expect_in output "a cluster is destroyed before its streams"
}

run_cases
