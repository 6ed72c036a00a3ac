#!/usr/bin/env bash
# `tilecast` itself, and its commands plan, chips and report. figures/ has validate and reproduce.
source tests/release/setup.sh

test_help_and_version() {
  local command
  tilecast --help >help
  tilecast -h | cmp - help
  tilecast help | cmp - help
  for command in run bench plan report reproduce chips validate; do
    expect_word help "$command"
    tilecast "$command" --help >own
    expect_in own "tilecast $command"
    tilecast help "$command" | cmp - own
  done
  tilecast --version | grep -Eq '^tilecast [0-9]+\.[0-9]+\.[0-9]+'
}

test_wrong_calls() {
  expect_refusal tilecast
  expect_refusal tilecast nonsense
  expect_refusal tilecast reproduce nonsense
  expect_refusal tilecast validate nonsense
  expect_refusal tilecast plan nonsense
  expect_refusal tilecast plan broadcast --chip scc -n 4 --root 4
  expect_refusal tilecast plan broadcast --chip scc -n 4 --rank 4
  expect_refusal tilecast plan allreduce --chip scc -n 5 --algo recursive-multiplying:a2,a2
  expect_refusal tilecast chips nonsense
  expect_refusal tilecast report missing.json -o page.html
}

test_plan_names_what_bench_runs() {
  bench allreduce --chip wormhole --set mpb=16K --cores 12 --sizes 4K
  tilecast plan allreduce --chip wormhole --set mpb=16K --cores 12 --size 4K | grep -i chosen >lines
  expect_in lines "$(evaluate results 'rows[0]["chosen"]')"
}

test_plan_takes_every_collective() {
  local op
  for op in barrier broadcast reduce allreduce scatter gather allgather reduce-scatter alltoall scan; do
    expect_status 0 tilecast plan "$op" -n 4
    expect_word output "$op"
  done
}

test_plan_algo_root_rank_and_steps() {
  local plan=(tilecast plan reduce --chip scc -n 16 --size 8 --algo binomial)
  "${plan[@]}" >usual
  expect_word usual binomial
  if grep -qw ring usual; then fail "--algo left other candidates"; fi
  local option
  for option in --root --rank --steps; do
    "${plan[@]}" "$option" 1 >changed
    if cmp -s usual changed; then fail "$option has no effect"; fi
  done
}

test_chips_lists_and_prints_the_presets() {
  local chip
  tilecast chips >list
  for chip in scc wormhole epiphany mesh torus; do
    expect_word list "$chip"
    tilecast chips "$chip" >printed.toml
    expect_equal "$(tilecast chips printed.toml)" "$(tilecast chips "$chip" --set "name=$chip")"
  done
}

test_chip_file_syntax_and_defaults() {
  printf '\xef\xbb\xbfGRID = "3x2"\r\n[Network]\r\nhop-cycles = 7\r\n' >chip.toml
  tilecast chips chip.toml --set mpb=4096 >keys
  local line
  for line in 'format = 1' 'name = "custom"' 'topology = "mesh"' 'grid = "3x2"' 'cores_per_tile = 1' \
    'mpb = "4K"' 'line = 32' 'hop_cycles = 7' 'ports = 0' 'latency_ns = 1000'; do
    expect_word keys "$line"
  done
}

test_wrong_chip_files() {
  local text
  for text in 'name = "no grid"' 'grid = "2x2"\nformat = 9999' 'grid = "2x2"\nline = 33' 'grid = "2x2"\nnonsense = 1'; do
    printf '%b\n' "$text" >chip.toml
    expect_refusal tilecast chips chip.toml
  done
}

# row CORES TIME: a file with only the five fields that a report needs, and an unknown one.
row() {
  echo '{"format":1,"results":[{"op":"broadcast","algorithm":"mine","cores":'"$1"',"bytes":8,"time_us":'"$2"',"unknown":1}]}'
}

test_report_merges_and_the_later_row_counts() {
  row 2 111.125 >a.json
  row 4 222.125 >b.json
  row 2 333.125 >c.json
  tilecast report a.json b.json c.json --output page.html --svg charts
  expect_word page.html 222.125
  expect_word page.html 333.125
  if grep -qF 111.125 page.html; then fail "the earlier row is shown"; fi
  if grep -Eq '(src|href)="(https?:)?//' page.html; then fail "the page needs the network"; fi
  python3 -c 'import sys, xml.dom.minidom as x; [x.parse(f) for f in sys.argv[1:]]' charts/*.svg
}

test_report_refuses_a_later_format() {
  row 2 1 | sed 's/"format":1/"format":9999/' >later.json
  expect_refusal tilecast report later.json -o page.html
}

run_cases
