# ./dev fuzz [SECONDS] [PARSER]...

seconds=60
if [[ ${1-} =~ ^[1-9][0-9]*$ ]]; then
  seconds=$1
  shift
fi
mapfile -t known < <(basename -s .seeds tests/fuzz/*.seeds)
parsers=("${@:-${known[@]}}")
for parser in "${parsers[@]}"; do
  [[ -f tests/fuzz/$parser.seeds ]] || die "no parser '$parser'; there are: ${known[*]}"
done

need_build
need_llvm
"$BAZEL" build --config=fuzz --repo_env=CC="$TILECAST_TOOLS/llvm/bin/clang-${llvm_version:?}" \
  "${parsers[@]/#///tests/fuzz:}"

for parser in "${parsers[@]}"; do
  corpus=$TILECAST_TOOLS/fuzz/$parser
  mkdir -p "$corpus"
  mapfile -t seeds <"tests/fuzz/$parser.seeds"
  for line in "${!seeds[@]}"; do
    printf %b "${seeds[line]}" >"$corpus/seed-$line"
  done
  say "fuzzing $parser for $seconds s"
  "bazel-bin/tests/fuzz/$parser" -max_total_time="$seconds" -max_len=256 -timeout=10 \
    -artifact_prefix="$corpus-" "$corpus" 2>"$corpus.log" || {
    tail -n 60 "$corpus.log"
    say "$parser failed; replay it with: bazel-bin/tests/fuzz/$parser FILE"
    exit 1
  }
  tail -n 1 "$corpus.log"
done
