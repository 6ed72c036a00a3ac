# The least versions of the compiler and the libraries. docs/installing.md lists them too.

# preprocess COMPILER HEADER TEXT: the text, with the header's macros expanded.
preprocess() { printf '#include <%s>\n%s\n' "$2" "$3" | "$1" -xc++ -std=c++20 -E -P - | tail -n 1; }

# check_version COMPILER NAME LEAST HEADER MAJOR MINOR: the last two are expressions of macros.
check_version() {
  local name=$2 least=$3 found major minor
  if ! found=$(set -o pipefail && preprocess "$1" "$4" "$5;$6" 2>/dev/null); then
    echo "$1 cannot include <$4>: tilecast needs $name $least or later"
    return
  fi
  major=${found%;*} minor=${found#*;}
  found=$((major)).$((minor))
  printf '%s\n' "$least" "$found" | sort -VC ||
    echo "$name $found is too old: tilecast needs $least or later"
}

# version_problems COMPILER: a line for each. It reads the headers that this compiler would use.
version_problems() {
  if [[ $(preprocess "$1" stddef.h __clang__ 2>/dev/null) == 1 ]]; then
    check_version "$1" clang 16 stddef.h __clang_major__ __clang_minor__
    check_version "$1" libstdc++ 12 version _GLIBCXX_RELEASE 0
  else
    check_version "$1" g++ 12 stddef.h __GNUC__ __GNUC_MINOR__
  fi
  check_version "$1" Boost 1.74 boost/version.hpp BOOST_VERSION/100000 BOOST_VERSION/100%1000
  check_version "$1" fmt 8.1 fmt/core.h FMT_VERSION/10000 FMT_VERSION/100%100
  check_version "$1" hwloc 2.7 hwloc/autogen/config.h HWLOC_VERSION_MAJOR HWLOC_VERSION_MINOR
  check_version "$1" CLI11 2.1 CLI/Version.hpp CLI11_VERSION_MAJOR CLI11_VERSION_MINOR
  check_version "$1" toml++ 3.3 toml++/toml.h TOML_LIB_MAJOR TOML_LIB_MINOR
  check_version "$1" "nlohmann JSON" 3.10 nlohmann/json.hpp NLOHMANN_JSON_VERSION_{MAJOR,MINOR}
  # Its headers give no version before 2.4, so look for the newest name that the launcher uses.
  [[ $(preprocess "$1" liburing/io_uring.h IORING_FEAT_EXT_ARG 2>/dev/null) == *[0-9]* ]] ||
    echo "liburing is missing or too old: tilecast needs 2.1 or later"
}

# check_versions COMPILER: names all that is too old, and then ends the command.
check_versions() {
  local problems problem
  command -v "$1" >/dev/null || die "there is no compiler '$1'; install g++, or name one in CC"
  mapfile -t problems < <(version_problems "$1")
  ((${#problems[@]})) || return 0
  for problem in "${problems[@]}"; do say "$problem"; done
  die "see docs/installing.md; CC names another compiler, as in CC=gcc-12"
}
