#!/usr/bin/env bash
# Output, input, arguments, and a host that is short of something or refuses it.

source tests/launcher/faults/jobs.sh

# letters COUNT LETTER
letters() { printf "%$1s\n" '' | tr ' ' "$2"; }

# expect_whole_lines [PREFIX]...: runs the job behind PREFIX.
expect_whole_lines() {
  local core=0 letter line
  for letter in a b c d; do
    line=$(letters 30 $letter)
    for _ in {1..20}; do echo "[$core] $line"; done
    echo "[$core] $(letters 100000 $letter)"
    echo "[$core] $(letters 5 $letter)"
    ((++core))
  done >expected
  "$@" "${run[@]}" -n 4 --tag-output "$subject" pieces >got
  sort -s -k 1,1 got | cmp - expected
}

test_lines_written_in_pieces_arrive_whole_and_tagged_once() { expect_whole_lines; }

test_lines_without_tags_arrive_whole() {
  "${run[@]}" -n 4 "$subject" pieces | awk '{ print length($0) }' | sort -n | uniq -c >counts
  expect_equal "$(xargs <counts)" "4 5 80 30 4 100000"
}

test_the_same_happens_where_io_uring_is_refused() {
  for error in EPERM ENOSYS ENOMEM; do
    expect_whole_lines "$obstruct" io_uring_setup,process_vm_readv,madvise "$error"
  done
  expect_whole_lines "$obstruct" io_uring_enter EPERM
  expect_message 7 "core 1 exited with status 7" \
    "$obstruct" io_uring_setup EPERM "${run[@]}" -n 3 "$subject" die 7 collective
}

test_the_launchers_messages_stay_off_stdout_and_begin_a_line() {
  "${run[@]}" -n 1 sh -c 'printf out; printf error >&2; exit 3' >out 2>error && fail "no status"
  expect_equal "$(cat out)" out
  expect_equal "$(cat error)" $'error\ntilecast: core 0 exited with status 3'
}

test_stdout_closed_early_ends_the_job_quietly() {
  set +o pipefail
  env "JOB_MARK=$PWD" "${run[@]}" -n 3 "$subject" chatter 2>error | head -n 1 >first
  expect_equal "${PIPESTATUS[0]} $(wc -c <first) $(cat error)" "141 1000 "
  nothing_left || fail "a core outlived the launcher"
}

test_output_that_cannot_be_written_is_an_error() {
  expect_message 1 "cannot write to standard output: No space left on device" \
    sh -c '"$@" >/dev/full' - "${run[@]}" -n 2 "$subject" sums 1
  expect_message 1 "cannot write to standard output: Bad file descriptor" \
    sh -c '"$@" >&- <&-' - "${run[@]}" -n 2 "$subject" sums 1
}

test_a_reader_that_stalls_does_not_keep_a_job_from_ending() {
  mkfifo pipe
  exec 7<>pipe
  head -c 65536 /dev/zero >&7
  env "JOB_MARK=$PWD" "${run[@]}" -n 2 "$subject" chatter >pipe &
  eventually test -e pid.0
  kill -s TERM $!
  expect_end 143 $!
  nothing_left || fail "a core outlived the launcher"
}

test_ten_megabytes_reach_a_slow_core_0_and_no_other() {
  head -c 10000000 /dev/urandom >data
  # shellcheck disable=SC2002
  cat data | "${run[@]}" -n 3 "$subject" copy-input | cmp - data
}

test_arguments_arrive_as_typed() {
  local words=('two words' '' -n 3 -- --help '[a,b]' "it's" '*' '--set=x')
  expect_equal "$("${run[@]}" -n 2 "$subject" echo "${words[@]}")" "$(printf '<%s>\n' "${words[@]}")"
  ln -s "$subject" './-my app'
  expect_equal "$("${run[@]}" -n 2 -- '-my app' echo --)" '<-->'
}

test_the_environment_and_open_descriptors_reach_the_cores() {
  # shellcheck disable=SC2016
  PMI_FD=9 "${run[@]}" -n 2 sh -c 'echo "$TILECAST_CORE $PMI_FD" >&9' 9>>got
  expect_equal "$(sort got | xargs)" "0 9 1 9"
}

test_arrays_of_many_megabytes_fit_on_the_stack() {
  ulimit -S -s 8192
  expect_status 0 "${run[@]}" -n 2 "$subject" deep-stack
}

test_too_little_shared_memory_is_said_before_any_core_runs() {
  expect_message 1 "MiB of shared memory: No space left on device" \
    "$obstruct" fallocate ENOSPC "${run[@]}" -n 4 touch ran
  expect_message 1 "MiB of shared memory: raise the limit on file sizes (ulimit -f)" \
    bash -c 'ulimit -f 1000; exec "$@"' - "${run[@]}" -n 4 touch ran
  [[ ! -e ran ]] || fail "a core ran"
}

test_the_advice_on_file_sizes_can_be_followed() {
  # shellcheck disable=SC2317
  limited() { bash -c 'ulimit -f "$0"; exec "$@"' "$1" "${run[@]}" -n 4 "$subject" sums 1; }
  expect_status 1 limited 1000
  [[ $(<output) =~ to\ ([0-9]+)\ MiB,\ which\ in\ bash\ is\ ([0-9]+)$ ]] || fail "$(<output)"
  local mebibytes=${BASH_REMATCH[1]} blocks=${BASH_REMATCH[2]}
  expect_equal "$blocks" $((mebibytes * 1024))
  expect_output "4 cores agree" limited "$blocks"
  expect_message 1 "(ulimit -f) to $mebibytes MiB" limited $((blocks - 1))
}

test_too_few_open_files_are_raised_or_named() {
  expect_output "48 cores agree" \
    bash -c 'ulimit -S -n 48; exec "$@"' - "${run[@]}" -n 48 "$subject" sums 1
  expect_message 1 "48 cores need 176 open files, but the limit is 48; raise it with ulimit -n" \
    bash -c 'ulimit -n 48; exec "$@"' - "${run[@]}" -n 48 "$subject" sums 1
}

test_48_cores_make_progress_on_one_cpu_and_stay_there() {
  local cpu
  cpu=$(allowed_cpu)
  expect_output "48 cores agree" taskset -c "$cpu" "${run[@]}" -n 48 "$subject" sums 10
  taskset -c "$cpu" "${run[@]}" -n 3 grep Cpus_allowed_list /proc/self/status >allowed
  expect_equal "$(cut -f 2 allowed | xargs)" "$cpu $cpu $cpu"
}

test_cores_that_wait_for_a_sleeper_use_next_to_no_cpu() {
  local cores milliseconds
  for cores in 2 8; do
    milliseconds=$("${run[@]}" -n "$cores" "$subject" dawdle)
    ((milliseconds < 100)) || fail "a waiting core used $milliseconds ms of 500"
  done
}

test_a_failed_job_leaves_earlier_statistics_intact() {
  "${run[@]}" -n 2 --stats stats.json "$subject" sums 1 >/dev/null
  grep -qE '"format": ?1' stats.json
  grep -qE '"time_us": ?[0-9]' stats.json
  cp stats.json earlier
  expect_status 7 "${run[@]}" -n 2 --stats stats.json "$subject" die 7 collective
  cmp stats.json earlier
  expect_status 1 "${run[@]}" -n 2 --stats /dev/full true
  expect_in output "No space left on device"
  expect_message 2 "absent/stats.json" "${run[@]}" -n 2 --stats absent/stats.json echo ran
}

run_cases
