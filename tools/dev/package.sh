# ./dev package [FOLDER]

(($# <= 1)) || die "usage: ./dev package [FOLDER]"
folder=$PWD/dist
(($# == 0)) || folder=$(from_caller "$1")

need_build dpkg-dev
# Without the MPI bridge, which fits only the MPI that it was built with.
"$BAZEL" build //tools/package:tree
bash tools/package/make_packages.sh bazel-bin/tools/package/tree "$folder" \
  "${DEBFULLNAME:-$(id -un)} <${DEBEMAIL:-$(id -un)@localhost}>"
