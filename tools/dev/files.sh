# Sorts the files that lint or format was given, or else all of them, by language.

cpp_files=() bazel_files=() shell_files=()

list_files() {
  local path paths=()
  for path; do
    paths+=("$(from_caller "$path")")
    [[ -e ${paths[-1]} ]] || die "there is no file '$path'"
  done
  mapfile -d '' files < <(git ls-files -z --cached --others --exclude-standard -- "${paths[@]}")
  ((${#files[@]})) || die "git knows no such files: $*"
}

list_files "$@"
for file in "${files[@]}"; do
  [[ -f $file ]] || continue
  case /$file in
    *.cc | *.hpp | *.c | *.h) cpp_files+=("$file") ;;
    */BUILD | */WORKSPACE | *.bzl | *.bazel) bazel_files+=("$file") ;;
    *.sh | /dev | /.ci/run) shell_files+=("$file") ;;
  esac
done

# on_files ARRAY COMMAND...: runs the command on the files, if there are any.
on_files() {
  local -n chosen=$1
  ((${#chosen[@]} == 0)) || "${@:2}" "${chosen[@]}"
}
