# ./dev sanitize [--quick] [KIND]... [TARGET]...

quick=false kinds=() targets=()
for word; do
  case $word in
    --quick) quick=true ;;
    address | undefined | thread) kinds+=("$word") ;;
    //*) targets+=("$word") ;;
    *) die "'$word' is neither address, undefined, thread, --quick nor a //target" ;;
  esac
done
((${#kinds[@]})) || kinds=(address undefined thread)

need_build catch2 python3
status=0
for kind in "${kinds[@]}"; do
  if ((${#targets[@]})); then
    chosen=("${targets[@]}")
  elif $quick; then
    chosen=(//tests/mpb/ports/hosted:shm_conformance)
  elif [[ $kind == thread ]]; then
    # It sees only cores that are threads of one process.
    chosen=(//tests/mpb/ports/hosted:shm_conformance //tests/mpb/shm/... //tests/rma/... //tests/lib/cxx/...)
  else
    chosen=(//tests/...)
  fi
  say "the $kind sanitizer"
  run_tests --config="$kind" --build_tests_only --test_lang_filters=cc "${chosen[@]}" || status=1
done
exit "$status"
