#!/usr/bin/env bash
# Builds and runs a program in another Bazel workspace, which fetches this checkout's HEAD by a git
# URL. It compiles all of tilecast once more, so it is run by hand.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tools/dev/setup.sh
source tests/cases.sh
need_build git

checkout=$PWD
workspace=$(mktemp -d)
trap '"$BAZEL" clean --expunge; rm -rf "$workspace"' EXIT
cd "$workspace"
cp "$checkout"/tests/install/project/*.{c,cc} .
grep '^common' "$checkout/.bazelrc" | sed "s|%workspace%|$checkout|" >.bazelrc
cat >WORKSPACE <<END
load("@bazel_tools//tools/build_defs/repo:git.bzl", "git_repository")

git_repository(name = "tilecast", remote = "file://$checkout", commit = "$(git -C "$checkout" rev-parse HEAD)")
END
cat >BUILD <<'END'
cc_binary(name = "app", srcs = ["app.cc"], copts = ["-std=c++20"], deps = ["@tilecast//:tilecast"])

cc_binary(name = "rcce_app", srcs = ["rcce_app.c"], deps = ["@tilecast//:rcce"])
END

"$BAZEL" build "$@" //:all @tilecast//cli:tilecast
tilecast=bazel-bin/external/tilecast/cli/tilecast
expect_status 0 "$tilecast" run -n 7 bazel-bin/app
expect_in output "sum 28"
expect_status 0 "$tilecast" run -n 48 --chip scc bazel-bin/app
expect_in output "sum 1176"
expect_status 0 "$tilecast" run -n 3 bazel-bin/rcce_app
expect_in output "3 cores"
say "a program builds and runs from another workspace"
