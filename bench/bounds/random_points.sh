#!/usr/bin/env bash
# Times every algorithm on seeded random chips, core counts and sizes, and fails if one beats its
# lower bound.
#
#   bench/bounds/random_points.sh TILECAST [POINTS [SEED]]
set -euo pipefail
tilecast=${1:?usage: random_points.sh TILECAST [POINTS [SEED]]}
points=${2:-100}
state=${3:-1}

# Sets `picked` to one of its arguments. Bash's own generator differs between versions.
pick() {
  state=$(((state * 1103515245 + 12345) % 2147483648))
  local index=$((state / 65536 % $# + 1))
  picked=${!index}
}

# sometimes KEY VALUE...
sometimes() {
  pick yes no no no no
  [[ $picked == yes ]] || return 0
  pick "${@:2}"
  options+=(--set "$1=$picked")
}

for ((point = 0; point < points; ++point)); do
  pick barrier broadcast reduce allreduce scan scatter gather allgather reduce-scatter alltoall pingpong
  options=("$picked")
  pick scc wormhole blackhole epiphany mesh torus
  options+=(--chip "$picked")
  [[ $picked == scc ]] || sometimes network.multicast true
  [[ $picked != epiphany ]] || sometimes dma.ports 0 1
  pick 2 3 4 7 9 12 16 23
  options+=(--cores "$picked")
  pick 8 8 24 64 200 1000
  options+=(--sizes "$picked")
  pick --cold --repeat=1
  options+=("$picked")
  sometimes core.overhead_cycles 1 300
  sometimes network.hop_cycles 1 40
  sometimes network.link_bytes_per_cycle 2 64
  sometimes network.mpb_bytes_per_cycle 1 512
  sometimes network.atomics true
  sometimes network.model flit
  sometimes dma.put_issue_cycles 1 200
  sometimes dma.put_start_cycles 0 200
  sometimes dma.get_start_cycles 0 200
  sometimes dead_tiles 2,1 1,1:3,2
  sometimes dead_links 1,1:1,2
  "$tilecast" bench "${options[@]}" --algo all --jobs 1 --format json 2>/dev/null ||
    echo "failed: ${options[*]}"
done | awk '
  function field(name) {
    return match($0, "\"" name "\":[^,]*") ? substr($0, RSTART + length(name) + 3) + 0 : 0
  }
  /^failed/ { print; ++wrong }
  /"bound_us"/ {
    ratio = field("time_us") / field("bound_us")
    if (++times == 1 || ratio < least) least = ratio
    if (ratio < 1) { print "below its bound: " $0; ++wrong }
  }
  END {
    printf "%d times, the nearest %.3f times its bound\n", times, least
    exit wrong > 0 || times == 0
  }'
