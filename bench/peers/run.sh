#!/usr/bin/env bash
# Compares tilecast with Open MPI, MPICH, SimGrid and hand-written code. All run the loops of
# bench/loops, in turns, so that a drift of the machine falls on all alike. `./dev bench` calls it.
set -euo pipefail
export LC_ALL=C

usage() {
  cat <<'END'
Usage: ./dev bench [SECTION]... [--ops OP,...] [--sizes BYTES,...] [OPTION]...

Sections (default: all, in about 5 minutes):
  pair       2 cores, against Open MPI, MPICH and the hand-written floor
  touched    the same, with each line of the buffers read and written before each call
  apart      the same, with the input apart from the output
  jittered   the same, with the cores coming to each call at random times
  crowd      48 processes on 2 CPUs, against Open MPI
  abi        2 cores through mpi.h, against the C++ interface, Open MPI and MPICH
  shmem      2 PEs of OpenSHMEM, against Open MPI's
  startup    an empty job of 48 processes, against Open MPI and MPICH
  simulator  the emulator, against SimGrid's SMPI

  --ops      only these of barrier, pingpong, broadcast, allreduce, reduce, allgather, alltoall;
             in shmem, of barrier, fetch-add, put, broadcast, sum
  --sizes    only these sizes, such as 8,64K
  --rounds   the turns that each contestant gets
  --alone    leave out the MPIs and SimGrid
  --no-build use the last build of tilecast
  --baseline FOLDER
             also time another checkout, such as a release's, in pair, crowd and startup. Build
             //cli:tilecast and //bench/peers:tilecast there first. A relative path starts at the
             root of this checkout.
END
}

fail() {
  echo "bench: $*" >&2
  exit 2
}

root=$(cd "$(dirname "$0")/../.." && pwd)
cache=${TILECAST_TOOLS:-$HOME/.cache/tilecast}
openmpi=$cache/openmpi
mpich=$cache/mpich
tilecast=$root/bazel-bin/cli/tilecast
ours=$root/bazel-bin/bench/peers/tilecast
our_mpi=$root/bazel-bin/bench/peers/our_mpi
floor=$root/bazel-bin/bench/peers/floor
compare=$root/bazel-bin/bench/peers/compare
crowd=48

sections=() ops='' sizes='' rounds='' baseline='' alone='' build=yes
while (($# > 0)); do
  case $1 in
    pair | touched | apart | jittered | crowd | abi | shmem | startup | simulator) sections+=("$1") ;;
    --ops | --sizes | --rounds)
      (($# > 1)) || fail "$1 needs a value"
      printf -v "${1#--}" %s "${2//,/ }"
      shift
      ;;
    --baseline)
      [[ ${2-} ]] || fail "$1 needs a value"
      baseline=$2/bazel-bin
      shift
      ;;
    --alone) alone=yes ;;
    --no-build) build='' ;;
    -h | --help) usage && exit 0 ;;
    *) fail "there is no section or option '$1'; see --help" ;;
  esac
  shift
done
((${#sections[@]} > 0)) || sections=(pair touched apart jittered crowd abi shmem startup simulator)
[[ $rounds =~ ^([1-9][0-9]*)?$ ]] || fail "--rounds takes a whole number above 0"
[[ $sizes =~ ^([1-9][0-9]*[KM]?( |$))*$ ]] || fail "--sizes takes a list such as 8,64K,1M"
[[ $ops =~ ^((barrier|pingpong|broadcast|(all)?reduce|allgather|alltoall|fetch-add|put|sum)( |$))*$ ]] ||
  fail "--ops names an operation that is not compared; see --help"
for binary in ${baseline:+cli/tilecast bench/peers/tilecast}; do
  [[ -x $baseline/$binary ]] || fail "--baseline: $baseline/$binary is not built; see --help"
done
if [[ $build ]]; then
  (cd "$root" && "${BAZEL:-bazel}" build //cli:tilecast //bench/peers:{tilecast,floor,compare,our_mpi,shmem}) >&2
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Everything runs on the first two of the allowed CPUs.
cpus=$(awk '/^Cpus_allowed_list/ {
  for (i = 1; i <= split($2, runs, ","); i++) {
    last = split(runs[i], ends, "-")
    for (cpu = ends[1] + 0; cpu <= ends[last] + 0 && n < 2; cpu++) printf "%s%d", n++ ? "," : "", cpu
  }
}' /proc/self/status)
[[ $cpus == *,* ]] || fail "the comparison needs two CPUs"
taskset -cp "$cpus" $$ >/dev/null

# Prints the path of mpi.cc built for one MPI, or of shmem.cc. A build is kept until a source changes.
built_for() {
  local name=$1 source=${2:-mpi} digest binary
  digest=$(cat "$root"/bench/{loops/*.hpp,results/averages.hpp,peers/{*.hpp,"$source".cc}} \
    "$root"/collectives/operations/{*.hpp,include/tilecast/detail/*.hpp} \
    <(echo "$openmpi $mpich") | cksum)
  binary=$cache/peers/$name-${digest%% *}
  if [[ ! -x $binary ]]; then
    local compiler=(smpicxx)
    [[ $name == openmpi ]] && compiler=(env "OMPI_CXX=${CXX:-g++}" "$openmpi/bin/mpicxx")
    [[ $source == shmem ]] && compiler=(env "OSHMEM_CXX=${CXX:-g++}" "$openmpi/bin/oshc++")
    [[ $name == mpich ]] && compiler=(env "MPICH_CXX=${CXX:-g++}" "$mpich/bin/mpicxx")
    mkdir -p "$cache/peers"
    [[ $name == smpi ]] || compiler+=("-Wl,-rpath,$cache/$name/lib")
    "${compiler[@]}" -std=c++20 -O2 -I "$root" -I "$root/collectives/operations/include" \
      "$root/bench/peers/$source.cc" -o "$binary.$$" >&2 ||
      fail "cannot compile against $name; ./dev bench installs it"
    mv "$binary.$$" "$binary"
  fi
  echo "$binary"
}

# Runs a job: CONTESTANT PROCESSES ARG... A name after a slash is one of several settings, of
# which each cell takes the best.
job() {
  local contestant=$1 processes=$2
  shift 2
  case $contestant in
    tilecast) "$tilecast" run -n "$processes" "$ours" "$@" ;;
    baseline) "$baseline/cli/tilecast" run -n "$processes" "$baseline/bench/peers/tilecast" "$@" ;;
    shared-heap) "$tilecast" run -n "$processes" --shared-heap "$ours" "$@" ;;
    shmem) "$tilecast" run -n "$processes" "$root/bazel-bin/bench/peers/shmem" "$@" ;;
    openmpi-shmem)
      UCX_TLS=self,sm "$openmpi/bin/oshrun" --allow-run-as-root --bind-to none --mca btl self,sm \
        -n 1 taskset -c "${cpus%,*}" "$for_oshmem" "$@" \
        : -n 1 taskset -c "${cpus#*,}" "$for_oshmem" "$@"
      ;;
    abi) "$tilecast" run -n "$processes" "$our_mpi" "$@" ;;
    abi-heap) "$tilecast" run -n "$processes" --shared-heap "$our_mpi" "$@" ;;
    floor/*) "$floor" "${contestant#*/}" "$processes" "$@" ;;
    mpich*)
      local cma=1
      [[ $contestant == */two-copies ]] && cma=0
      UCX_TLS=self,sm MPIR_CVAR_CH4_CMA_ENABLE=$cma \
        "$mpich/bin/mpiexec" -n "$processes" -bind-to "user:$cpus" "$for_mpich" "$@"
      ;;
    openmpi*)
      local mpirun=("$openmpi/bin/mpirun" --allow-run-as-root --bind-to none)
      mpirun+=(--mca pml ob1 --mca btl "self,sm")
      [[ $contestant == */two-copies ]] && mpirun+=(--mca smsc ^cma)
      if ((processes > 2)); then
        "${mpirun[@]}" --oversubscribe --mca mpi_yield_when_idle 1 -n "$processes" \
          "$for_openmpi" "$@"
      else
        "${mpirun[@]}" -n 1 taskset -c "${cpus%,*}" "$for_openmpi" "$@" \
          : -n 1 taskset -c "${cpus#*,}" "$for_openmpi" "$@"
      fi
      ;;
    one-process | processes)
      local options=(--chip torus --set "grid=$(grid_of "$processes")")
      [[ $contestant == one-process ]] && options+=(--one-process)
      "$tilecast" run -n "$processes" "${options[@]}" --algo allreduce=recursive-doubling \
        "$our_mpi" "$@"
      ;;
    smpi)
      smpirun -np "$processes" -platform "$work/torus-$processes.xml" \
        -hostfile "$work/hosts-$processes" --cfg=smpi/allreduce:rdb --cfg=smpi/privatization:no \
        --cfg=smpi/simulate-computation:no --log=root.thres:critical "$for_smpi" "$@"
      ;;
  esac </dev/null 2>"$work/errors" || fail "$contestant failed:"$'\n'"$(cat "$work/errors")"
}

grid_of() { if (($1 == 48)); then echo 8x6; else echo 32x32; fi; }

# The generic torus, as SimGrid describes it.
describe_torus() {
  local cores=$1 grid
  grid=$(grid_of "$cores")
  seq -f 'tile%g' 0 $((cores - 1)) >"$work/hosts-$cores"
  cat >"$work/torus-$cores.xml" <<END
<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="chip" topology="TORUS" topo_parameters="${grid/x/,}" prefix="tile" suffix=""
           radical="0-$((cores - 1))" speed="1Gf" bw="16GBps" lat="2ns"/>
</platform>
END
}

# Prints OP:BYTES for those of the section's OPS that were chosen, at the chosen sizes or at SIZES.
cells() {
  local op size
  for op in $1; do
    [[ -z $ops || " $ops " == *" $op "* ]] || continue
    if [[ $op == barrier || $op == fetch-add ]]; then
      echo "$op:0"
      continue
    fi
    for size in ${sizes:-$2}; do echo "$op:$(numfmt --from=iec "$size")"; done
  done
}

# Gives each contestant ROUNDS turns at TURN, in an order that shifts, and prints the comparison.
# Arguments: TITLE ROUNDS TURN CONTESTANT...; `unit` and `means` are passed on to compare.cc.
contest() {
  local title=$1 count=${rounds:-$2} turn=$3 round index contestant entrants=()
  shift 3
  for contestant; do
    [[ $alone && $contestant == *mpi* ]] || entrants+=("$contestant")
  done
  printf '\n%s; %s rounds\n' "$title" "$count"
  for ((round = 0; round < count; round++)); do
    for index in "${!entrants[@]}"; do
      contestant=${entrants[(index + round) % ${#entrants[@]}]}
      "$turn" "$contestant" | sed "s|^|$contestant $round |"
    done
  done >"$work/times"
  "$compare" "${unit:-us}" "${entrants[*]}" "${means:-}" <"$work/times"
}

# Prints LABEL and the seconds that a whole job takes: LABEL CONTESTANT PROCESSES ARG...
whole_job() {
  local label=$1 start=$EPOCHREALTIME
  shift
  job "$@" >/dev/null
  awk -v start="$start" -v end="$EPOCHREALTIME" "BEGIN { print \"$label\", end - start }"
}

pair_turn() { job "$1" 2 3 4000 "${chosen[@]}"; }
pair() {
  mapfile -t chosen < <(cells "barrier pingpong broadcast allreduce reduce allgather alltoall" \
    "8 1K 64K 1M 16M")
  ((${#chosen[@]} > 0)) || return 0
  means="barrier,pingpong,broadcast barrier,pingpong,broadcast,allreduce reduce,allgather,alltoall" \
    contest "2 cores" 7 pair_turn \
    tilecast shared-heap ${baseline:+baseline} {openmpi,mpich,floor}/{one-copy,two-copies}
}

# Two cores in another style of bench/loops/cell.hpp: STYLE OPS SIZES [CONTESTANT]...
styled() {
  mapfile -t chosen < <(cells "$2" "$3")
  ((${#chosen[@]} > 0)) || return 0
  chosen=("$1" "${chosen[@]}")
  means=${2// /,} contest "2 cores, $1" 5 pair_turn \
    tilecast shared-heap {openmpi,mpich}/{one-copy,two-copies} "${@:4}"
}
touched() {
  styled touched "barrier pingpong broadcast allreduce" "8 1K 64K 1M 16M" floor/{one-copy,two-copies}
}
apart() { styled out-of-place "allreduce reduce allgather alltoall" "8 1K 64K 1M"; }
jittered() { styled jittered "barrier pingpong broadcast allreduce" "8 1K 64K" floor/two-copies; }

crowd_turn() {
  if [[ $1 != floor/* ]]; then
    job "$1" "$crowd" 3 30000 "${chosen[@]}"
  elif [[ ${chosen[0]} == barrier:0 ]]; then
    job "$1" "$crowd" 3 30000 barrier:0
  fi
}
# MPICH only spins, so with more processes than CPUs it would lose by a factor of hundreds.
crowd() {
  mapfile -t chosen < <(cells "barrier broadcast allreduce" "8 1K 64K 1M")
  ((${#chosen[@]} > 0)) || return 0
  means="barrier,broadcast,allreduce" contest "$crowd processes on 2 CPUs" 3 crowd_turn \
    tilecast shared-heap ${baseline:+baseline} openmpi/{one-copy,two-copies} floor/two-copies
}

abi() {
  mapfile -t chosen < <(cells "barrier pingpong broadcast allreduce reduce allgather alltoall" \
    "8 1K 64K 1M 16M")
  ((${#chosen[@]} > 0)) || return 0
  means="barrier,pingpong,broadcast barrier,pingpong,broadcast,allreduce reduce,allgather,alltoall" \
    contest "2 cores through mpi.h" 7 pair_turn \
    tilecast abi shared-heap abi-heap {openmpi,mpich}/{one-copy,two-copies}
}

shmem() {
  mapfile -t chosen < <(cells "barrier fetch-add put broadcast sum" "8 1K 64K 1M")
  ((${#chosen[@]} > 0)) || return 0
  [[ $alone ]] || for_oshmem=$(built_for openmpi shmem)
  means=barrier,fetch-add,put,broadcast,sum contest "2 PEs of OpenSHMEM" 7 pair_turn shmem openmpi-shmem
}

startup_turn() { whole_job "empty-job 0" "$1" "$crowd"; }
startup() {
  unit=s contest "Start and end of $crowd processes" 3 startup_turn \
    tilecast ${baseline:+baseline} openmpi mpich
}

simulator_turn() {
  whole_job "1000-on-48-cores 8" "$1" 48 allreduces 1000
  whole_job "10-on-1024-cores 8" "$1" 1024 allreduces 10
}
simulator() {
  [[ $alone ]] || for_smpi=$(built_for smpi)
  describe_torus 48
  describe_torus 1024
  local title="Allreduces by recursive doubling on a simulated torus, whole commands"
  unit=s contest "$title" 3 simulator_turn one-process processes smpi
}

echo "$("$tilecast" --version) on CPUs $cpus of$(sed -n '/^model name/{s/.*://p;q}' /proc/cpuinfo)"
[[ ! $baseline ]] || echo "baseline: $("$baseline/cli/tilecast" --version) in $baseline"
if [[ ! $alone && ${sections[*]} != simulator ]]; then
  for_openmpi=$(built_for openmpi)
  for_mpich=$(built_for mpich)
  "$openmpi/bin/ompi_info" --version | sed -n 1p
  "$mpich/bin/mpichversion" | sed -n '1s/ Version:[[:space:]]*/ /p'
fi
for section in "${sections[@]}"; do "$section"; done
