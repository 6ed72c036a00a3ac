#!/usr/bin/env bash
# measure.sh TILECAST <cycles.txt: prints the file with each point's cycles measured anew.
set -euo pipefail

while read -r cycles arguments; do
  if [[ -z $cycles || $cycles == \#* ]]; then
    echo "$cycles${arguments:+ $arguments}"
    continue
  fi
  read -ra words <<<"$arguments"
  cycles=$("$1" bench "${words[@]}" --format json </dev/null | sed -n 's/.*"cycles": *\([0-9]*\).*/\1/p')
  printf '%8d  %s\n' "${cycles:?}" "$arguments"
done
