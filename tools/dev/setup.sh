# What every command of ./dev shares: each `need_*` finds a tool, or installs it and says so.

tools=${TILECAST_TOOLS:-$HOME/.cache/tilecast}
export TILECAST_TOOLS=$tools
bazel_version=7.7.1
llvm_version=22 # The first clang-tidy that skips system headers, which makes it several times faster.

say() { echo "dev: $*" >&2; }
die() { say "$@" && exit 2; }
have() { command -v "$1" >/dev/null; }

source tools/dev/versions.sh

# A path as the user meant it, from the folder in which they called ./dev.
from_caller() { (cd "${caller:?}" && realpath -ms -- "$1"); }

need_packages() {
  local package missing=() as_root=()
  if ! have dpkg-query; then
    say "this is no Debian or Ubuntu; assuming that you have installed the likes of: $*"
    return
  fi
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    have sudo || die "ask an administrator to run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "installing Debian packages: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq >&2 || say "some package lists could not be updated"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null ||
    die "could not install: ${missing[*]}"
}

conda_client() { command -v micromamba || command -v mamba || command -v conda; }

# need_conda FOLDER PROGRAM PACKAGE...: makes sure of $tools/FOLDER/bin/PROGRAM.
need_conda() {
  local prefix=$tools/$1 program=$2 client package lacking=''
  shift 2
  for package; do
    compgen -G "$prefix/conda-meta/${package%%[=<>]*}-[0-9]*.json" >/dev/null || lacking=yes
  done
  [[ -x $prefix/bin/$program && ! $lacking && ! -e $prefix.unfinished ]] && return
  client=$(conda_client) || die "install micromamba, mamba or conda: $* comes from conda-forge"
  say "installing $* from conda-forge into $prefix"
  mkdir -p "$tools" && touch "$prefix.unfinished" && rm -rf "$prefix"
  "$client" create -q -y -p "$prefix" --override-channels -c conda-forge "$@" >&2 ||
    die "could not install: $*"
  rm "$prefix.unfinished"
}

download_bazel() {
  local file url
  file=bazel-$bazel_version-linux-$(uname -m | sed s/aarch64/arm64/)
  url=https://github.com/bazelbuild/bazel/releases/download/$bazel_version/$file
  BAZEL=$tools/$file
  [[ -x $BAZEL ]] && return
  need_packages curl ca-certificates
  say "downloading Bazel $bazel_version into $tools"
  curl -fsSL --create-dirs -o "$BAZEL" "$url" || die "could not download $url"
  curl -fsSL "$url.sha256" | (cd "$tools" && sha256sum --check --quiet) ||
    die "$BAZEL does not have its published checksum"
  chmod +x "$BAZEL"
}

need_bazel() {
  if [[ -n ${BAZEL-} ]]; then
    have "$BAZEL" || die "BAZEL is '$BAZEL', which is no program"
  elif have bazelisk; then
    BAZEL=bazelisk
  elif have bazel && [[ $(bazel --version 2>/dev/null) == "bazel 7."[4-9]* ]]; then
    BAZEL=bazel
  elif [[ -x $tools/bazel/bin/bazel ]] || conda_client >/dev/null; then
    need_conda bazel bazel "bazel=$bazel_version"
    export JAVA_HOME=$tools/bazel/lib/jvm
    # A wrapper, without which Bazel's helpers miss their libraries. It splits arguments at spaces.
    BAZEL=$tools/bazel/bin/bazel
  else
    download_bazel
  fi
  export BAZEL
}

# What the library and the command are built from.
build_packages=(g++ pkg-config libboost-dev libboost-context-dev libhwloc-dev liburing-dev
  libcli11-dev libtomlplusplus-dev nlohmann-json3-dev libfmt-dev libeigen3-dev libdw-dev valgrind)
cross_packages=(g++-i686-linux-gnu g++-riscv64-linux-gnu)

# need_build [PACKAGE]...
need_build() {
  need_packages "${build_packages[@]}" "$@"
  check_versions "${CC:-gcc}"
  need_bazel
}

# need_toolchain NAME: installs it, and puts the options that make Bazel use it in `toolchain_flags`.
# Its compiler does not see the system's libraries, so all of them come from conda-forge too.
need_toolchain() {
  local prefix=$tools/$1 package compiler
  case $1 in
    newest) package=gxx compiler=gcc ;;
    clang) package=clangxx compiler=clang ;;
    *) die "no toolchain '$1'; there are: newest clang" ;;
  esac
  need_conda "$1" mpicc "$package" libboost-devel fmt libhwloc liburing cli11 tomlplusplus \
    nlohmann_json eigen elfutils catch2 openmpi=5.0
  # Tests that compile programs call `cc` and `c++`.
  [[ $1 != clang ]] || { ln -sf clang "$prefix/bin/cc" && ln -sf clang++ "$prefix/bin/c++"; }
  export CC=$prefix/bin/$compiler MPICC=$prefix/bin/mpicc
  export PKG_CONFIG_PATH=$prefix/lib/pkgconfig:$prefix/share/pkgconfig
  # shellcheck disable=SC2034  # The caller reads it.
  toolchain_flags=(--config=conda --platform_suffix="$1"
    --test_env=PATH="$prefix/bin:/bin:/usr/bin:/usr/local/bin")
  say "using $("$CC" --version | head -n 1)"
}

need_openmpi() { need_conda openmpi mpirun openmpi=5.0; }
need_mpich() { need_conda mpich mpiexec mpich=5.0; }

# Any MPI will do for the bridge; third_party/system.bzl looks in the same places.
need_mpi() {
  if [[ -n ${MPICC-} ]] || have mpicc; then
    return
  elif [[ -x $tools/openmpi/bin/mpicc ]] || conda_client >/dev/null; then
    need_openmpi
  else
    need_packages libopenmpi-dev openmpi-bin
  fi
}

# need_all_sources [PACKAGE]...: enough to compile every file, tests and ports too.
need_all_sources() {
  need_build catch2 python3 "${cross_packages[@]}" "$@"
  need_mpi
}

need_llvm() { need_conda llvm clang-tidy "clang-tools=$llvm_version" "clang-$llvm_version"; }

need_formatters() {
  need_llvm
  need_conda buildifier buildifier buildifier=8
  PATH=$tools/llvm/bin:$tools/buildifier/bin:$PATH
}

# run_tests BAZEL-ARGUMENT...: ends with the counts of test cases, and fails if any case did.
run_tests() {
  local events status=0
  events=$(mktemp)
  "$BAZEL" test --keep_going --build_event_json_file="$events" "$@" || status=$?
  python3 tools/dev/count_tests.py "$events" "$status" || status=1
  rm -f "$events"
  return "$status"
}
