# ./dev test [--toolchain NAME] [--quick] [TARGET]...

toolchain_flags=() quick=false arguments=()
while (($#)); do
  case $1 in
    --toolchain)
      (($# > 1)) || die "--toolchain needs a name: newest or clang"
      need_toolchain "$2"
      shift
      ;;
    --toolchain=*) need_toolchain "${1#*=}" ;;
    --quick) quick=true ;;
    *) arguments+=("$1") ;;
  esac
  shift
done

need_all_sources qemu-system-misc spin cmake git dpkg-dev groff-base
have chromium || have chromium-browser || need_packages chromium

targets=(//...)
if $quick; then
  toolchain_flags+=(--config=quick)
  targets=(//tests/base/fiber:all //tests/install:shared_object_test)
fi
run_tests "${toolchain_flags[@]}" "${arguments[@]:-${targets[@]}}"
