#!/usr/bin/env bash
# The command line, and what only a native job does.

source tests/launcher/faults/jobs.sh

test_help_and_version_go_to_stdout() {
  "$tilecast" --help >commands
  expect_in commands "  run "
  "$tilecast" run --help >options
  expect_in options "--tag-output"
  [[ $("$tilecast" --version) =~ ^tilecast\ [0-9]+\.[0-9]+\.[0-9]+$ ]] || fail "no version"
}

test_a_wrong_call_exits_with_2_and_names_the_cause() {
  expect_status 2 "$tilecast"
  expect_message 2 "there is no command 'walk'" "$tilecast" walk
  expect_message 2 "PROGRAM is missing" "${run[@]}" -n 2
  expect_message 2 "there is no option --nodes" "${run[@]}" --nodes 2 true
  expect_message 2 "--timeout needs a value" "${run[@]}" --timeout
  expect_message 2 "-n is given more than once" "${run[@]}" -n 2 -n 3 true
  for cores in 0 -1 2x 1.5 '' 99999999999; do
    expect_message 2 "-n '$cores': expected a whole number" "${run[@]}" -n "$cores" true
  done
  for seconds in 0 nan inf soon; do
    expect_message 2 "--timeout '$seconds': expected a number" "${run[@]}" --timeout $seconds true
  done
  expect_message 2 "from 1 to 4096 cores, not 5000" "${run[@]}" -n 5000 true
  expect_message 2 "only mpb=SIZE" "${run[@]}" --set grid=2x2 true
  for size in 0 100 8200 4G; do
    expect_message 2 "multiple of 64 bytes from 2K to 1G" "${run[@]}" --set mpb=$size true
  done
  expect_message 2 "expected OP=SPEC" "${run[@]}" --algo oc true
  expect_message 2 "no algorithm 'magic'" "${run[@]}" -n 8 --algo broadcast=magic true
  expect_message 2 "--progress engine needs --chip" "${run[@]}" --progress engine true
  expect_message 2 "not --one-process" "${run[@]}" --chip scc --one-process --tag-output true
}

test_np_names_the_cores_as_for_mpirun() {
  local spelling
  for spelling in "-np 3" "--np 3" -np=3 -n3; do
    # shellcheck disable=SC2086
    expect_output "3 cores agree" "${run[@]}" --set mpb=8K $spelling --timeout 100 "$subject" sums 1
  done
  expect_output "-np 4 -chip" "${run[@]}" -np 1 echo -np 4 -chip
  "${run[@]}" --stats -np -np 1 true
  [[ -s ./-np ]] || fail "an option's value was changed"
  expect_message 2 "-n is given more than once" "${run[@]}" -n 2 -np 3 true
  expect_status 0 "$tilecast" plan barrier -np 5 --chip scc
  expect_in output "on 5 cores"
}

test_a_typo_gets_the_nearest_name() {
  local meant call
  while read -r meant call; do
    # shellcheck disable=SC2086
    expect_message 2 "; did you mean '$meant'?" "$tilecast" $call
  done <<'END'
run rnu
bench benchmark
report help Reprot
--version version
--chip run --chpi=scc true
--chip run -chip scc true
--one-process run --one_process true
--algo run --algorithm x true
--noise run -noise 1ms:1us true
--noise run -nosie 1ms:1us true
-np run -np4 true
--output bench barrier -output sweep.json
--sizes bench barrier --size 8
engine run --progress engin true
json bench barrier --format jsno
wormhole run --chip wormhol true
mpb run --set mbp=8K true
mpb chips scc --set mbp=8K
network.hop_cycles chips scc --set hop_cycles=1
broadcast plan bcast
allreduce bench alreduce
reduce-scatter run --algo reduce_scatter=ring true
binomial run --algo broadcast=binomal true
recursive-multiplying plan allreduce --algo recursive-multipyling
auto plan broadcast --algo atuo
chunk plan broadcast --algo oc:chnk=96
pipelined bench pingpong --algo pipeline
oc-bcast reproduce ocbcast
END
  expect_message 2 "there is no command 'walk'; see --help" "$tilecast" walk
  expect_message 2 "there is no option -x; see --help" "${run[@]}" -x true
  expect_message 2 "there is no option -nodes; see --help" "${run[@]}" -nodes 2 true
}

test_a_program_started_alone_is_a_job_of_one_core() {
  expect_output "1 cores agree" "$subject" sums 3
}

test_the_mpb_has_the_size_that_was_set() {
  local small large
  small=$("${run[@]}" -n 7 --set mpb=8K "$subject" mpb-size)
  large=$("${run[@]}" -n 7 "$subject" mpb-size)
  ((small > 7168 && small <= 8192 && large > 524288)) || fail "$small and $large bytes"
  expect_output "7 cores agree" "${run[@]}" -n 7 --set mpb=2K "$subject" sums 50
}

# Core 0 does as much as the others in recursive doubling, and more at the root of a tree.
test_a_chosen_algorithm_reaches_the_cores() {
  local choice
  for choice in recursive-doubling:1 tree:k=3:2; do
    expect_status 0 "${run[@]}" -n 4 --algo "allreduce=${choice%:*}" --stats stats "$subject" sums 1
    expect_equal "$(grep -o '"bytes_moved": *[0-9]*' stats | sort -u | head -2 | wc -l)" "${choice##*:}"
  done
}

test_a_core_that_exits_ends_the_job_though_others_are_busy() {
  expect_message 125 "core 1 has exited, but core 0 waits in recv (subject.cc:" \
    "${run[@]}" -n 3 "$subject" abandon
}

test_a_timeout_says_what_each_core_waits_for() {
  local seconds
  # Under load the cores may take long to get there.
  for seconds in 0.3 3 30; do
    expect_status 124 "${run[@]}" -n 2 --timeout $seconds "$subject" stuck busy
    grep -q "core 1 waits" output && break
  done
  expect_in output "core 0 is computing or polling"
  expect_match output "core 1 waits in barrier \(subject.cc:[0-9]+\) for core 0, which has not come$"
}

test_more_memory_than_the_host_has_is_refused_at_once() {
  expect_message 1 "MiB of shared memory: only" "${run[@]}" -n 4096 --set mpb=1G true
}

test_1024_cores_under_a_limit_of_1024_files_say_what_to_raise() {
  expect_message 1 "1024 cores need 3104 open files, but the limit is 1024" \
    bash -c 'ulimit -n 1024; exec "$@"' - "${run[@]}" -n 1024 --set mpb=8K true
}

test_a_topology_that_is_not_this_hosts_leaves_cores_on_allowed_cpus() {
  local cpu topology
  cpu=$(allowed_cpu)
  for topology in "pu:512" "core:2 pu:1(indexes=9000,9002)"; do
    HWLOC_SYNTHETIC=$topology taskset -c "$cpu" "${run[@]}" -n 2 \
      grep Cpus_allowed_list /proc/self/status >allowed
    expect_equal "$(cut -f 2 allowed | xargs)" "$cpu $cpu"
  done
}

run_cases
