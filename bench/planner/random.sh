#!/usr/bin/env bash
# Measures `auto` against the best named algorithm, and every time against its lower bound, on
# points that a seed draws: a collective, a chip, an MPB size, a core count and a size.
#
#   random.sh TILECAST SEED [POINTS]
#
# CORES is the most cores of a point (default 256), and BYTES the most bytes that all its cores hold
# (default 4 MiB). CHIPS lists the chips, and OPTIONS holds further words for `tilecast bench`.
# With TUNED=1, `auto` gets a table from `tilecast tune`. With LIST=1 it only prints the points.
#
# It fails if a time is below its bound, or if `auto` loses more than 2% on average or 25% at worst;
# with a table, 2% at worst.
set -euo pipefail

usage='usage: random.sh TILECAST SEED [POINTS]'
tilecast=${1:?$usage}
count=${3:-100}
[[ ${2:-} =~ ^[0-9]{1,9}$ && $count =~ ^[1-9][0-9]{0,5}$ ]] || { echo "$usage" >&2 && exit 2; }
read -ra options <<<"${OPTIONS:-}"
table=$(mktemp)
trap 'rm -f "$table"' EXIT

# Prints OP CHIP MPB CORES SIZE for each point. Every awk has a `rand` of its own, so this uses Park
# and Miller's generator.
draw() {
  awk -v seed="$1" -v count="$count" -v most_cores="${CORES:-256}" -v most_bytes="${BYTES:-4194304}" \
    -v chip_list="${CHIPS:-scc epiphany wormhole blackhole mesh torus}" '
    function uniform() { state = state * 48271 % 2147483647; return state / 2147483647 }
    function one_of(list, all) { return all[1 + int(uniform() * split(list, all))] }
    function log_uniform(least, most) { return int(least * ((most + 1) / least) ^ uniform()) }
    function min(a, b) { return a < b ? a : b }
    BEGIN {
      capacity["scc"] = 48; capacity["epiphany"] = 64; capacity["wormhole"] = 80; capacity["blackhole"] = 140
      vectors = "broadcast reduce allreduce scan"
      state = seed + 1
      for (i = 0; i < 8; ++i) uniform()
      for (i = 0; i < count; ++i) {
        op = one_of("barrier " vectors " " vectors " scatter gather allgather reduce-scatter alltoall")
        chip = one_of(chip_list)
        mpb = one_of("2K 3K 4K 6K 8K 16K 24K 32K 64K 128K")
        # Half of the teams are small, and half spread evenly over the chip.
        most = chip in capacity ? min(capacity[chip], most_cores) : most_cores
        cores = uniform() < 0.5 ? log_uniform(2, most) : 2 + int(uniform() * (most - 1))
        bytes = min(most_bytes / cores / (index(" " vectors " ", " " op " ") ? 1 : cores), 262144)
        print op, chip, mpb, cores, 8 * log_uniform(1, bytes < 8 ? 1 : int(bytes / 8))
      }
    }'
}

# measure OP CHIP MPB CORES SIZE: the rows, each with its chip in front.
measure() {
  local point=("$1" --chip "$2" --set "mpb=$3" --cores "$4" --sizes "$5" "${options[@]}")
  if [[ -n ${TUNED:-} ]]; then
    "$tilecast" tune "${point[@]}" -o "$table" >/dev/null
    point+=(--tuning "$table")
  fi
  "$tilecast" bench "${point[@]}" --algo all --format csv | tail -n +2 | while IFS= read -r row; do
    printf '%s with mpb=%s,%s\n' "$2" "$3" "$row"
  done
}

if [[ -n ${LIST:-} ]]; then
  draw "$2"
  exit
fi
draw "$2" | while read -ra point; do measure "${point[@]}"; done | awk -F, -v tuned="${TUNED:-}" '
  { time = $6 + 0 }
  $3 == "auto" { auto[++count] = time; point[count] = $2 " of " $5 " bytes on " $4 " cores of " $1 }
  time < $9 + 0 { printf "below its bound: %s, %s\n", $3, point[count]; ++below }
  !(count in best) || time < best[count] { best[count] = time; winner[count] = $3 }
  END {
    if (count == 0) exit 1
    for (i = 1; i <= count; ++i) {
      loss = 100 * (auto[i] / best[i] - 1)
      if (loss > (tuned ? 2 : 10)) printf "%5.1f%% behind %s: %s\n", loss, winner[i], point[i]
      if (loss > worst) worst = loss
      sum += loss
    }
    printf "%d points, %d times: auto loses %.1f%% on average and %.1f%% at worst; %d below the bound\n",
      count, NR, sum / count, worst, below
    exit (below > 0 || sum / count > 2 || worst > (tuned ? 2 : 25))
  }'
