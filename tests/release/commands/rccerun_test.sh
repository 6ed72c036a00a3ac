#!/usr/bin/env bash
# `rccerun`: its flags, host files and exit statuses.
source tests/release/setup.sh

# identities FLAG...
identities() { rccerun "$@" rcce_simple identity | sort; }

test_nue() {
  expect_equal "$(identities -nue 2)" $'rank 0 of 2, core 0\nrank 1 of 2, core 1'
  expect_equal "$(identities -nue 50 | wc -l)" 50
  expect_equal "$(rcce_simple identity)" "rank 0 of 1, core 0"
}

test_arguments_arrive_as_typed() {
  expect_equal "$(rccerun -nue 1 -clock 0.533 rcce_simple identity -nue 'a b' '')" \
    "rank 0 of 1, core 0 [-nue] [a b] []"
}

test_the_current_folder_comes_before_path() {
  printf '#!/bin/sh\nexit 42\n' >rcce_simple
  chmod +x rcce_simple
  expect_status 42 rccerun -nue 2 rcce_simple
}

test_ranks_follow_the_sorted_first_ids_of_the_host_file() {
  printf '47\n\n# a comment\n08\n00\n01\n' >hosts
  local expected=$'rank 0 of 3, core 0\nrank 1 of 3, core 8\nrank 2 of 3, core 47'
  expect_equal "$(identities -nue 3 -f hosts)" "$expected"
  expect_equal "$(identities -nue 3 -f hosts -emulator)" "$expected"
}

# The three cores lie in three power domains.
test_emulator_has_virtual_time() {
  printf '00\n08\n47\n' >hosts
  expect_status 0 rccerun -nue 3 -f hosts -emulator rcce_simple emulated
  expect_word output passed
}

# The remote shell is a script that only records its arguments.
test_remote_shell() {
  cat >shell <<'END'
#!/bin/sh
echo "$1 $3" >"$2"
END
  chmod +x shell
  printf '07\n12\n' >hosts
  expect_status 0 rccerun -nue 2 -f hosts -clock 0.8 -rsh "./shell first" ./app argument
  expect_equal "$(echo rck*)" "rck07 rck12"
  local word
  for word in first "$PWD" TILECAST_SCC= ./app argument; do expect_in rck12 "$word"; done
  RCCE_RSH="./shell second" expect_status 0 rccerun -nue 1 ./app
  expect_in rck00 second
}

test_wrong_calls() {
  printf '00\n00\n' >twice
  echo 00 >short
  expect_refusal rccerun true
  expect_refusal rccerun -nue 2
  expect_refusal rccerun -nue 0 true
  expect_refusal rccerun -nue 49 -emulator true
  expect_refusal rccerun -nue 1 -clock fast true
  expect_refusal rccerun -nue 1 -emulator -rsh false true
  expect_refusal rccerun -nue 2 -f twice true
  expect_refusal rccerun -nue 2 -f short true
  expect_refusal rccerun -nue 1 -f missing true
}

test_help_and_version() {
  local flag
  expect_status 0 rccerun --help
  for flag in -nue -f -clock -emulator -rsh; do expect_word output "$flag"; done
  expect_status 0 rccerun --version
  grep -Eq '[0-9]+\.[0-9]+\.[0-9]+' output
}

run_cases
