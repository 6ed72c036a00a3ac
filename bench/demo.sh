#!/usr/bin/env bash
# A short tour: checked broadcasts on 48 cores, natively and on the emulated SCC, and then a report
# on how they scale. `./dev demo [FOLDER]` calls it, and the report goes to FOLDER or to dist/demo.
set -euo pipefail

"${BAZEL:-bazel}" build //cli:tilecast //examples:hello
PATH=$PWD/bazel-bin/cli:$PATH
hello=bazel-bin/examples/hello
folder=${1:-dist/demo}
mkdir -p "$folder"

# step WORDS COMMAND...
step() {
  printf '\n%s\n$ %s\n' "$1" "${*:2}"
  "${@:2}"
}

algorithms=(--algo oc:k=7 --algo binomial --algo scatter-allgather --algo auto)

step "One program, as 48 processes:" tilecast run -n 48 "$hello"
step "The same binary, on the emulated SCC:" \
  tilecast run -n 48 --chip scc --stats "$folder/hello.json" "$hello" 2>&1
step "The three published broadcasts and the planner's choice, natively. The data is checked:" \
  tilecast bench broadcast --cores 48 --sizes 32,64K --repeat 3 "${algorithms[@]}"
step "The same on the emulated SCC, with cold buffers:" \
  tilecast bench broadcast --chip scc --cores 48 --sizes 32,64K --cold "${algorithms[@]}"

printf '\nAnd from 2 to 48 cores, from 32 B to 32 KiB:\n'
tilecast bench broadcast --chip scc --cores 2..48 --sizes 32,256,2K,8K,32K --cold \
  "${algorithms[@]}" --format json >"$folder/scaling.json"
tilecast report "$folder/scaling.json" "$folder/hello.json" -o "$folder/report.html"
echo "the scaling report is $(realpath "$folder/report.html")"
