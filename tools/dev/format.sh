# ./dev format [FILE]...

need_packages git
need_formatters
source tools/dev/files.sh
on_files cpp_files clang-format -i
on_files bazel_files buildifier -lint=fix
