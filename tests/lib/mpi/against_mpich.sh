#!/usr/bin/env bash
# against_mpich.sh PREFIX [SEEDS]: compares the tilecast that is installed at PREFIX with MPICH 5,
# which `./dev bench` installs. With RECORD=yes it also rewrites transcript.expected from MPICH's.
set -euo pipefail

(($# >= 1)) || { sed -n '2,3s/^# //p' "$0" >&2 && exit 2; }
ours=$(realpath "$1")/lib/tilecast
seeds=${2:-5}
mpich=${TILECAST_TOOLS:-$HOME/.cache/tilecast}/mpich
here=$(realpath "$(dirname "$0")")
header=$ours/../../include/tilecast/mpi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export MPICH_CC=${CC:-cc} UCX_TLS=self,sm

# Each constant of MPICH's header must have the same value and type in ours.
{
  printf '#include <cstdio>\n#include <typeinfo>\n#include <type_traits>\nint main() {\n'
  sed -nE 's/^#define +(MPI_[A-Z0-9_]+) +[^ ].*/\1/p; s/^ +(MPI_[A-Z0-9_]+) += .*/\1/p' "$mpich/include/mpi_abi.h" |
    sed 's/.*/std::printf("& %lld %s\\n", (long long)(&), std::is_enum_v<decltype(&)> ? "" : typeid(&).name());/'
  # So must each function, and the status.
  sed -nE 's/^\w+ (P?MPI_\w+)\(.*/\1/p' "$mpich/include/mpi_abi.h" | grep -v 'MPI_Session_init$' |
    sed 's/.*/std::printf("& %s\\n", typeid(&).name());/'
  printf 'MPI_Status s{1, 2, 3, {}};\n'
  printf 'std::printf("%%zu %%d %%d\\n", sizeof s, s.MPI_SOURCE, s.MPI_TAG);\n}\n'
} >abi.cc
c++ -std=c++17 -include "$mpich/include/mpi_abi.h" abi.cc -o their_abi
c++ -std=c++17 -include "$header/mpi.h" abi.cc -o our_abi
diff <(./their_abi) <(./our_abi)
echo "the headers agree on $(./our_abi | wc -l) constants, functions and layouts"

sources=(-I "$here/../../.." "$here"/{transcript,collectives,datatypes,messages,objects,windows}.c)
"$mpich/bin/mpicc_abi" "${sources[@]}" -o built_by_mpich
"$ours/bin/mpicc" "${sources[@]}" -o built_by_us
on_mpich() { LD_LIBRARY_PATH=$mpich/lib "$mpich/bin/mpiexec" -n "$@" 2>errors || { cat errors >&2 && exit 1; }; }

if [[ ${RECORD-} ]]; then
  for ranks in 1 2 5; do
    on_mpich "$ranks" ./built_by_mpich 1 2 | sed "s/^/$ranks /"
  done >"$here/transcript.expected"
fi

for ((seed = 1; seed <= seeds; ++seed)); do
  ranks=$((seed % 4 + 1))
  on_mpich "$ranks" ./built_by_mpich "$seed" 2 >expected
  for chip in "" "--chip scc" "--chip wormhole"; do
    # shellcheck disable=SC2086
    LD_LIBRARY_PATH=$ours "$ours/bin/mpiexec" -n "$ranks" $chip ./built_by_mpich "$seed" 2 | diff expected -
  done
done
on_mpich "$ranks" ./built_by_us "$seeds" 2 | diff expected -
echo "$seeds seeds print the same on MPICH, natively, on scc and on wormhole"
