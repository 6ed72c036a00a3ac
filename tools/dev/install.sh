# ./dev install PREFIX

[[ $# == 1 && -n $1 ]] || die "usage: ./dev install PREFIX"
prefix=$(from_caller "$1")
{ mkdir -p "$prefix" && [[ -w $prefix ]]; } || die "cannot write to $prefix"

need_build
# The bridge is left out if there is no MPI.
"$BAZEL" build --skip_incompatible_explicit_targets //tools/package:tree //tools/package:mpi_tree
for tree in $("$BAZEL" cquery --output=files --ui_event_filters=-info --noshow_progress \
  //tools/package:tree+//tools/package:mpi_tree); do
  bash tools/package/copy_tree.sh "$tree" "$prefix"
done
say "installed into $prefix; to use it:"
printf '  export PATH=%q:%s PKG_CONFIG_PATH=%q\n' "$prefix/bin" "\$PATH" "$prefix/lib/pkgconfig" >&2
say "the compilers and launchers of the standard interfaces are in $prefix/lib/tilecast/bin"
