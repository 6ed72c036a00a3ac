#!/usr/bin/env bash
# Redraws docs/images/, after `bazel build //cli:tilecast //examples:hello`.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PWD/bazel-bin/cli:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

tilecast bench broadcast --chip scc --cores 2..48 --sizes 64K --cold --output "$work/sweep.json" \
  --algo auto --algo oc:k=7 --algo binomial --algo scatter-allgather
tilecast run -n 48 --chip scc --stats "$work/hello.json" bazel-bin/examples/hello
tilecast report "$work/sweep.json" "$work/hello.json" --svg "$work"
cp "$work/broadcast-on-scc-cores-64-kib.svg" docs/images/scaling.svg
cp "$work/hello-mesh.svg" docs/images/mesh.svg
