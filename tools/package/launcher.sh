#!/usr/bin/env bash
# `tilecast run`, under the names that the programs of other interfaces expect.
set -euo pipefail

self=$(realpath "$0")
tilecast=${self%/lib/tilecast/bin/*}/bin/tilecast

needs() { (($# > $1 + 1)) || { echo "${0##*/}: $2 lacks a value" >&2 && exit 2; }; }

# Scripts written for other launchers have options that place ranks, which mean nothing here.
options=()
while (($# > 0)); do
  case $1 in
    --version | -V) exec "$tilecast" --version ;;
    --oversubscribe | -oversubscribe | --allow-run-as-root) shift ;;
    --bind-to | -bind-to | --map-by | -map-by | -ppn) needs 1 "$@" && shift 2 ;;
    --mca | -mca) needs 2 "$@" && shift 3 ;;
    -x) needs 1 "$@" && { [[ $2 != *=* ]] || export "${2?}"; } && shift 2 ;;
    -env | -genv) needs 2 "$@" && export "$2=$3" && shift 3 ;;
    -n | -np | --np) needs 1 "$@" && options+=(-n "$2") && shift 2 ;;
    --plugin) needs 1 "$@" && options+=("$1" "$2") && shift 2 ;;
    --) break ;;
    -*) options+=("$1") && shift ;;
    *)
      # The program ends the options. Any other word is an option's value.
      [[ ${options[*]: -1} == -* && ! $(type -P -- "$1") ]] || break
      options+=("$1") && shift
      ;;
  esac
done
exec "$tilecast" run "${options[@]}" "$@"
