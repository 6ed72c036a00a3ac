#!/usr/bin/env bash
# `tilecast run`, under the names that the programs of other interfaces expect.
set -euo pipefail

self=$(realpath "$0")
tilecast=${self%/lib/tilecast/bin/*}/bin/tilecast

# Scripts written for other launchers begin with options that mean nothing here.
options=()
while (($# > 0)); do
  case $1 in
    --version | -V) exec "$tilecast" --version ;;
    --oversubscribe | --allow-run-as-root) shift ;;
    -n | -np | --np) options+=(-n "${@:2:1}") && shift "$(($# > 1 ? 2 : 1))" ;;
    *) break ;;
  esac
done
exec "$tilecast" run "${options[@]}" "$@"
