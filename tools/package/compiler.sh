#!/usr/bin/env bash
# Runs the system's compiler with the flags of one of tilecast's interfaces. Its own name says which.
set -euo pipefail

self=$(realpath "$0")
libraries=${self%/bin/*}
includes=${libraries%/lib/tilecast}/include/tilecast

case ${self##*/} in
  oshcc) compiler=${TILECAST_CC:-cc} interface=shmem library=tilecast-shmem ;;
  oshc++ | oshcxx) compiler=${TILECAST_CXX:-c++} interface=shmem library=tilecast-shmem ;;
  mpicc) compiler=${TILECAST_CC:-cc} interface=mpi library=mpi_abi ;;
  mpic++ | mpicxx) compiler=${TILECAST_CXX:-c++} interface=mpi library=mpi_abi ;;
  *) echo "$0: no interface has a compiler of this name" >&2 && exit 2 ;;
esac

compile=("-I$includes/$interface")
# With the new tags, LD_LIBRARY_PATH can name another library with the same ABI.
link=("-L$libraries" "-Wl,-rpath,$libraries" "-Wl,--enable-new-dtags" "-l$library" -lm)
count=("-B$libraries/count/bin/" "-specs=$libraries/count/gcc.specs"
  -fno-integrated-as -fno-lto -Wno-unused-command-line-argument)
show='' links=yes arguments=()
for argument; do
  case $argument in
    --count) compile+=("${count[@]}") ;;
    -show | -showme | --showme) show=yes ;;
    -showme:compile | --showme:compile) echo "${compile[*]}" && exit ;;
    -showme:link | --showme:link) echo "${link[*]}" && exit ;;
    -c | -E | -S | -M | -MM | -fsyntax-only) links='' && arguments+=("$argument") ;;
    *) arguments+=("$argument") ;;
  esac
done
# With no file, as in `-v`, a library would make the compiler link.
[[ $show || " ${arguments[*]}" == *" "[!-]* || " ${arguments[*]} " == *" - "* ]] || links=''

read -ra command <<<"$compiler"
command+=("${compile[@]}" "${arguments[@]}")
[[ ! $links ]] || command+=("${link[@]}")
[[ $show ]] || exec "${command[@]}"
echo "${command[*]}"
