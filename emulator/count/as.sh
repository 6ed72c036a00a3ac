#!/usr/bin/env bash
# The assembler that tilecast-count's -B gives the compiler. It passes its input through
# `instrument` to the real one.
set -euo pipefail

refuse() { echo "tilecast-count: $*" >&2 && exit 1; }

# gcc names itself, and may have an assembler of its own.
assembler=as
[[ ! ${COLLECT_GCC-} ]] || assembler=$(env -u COMPILER_PATH "$COLLECT_GCC" -print-prog-name=as)
[[ ! $(command -v "$assembler") -ef $0 ]] || refuse "${0%/*} must not be on the PATH"

options=() files=()
while (($#)); do
  case $1 in
    --version | --help) exec "$assembler" "$1" ;;
    --32 | --x32) refuse "only 64-bit programs can be counted" ;;
    -o | -I | --defsym | --MD | --debug-prefix-map) options+=("$1" "$2") && shift ;;
    -?* | @*) options+=("$1") ;;
    *) files+=("$1") ;;
  esac
  shift
done
cat -- "${files[@]}" | "${0%/*}/instrument" | "$assembler" "${options[@]}"
