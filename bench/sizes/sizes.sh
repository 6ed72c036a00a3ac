#!/usr/bin/env bash
# sizes.sh PREFIX: what each feature of the small configuration costs on RISC-V, in bytes of code and
# constants, from an installed tilecast. It takes about two minutes.
set -euo pipefail

prefix=$(realpath "${1:?usage: sizes.sh PREFIX}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$prefix/share/tilecast/examples/port/." "$(dirname "$0")/feature.cc" "$work"
cd "$work"

size_of() { riscv64-linux-gnu-size "$1" | awk 'NR == 2 { print $1 }'; }

# image MACROS [PLANS [REMOTE_BYTES]]: only what a row changes is compiled again.
image() {
  local plans="allreduce=32 --algo allreduce=tree:k=2 ${2-}" remote=${3-0}
  rm -f objects/feature.o
  [[ -e last && $(<last) == "$plans $remote" ]] || rm -rf plans.cc objects/{lib,mpb}
  echo "$plans $remote" >last
  make -s -j 2 PREFIX="$prefix" PROGRAM=feature.cc CPPFLAGS="$1" PLANS="$plans" ARENA=256 \
    BOARD="-DTILECAST_RISCV_HARTS=8 -DTILECAST_RISCV_REMOTE_BYTES=$remote" >/dev/null
  size_of minimal.elf
}

row() { printf '%-58s %+7d\n' "$1" $(($2 - $3)); }

empty=$(image "")
printf '%-58s %7d\n' "A program that calls nothing" "$empty"
barrier=$(image -DBARRIER)
row "The first collective call" "$barrier" "$empty"
row "A buffer, with put and get" "$(image "-DBARRIER -DBUFFER")" "$barrier"
row "A flag" "$(image "-DBARRIER -DFLAG")" "$barrier"
row "A lock" "$(image "-DBARRIER -DLOCK")" "$barrier"
row "allreduce with sum of int" "$(image "-DBARRIER -DSUM")" "$barrier"
row "allreduce with max of double" "$(image "-DBARRIER -DMAX")" "$barrier"
row "Remote memory, with share and an atomic" "$(image "-DBARRIER -DSHARED" "" 4096)" "$barrier"
for algorithm in tree:k=2 binomial ring; do
  row "broadcast by $algorithm" \
    "$(image "-DBARRIER -DBROADCAST" "broadcast=32 --algo broadcast=$algorithm")" "$barrier"
done
row "alltoall by pairwise" \
  "$(image "-DBARRIER -DALLTOALL" "alltoall=4 --algo alltoall=pairwise")" "$barrier"
row "allreduce by recursive-doubling, in place of tree" \
  "$(image -DBARRIER "--algo allreduce=recursive-doubling")" "$barrier"

cmake -B build -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build build -j 2 --target {minimal,shmem,conformance,full}.elf >/dev/null
echo
riscv64-linux-gnu-size build/{minimal,shmem,conformance,full}.elf
