# ./dev lint [FILE]...

need_all_sources git shellcheck
need_formatters
source tools/dev/files.sh

unhappy=()
on_files cpp_files clang-format --dry-run --Werror || unhappy+=(clang-format)
on_files bazel_files buildifier -mode=check -lint=warn || unhappy+=(buildifier)
on_files shell_files shellcheck --shell=bash --external-sources || unhappy+=(shellcheck)
on_files cpp_files python3 tools/dev/tidy.py || unhappy+=(clang-tidy)

if ((${#unhappy[@]})); then
  say "lint failed: ${unhappy[*]} (./dev format mends the layout)"
  exit 1
fi
say "lint passed: ${#cpp_files[@]} C and C++, ${#bazel_files[@]} Bazel and ${#shell_files[@]} shell files"
