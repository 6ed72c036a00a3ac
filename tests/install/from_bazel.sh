#!/usr/bin/env bash
# from_bazel.sh workspace|module [BUILD-OPTION]...
# Builds and runs programs in another Bazel project, which fetches this checkout's HEAD by a git URL
# in its WORKSPACE or its MODULE.bazel. It compiles all of tilecast once more, so it is run by hand.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tools/dev/setup.sh
source tests/cases.sh
[[ ${1-} == @(workspace|module) ]] || die "usage: from_bazel.sh workspace|module [BUILD-OPTION]..."
need_build git

checkout=$PWD
origin="remote = \"file://$checkout\", commit = \"$(git rev-parse HEAD)\""
install_base=$("$BAZEL" info install_base)
scratch=$(mktemp -d)
mkdir "$scratch/project"
cd "$scratch/project"
trap '"$BAZEL" clean --expunge; rm -rf "$scratch"' EXIT

write_workspace() {
  grep '^common' "$checkout/.bazelrc" | sed "s|%workspace%|$checkout|" >.bazelrc
  cat >WORKSPACE <<END
load("@bazel_tools//tools/build_defs/repo:git.bzl", "git_repository")

git_repository(name = "tilecast", $origin)
END
}

# To need no registry, each module that Bazel itself depends on is replaced by a local one.
write_module() {
  local name modules=$scratch/modules
  mkdir "$modules"
  cp -r "$install_base/platforms" "$checkout/third_party/rules_cc" "$modules"
  echo "common --registry=file://$modules --noenable_workspace --incompatible_disallow_empty_glob" >.bazelrc
  while read -r name; do
    mkdir -p "$modules/$name"
    echo "module(name = \"$name\")" >"$modules/$name/MODULE.bazel"
    echo "common --override_module=$name=$modules/$name" >>.bazelrc
  done < <(grep -Po '^bazel_dep\(name = "\K[^"]+' "$install_base/embedded_tools/MODULE.bazel")
  cat >>"$modules/platforms/MODULE.bazel" <<'END'
use_repo(use_extension("//host:extension.bzl", "host_platform"), "host_platform")
END
  cat >MODULE.bazel <<END
bazel_dep(name = "tilecast")
git_override(module_name = "tilecast", $origin)
END
}

"write_$1"
cp "$checkout"/tests/install/project/*.{c,cc} .
cat >BUILD <<'END'
cc_binary(name = "app", srcs = ["app.cc"], copts = ["-std=c++20"], deps = ["@tilecast//:tilecast"])

cc_binary(name = "rcce_app", srcs = ["rcce_app.c"], deps = ["@tilecast//:rcce"])

cc_binary(name = "app.so", srcs = ["app.cc"], copts = ["-std=c++20"], linkshared = True, deps = ["@tilecast//:tilecast"])

cc_binary(name = "loader", srcs = ["loader.c"], linkopts = ["-ldl"])
END

"$BAZEL" build "${@:2}" //:all @tilecast//cli:tilecast
tilecast=$("$BAZEL" cquery "${@:2}" --output=files @tilecast//cli:tilecast)
expect_status 0 "$tilecast" run -n 7 bazel-bin/app
expect_in output "sum 28"
expect_status 0 "$tilecast" run -n 48 --chip scc bazel-bin/app
expect_in output "sum 1176"
expect_status 0 "$tilecast" run -n 3 bazel-bin/rcce_app
expect_in output "3 cores"
expect_status 0 "$tilecast" run -n 2 bazel-bin/loader bazel-bin/app.so
expect_in output "sum 3"
say "programs and a shared object build and run from another project"
