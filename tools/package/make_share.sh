#!/usr/bin/env bash
# make_share.sh FOLDER TILECAST COMPLETION FILE...: lays out share/. Each file is an example or a
# part of the manual, named by its path in the checkout.
set -euo pipefail

share=$1 tilecast=$2 completion=$3
shift 3

"$tilecast" --write-manual "$share/man"
mkdir -p "$share/bash-completion/completions"
cat "$completion" "$share/man/completion-table" >"$share/bash-completion/completions/tilecast"
rm "$share/man/completion-table"

for file; do
  target=$share/doc/tilecast/$file
  [[ $file != examples/* ]] || target=$share/tilecast/$file
  mkdir -p "${target%/*}"
  case $file in
    # Links lead to the installed examples. Other source is not installed, so only its name stays.
    docs/*.md) sed -E 's|\]\(\.\./examples/|](@EXAMPLES@/|g
                       s|\[([^][]*)\]\(\.\./[a-z][^)]*\)|\1|g
                       s|@EXAMPLES@|../../../tilecast/examples|g' "$file" ;;
    README.md) sed 's|](examples/|](../../tilecast/examples/|g' "$file" ;;
    *) cat "$file" ;;
  esac >"$target"
done
