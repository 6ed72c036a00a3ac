#!/usr/bin/env bash
# Measures `auto` against the best named algorithm, and every time against its lower bound.
#
#   grid.sh TILECAST [CHIP:CORES,... ]...
#
# VECTORS and BLOCKS list the sizes, and OPTIONS holds further words for `tilecast bench`. It fails
# if a time is below its bound, or if `auto` loses more than 5% on average or 20% at worst.
set -euo pipefail

tilecast=${1:?usage: grid.sh TILECAST [CHIP:CORES,...]...}
shift
(($# > 0)) || set -- scc:8,48 wormhole:16,80 torus:16,64
read -ra options <<<"${OPTIONS:-}"

# measure CHIP:CORES OPS SIZES: the rows, each with its chip in front.
measure() {
  "$tilecast" bench "$2" --chip "${1%:*}" --cores "${1##*:}" --sizes "$3" --algo all \
    --format csv "${options[@]}" | tail -n +2 | while IFS= read -r row; do
    printf '%s,%s\n' "${1%:*}" "$row"
  done
}

for place in "$@"; do
  measure "$place" barrier,broadcast,reduce,allreduce,scan "${VECTORS:-8,1K,32K}"
  measure "$place" scatter,gather,allgather,reduce-scatter,alltoall "${BLOCKS:-8,128,2K}"
done | awk -F, '
  { point = $2 " of " $5 " bytes on " $4 " cores of " $1; time = $6 + 0 }
  time < $9 + 0 { printf "below its bound: %s, %s\n", $3, point; ++below }
  $3 == "auto" { auto[point] = time; points[++count] = point; next }
  !(point in best) || time < best[point] { best[point] = time; winner[point] = $3 }
  END {
    if (count == 0) exit 1
    for (i = 1; i <= count; ++i) {
      loss = 100 * (auto[points[i]] / best[points[i]] - 1)
      if (loss > 10) printf "%5.1f%% behind %s: %s\n", loss, winner[points[i]], points[i]
      if (loss > worst) worst = loss
      if (loss > 0) sum += loss
    }
    printf "%d points, %d times: auto loses %.1f%% on average and %.1f%% at worst; %d below the bound\n",
      count, NR, sum / count, worst, below
    exit (below > 0 || sum / count > 5 || worst > 20)
  }'
