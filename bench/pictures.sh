#!/usr/bin/env bash
# Redraws docs/images/, after `bazel build //cli:tilecast //examples:hello //examples/cg`.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PWD/bazel-bin/cli:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

tilecast bench broadcast --chip scc --cores 2..48 --sizes 64K --cold --output "$work/sweep.json" \
  --algo auto --algo oc:k=7 --algo binomial --algo scatter-allgather
tilecast run -n 48 --chip scc --stats "$work/hello.json" bazel-bin/examples/hello
tilecast report "$work/sweep.json" --chart broadcast-on-scc-cores-64-kib \
  -o docs/images/scaling.svg
tilecast report "$work/hello.json" --chart hello-mesh -o docs/images/mesh.svg

tilecast bench program --chip mesh --cores 2..1024 --region solve --one-process -o "$work/cg.json" \
  -- bazel-bin/examples/cg/cg
tilecast report "$work/cg.json" --chart '*speed-up' -o docs/images/cg-speed-up.svg
tilecast report "$work/cg.json" --chart '*regions' -o docs/images/cg-regions.svg
