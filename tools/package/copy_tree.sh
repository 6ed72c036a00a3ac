#!/usr/bin/env bash
# copy_tree.sh TREE PREFIX: installs a tree that Bazel built, whose own modes mean nothing.
set -euo pipefail
umask 022

tree=$1 prefix=$2
find -L "$tree" -type f -printf '%P\0' | while IFS= read -r -d '' file; do
  mode=644
  [[ /$file != */bin/* ]] || mode=755
  install -D -m "$mode" "$tree/$file" "$prefix/$file"
  # The name that the linker looks for.
  [[ $file != *.so.[0-9] ]] || ln -sfn "${file##*/}" "$prefix/${file%.*}"
done
